"""The recorder's contract, case by case.

In a case, `source` is subject.py, `smoke` is smoke.py, and `files` are any others. Recording leaves the
smoke's output as it is. Verify is green on unchanged code in a moved folder, green after each edit in
`harmless`, and red after each in `drifts`. `secrets` reach no file and no verdict. The tape has no blind
spot, unless `blind` gives the start of one.
"""

import importlib.util
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from oneseam.project.root import open_project
from oneseam.workflows.record import record
from oneseam.workflows.verify import verify

DATA = Path(__file__).parents[1] / "data" / "tape"
CASES = {
    case["name"]: case
    for file in sorted(DATA.glob("*.toml"))
    for case in tomllib.loads(file.read_text(encoding="utf-8"))["case"]
}
#: Those that lean hardest on the interpreter's insides. ONESEAM_TEST_ALL_CASES=1 runs every case everywhere.
PORTABLE = [
    *("clock", "warnings", "one-shot-list-iterator", "recursion-near-the-limit", "formats-with-its-locals"),
    *("generator-sent-to-and-thrown-into", "coroutines-gathered", "inner-function-with-nonlocal"),
    *("subclasses-of-builtins", "replaces-a-file-atomically", "prints-every-way", "path-and-regex"),
]
if os.environ.get("ONESEAM_TEST_ALL_CASES"):
    PORTABLE = [name for name, case in CASES.items() if "needs" not in case]


@pytest.mark.parametrize("name", CASES)
def test_contract(name, repo, monkeypatch):
    if not importlib.util.find_spec(CASES[name].get("needs", "sys")):
        pytest.skip("its library is not installed")
    hold_to_contract(CASES[name], repo, sys.executable, monkeypatch)


@pytest.mark.parametrize("name", PORTABLE)
def test_contract_on_another_python(name, repo, other_python, monkeypatch):
    case = CASES[name]
    hold_to_contract(case | {"drifts": case["drifts"][:1], "harmless": []}, repo, other_python, monkeypatch)


def hold_to_contract(case, repo, python, monkeypatch):
    # The smoke's output goes where oneseam cannot see it, and its failure is not what turns a verdict red.
    output = repo.root.parent / "output"
    monkeypatch.setenv("SMOKE_PYTHON", str(python))
    monkeypatch.setenv("SMOKE_OUTPUT", str(output))
    monkeypatch.setenv("ONESEAM_DEBUG", "1")
    smoke = ["sh", "-c", '"$SMOKE_PYTHON" smoke.py >"$SMOKE_OUTPUT"']
    repo.write({"subject.py": case["source"].encode(), "smoke.py": case["smoke"], **case.get("files", {})})
    subprocess.run(smoke, cwd=repo.root, check=True, capture_output=True)
    plain = output.read_bytes()

    recording = record(open_project(repo.root), f"subject.py::{case['function']}", smoke=smoke)

    assert output.read_bytes() == plain
    if "blind" in case:
        assert any(spot.startswith(case["blind"]) for spot in recording.blind_spots), recording.blind_spots
    else:
        assert recording.blind_spots == []
    assert str(repo.root.parent) not in repo.read(recording.tape)

    repo.root = repo.root.rename(repo.root.with_name("moved elsewhere"))
    said = [recording]
    for edit in [{"old": "", "new": ""}, *case.get("harmless", []), *case["drifts"]]:
        assert edit["old"] in case["source"]
        repo.write({"subject.py": case["source"].replace(edit["old"], edit["new"], 1).encode()})
        said.append(verification := verify(open_project(repo.root)))
        drifts = [drift.line for drift in verification.drifts]
        if edit in case["drifts"]:
            assert {drift.kind for drift in verification.drifts} - {"smoke"}, edit
        else:
            assert (verification.verdict, drifts) == ("green", []), edit

    ours = [
        path for name in ("tapes", ".oneseam") for path in (repo.root / name).rglob("*") if path.is_file()
    ]
    written = repr(said).lower().encode() + b"".join(path.read_bytes().lower() for path in ours)
    assert [secret for secret in case.get("secrets", []) if secret.lower().encode() in written] == []
