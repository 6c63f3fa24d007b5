"""Input far past a stated limit is refused, or passed over, without being read into memory."""

import os
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")
MEMORY = 2**30


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("file", "words", "status"),
    [
        ("big.py", ["seams", "big.py::f"], 2),
        ("big.py", ["scan"], 0),
        ("big.py", ["gate"], 1),
        ("tapes/big.jsonl", ["verify"], 2),
        ("tapes/big.jsonl", ["gate"], 1),
        ("cases/big.json", ["record", "price_invoice", "--cases", "cases"], 2),
        ("big.csv", ["scan", "--profile", "big.csv"], 2),
    ],
)
def test_a_file_larger_than_the_memory(sample, file, words, status):
    os.truncate(sample.write({file: ""}).root / file, 2 * MEMORY)
    done = subprocess.run(
        [sys.executable, "-m", "oneseam", *words],
        cwd=sample.root,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY)),
    )
    said = done.stdout + done.stderr
    assert done.returncode == status and "big." in said and "itself failed" not in said, said
