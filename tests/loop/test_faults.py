"""Whatever goes wrong, the result is right or the error is clear, and sources and tapes stay whole."""

import errno
import itertools
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import oneseam
from oneseam.tape.store import read_tape

SMOKE = [sys.executable, "-m", "unittest"]
PRICING = "billing/pricing.py"
# Sends a signal to oneseam, its parent, on the given run of the smoke.
SABOTEUR = """
    import os, pathlib, sys, time, unittest
    counter = pathlib.Path(os.environ["COUNTER"])
    counter.write_text(counter.read_text() + "x")
    if len(counter.read_text()) == int(os.environ["AT"]):
        os.kill(os.getppid(), int(os.environ["SIGNAL"]))
        time.sleep(0.3)
    unittest.main("tests.test_billing")
"""
# Runs oneseam, and dies without unwinding just before its nth rename of a source file or a tape.
DIE_AT_RENAME = """
import os, sys
from oneseam.cli.main import main
left = [int(sys.argv.pop(1))]
def audit(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith((".py", ".jsonl")):
        left[0] -= 1
        if not left[0]:
            os._exit(137)
sys.addaudithook(audit)
main()
"""


def assert_whole(sample):
    assert sample.git("diff", "--name-only") == ""
    for tape in sample.root.glob("tapes/*.jsonl"):
        assert read_tape(tape).calls == 28


@pytest.mark.parametrize(
    ("number", "at"),
    [*itertools.product([signal.SIGKILL], range(1, 6)), (signal.SIGINT, 5), (signal.SIGTERM, 3)],
)
def test_a_signal_during_any_run_of_the_smoke(sample, tmp_path, number, at):
    (tmp_path / "counter").touch()
    env = {"COUNTER": str(tmp_path / "counter"), "AT": str(at), "SIGNAL": str(int(number))}
    sample.write({"smoke.py": SABOTEUR}).commit()
    done = sample.oneseam("run", "--", sys.executable, "smoke.py", env=env)
    assert done.returncode == (-number if number == signal.SIGKILL else 130)
    assert_whole(sample)


def die_at_rename(sample, nth, *arguments):
    command = [sys.executable, "-P", "-c", DIE_AT_RENAME, str(nth), *arguments]
    assert subprocess.run(command, cwd=sample.root, capture_output=True).returncode == 137


@pytest.mark.parametrize(("command", "nth"), [("run", 1), ("run", 2), ("record", 1)])
def test_a_kill_in_the_middle_of_a_write_is_cleared_up_by_the_next_run(sample, command, nth):
    die_at_rename(sample, nth, command, "--", *SMOKE)
    assert_whole(sample)
    assert oneseam.run(oneseam.open_project(sample.root), smoke=SMOKE, commit=True).written
    assert sample.git("status", "--porcelain") == ""


@pytest.mark.parametrize("nth", [1, 2])
def test_a_kill_during_promote_leaves_working_code(sample, nth):
    project = oneseam.open_project(sample.root)
    helper = oneseam.run(project, smoke=SMOKE, commit=True).helper
    die_at_rename(sample, nth, "promote", helper, "--to", "billing.discounts")
    assert_whole(sample)
    assert oneseam.verify(project).verdict == "green"


def test_two_at_once_take_one_step_between_them(sample):
    with ThreadPoolExecutor(2) as pool:
        both = list(pool.map(lambda _: sample.oneseam("run", "--", *SMOKE), range(2)))
    assert sorted(done.returncode for done in both) == [0, 3]
    assert sample.read(PRICING).count("def ") == 2
    assert oneseam.verify(oneseam.open_project(sample.root)).verdict == "green"


def test_a_full_disk(sample, monkeypatch):
    project = oneseam.open_project(sample.root)
    oneseam.record(project, "price_invoice", smoke=SMOKE)
    sample.commit()

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(oneseam.BadInput, match="No space left"):
        oneseam.run(project, "price_invoice")
    assert sample.git("status", "--porcelain") == ""


def test_a_read_only_file(sample):
    (sample.root / PRICING).chmod(0o444)
    assert "read-only" in sample.json("run", "--", *SMOKE, status=2)["error"]["message"]
    assert_whole(sample)


def test_a_damaged_cache(sample):
    project = oneseam.open_project(sample.root)
    pick = oneseam.scan(project, smoke=SMOKE).pick
    for file in (sample.root / ".oneseam").rglob("*"):
        if file.is_file():
            file.write_bytes(file.read_bytes()[: file.stat().st_size // 2] + b"\xff\x00junk")
    assert oneseam.run(project, smoke=SMOKE, commit=True).target == pick
    assert sample.git("status", "--porcelain") == ""


def test_a_smoke_that_hangs(sample):
    error = sample.json("run", "--timeout=0.5", "--", sys.executable, "-c", "while True: pass", status=3)[
        "error"
    ]
    assert error["code"] == "smoke-timeout"


@pytest.mark.parametrize("during", ["capturing", "verifying"])
def test_an_edit_during_the_run_is_never_lost(sample, during):
    def edit_once(step):
        if step.startswith(during) and "# mine" not in sample.read(PRICING):
            sample.edit(PRICING, "CENT = ", "# mine\nCENT = ")

    with pytest.raises(oneseam.Stopped):
        oneseam.run(oneseam.open_project(sample.root, progress=edit_once), smoke=SMOKE)
    assert sample.git("diff", "--numstat").split() == ["1", "0", PRICING]
