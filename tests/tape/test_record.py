import sys

import pytest

from oneseam.project.errors import BadInput, Stopped
from oneseam.workflows.record import record
from oneseam.workflows.verify import verify, verify_tape

DOUBLE = "def f(n):\n    return n * 2\n"
THREE = "for n in range(3): f(n)"
BRANCHES = """
def helper(n):
    return n if n > 1 else -n

def f(n):
    if n > 50:
        return None
    total = helper(n)
    total += 1
    return total

def elsewhere():
    return 1
"""


def stop_code(action):
    with pytest.raises((Stopped, BadInput)) as caught:
        action()
    return caught.value.code


def test_pure_code_gives_the_same_bytes_in_any_folder(shop):
    shop.write(DOUBLE, "for n in range(500): f(n)").record()
    first = shop.tape_file.read_bytes()
    shop.tape_file.unlink()
    shop.repo.root = shop.repo.root.rename(shop.repo.root.with_name("other"))
    shop.record()
    assert shop.tape_file.read_bytes() == first
    assert sys.executable.encode() not in first


@pytest.mark.parametrize(
    ("source", "smoke", "code"),
    [
        (DOUBLE, "", "too-few-calls"),
        (DOUBLE, "for n in (1, 1, 1, 2): f(n)", "too-few-calls"),
        (DOUBLE, f"{THREE}\nraise SystemExit(4)", "smoke-failed"),
        ("import os\ndef f(n):\n    return os.urandom(9).hex()\n", THREE, "volatile"),
        ("def f(n):\n    return [[]] * 3_000_000\n", THREE, "unreadable"),
        ("def f(n):\n    return 'x' * 101_000_000\n", "f(0)", "unreadable"),
    ],
)
def test_stops_without_writing_a_tape(shop, source, smoke, code):
    assert stop_code(shop.write(source, smoke).record) == code
    assert not shop.project.tapes.exists()


def test_a_failing_adapter_is_named(shop):
    settings = {"pyproject.toml": "[tool.oneseam.adapters]\n'collections.deque' = 'no:such'"}
    shop.write(DOUBLE, "from collections import deque\nfor n in range(3): f(deque([n]))", settings)
    with pytest.raises(Stopped, match="the adapter no:such failed"):
        shop.record()


def test_a_secret_in_the_smoke_or_its_output_reaches_no_message(shop):
    shop.write(
        "def f(n, password):\n    return n\n",
        "f(1, 'FAKE-' + 'not-real')\nprint('FAKE-' + 'not-real')\n1 / 0",
    )
    with pytest.raises(Stopped, match="<redacted>") as caught:
        shop.record()
    assert "FAKE-not-real" not in caught.value.message
    assert stop_code(lambda: shop.record("smoke.py", "--password=FAKE-not-real")) == "secret"


def test_replacing_a_tape_takes_update_and_shows_what_changes(shop):
    shop.write(DOUBLE, THREE).record()
    assert stop_code(shop.record) == "tape-exists"
    assert record(shop.project, update=True).changes == []

    shop.write(DOUBLE.replace("* 2", "** 2"), "for n in range(4): f(n)")
    changes = record(shop.project, update=True).changes

    assert [(each.kind, each.old, each.new) for each in changes] == [
        ("value", "2", "1"),
        ("inputs", "not made", "f(n=3)"),
    ]
    assert shop.verify().verdict == "green"

    shop.repo.edit("smoke.py", "range(4)", "range(3)")
    assert "all calls: 4 → 3 (the new tape is weaker)" in record(shop.project, update=True).changes[0].line


def test_a_hot_function_is_sampled_over_its_paths_and_summed_whole(shop):
    source = "def f(n):\n    if n == 2999:\n        return 'rare'\n    return n\n"
    recording = shop.write(source, "for n in range(4000): f(n)").record()
    assert (recording.calls, recording.calls_in_full, recording.statements_run) == (4000, 100, 3)
    verdict = shop.verify()
    assert (verdict.calls_in_full, verdict.calls_by_checksum) == (100, 3900)


def test_large_values_leave_a_small_tape_that_says_what_changed(shop):
    source = "def f(rows, n):\n    rows[n]['seen'] = True\n"
    shop.write(source, "for n in range(20): f([{'id': i, 'text': 'x' * 99} for i in range(400)], n)").record()
    assert shop.tape_file.stat().st_size < 20_000
    drift = shop.verify_after("True", "1").drifts[0]
    assert (drift.kind, drift.path, drift.old, drift.new) == ("mutation", "after.rows[0].seen", "True", "1")


def test_lines_run_follow_their_statements_through_an_extract(shop):
    shop.write(BRANCHES, THREE).record()
    assert shop.tape.lines_run(shop.project.read("subject.py")) == {5, 7, 8, 9}
    shop.repo.edit("subject.py", "total = helper(n)\n    total += 1", "total = _total(n)")
    assert shop.tape.lines_run(b"\n\n" + shop.project.read("subject.py")) == {7, 9, 10}


def test_an_overlay_is_judged_and_tells_what_ran_inside_the_compared_calls(shop):
    shop.write(BRANCHES, f"import subject\nsubject.elsewhere()\n{THREE}").record()
    source = shop.project.read("subject.py")

    verdict = verify_tape(shop.project, shop.tape, overlay={"subject.py": b"\n" + source}, conditions=True)

    assert verdict.verdict == "green"
    assert verdict.lines_run == {"subject.py": {3, 6, 8, 9, 10}}
    ways = {(line, way) for line, *_, way in verdict.branches_taken["subject.py"]}
    assert ways == {(3, True), (3, False), (6, False)}
    faulty = {"subject.py": source.replace(b"-n", b"n")}
    assert verify_tape(shop.project, shop.tape, overlay=faulty).verdict == "red"


def test_an_overlay_that_never_loads_is_not_green(shop):
    shop.write(DOUBLE, THREE).record()
    overlay = {"unused.py": b""}
    assert stop_code(lambda: verify_tape(shop.project, shop.tape, overlay=overlay)) == "not-loaded"
    assert verify_tape(shop.project, shop.tape, overlay=overlay, lenient_overlay=True).verdict == "green"


@pytest.mark.parametrize(
    ("file", "old", "new", "kind"),
    [
        ("subject.py", "f(n)", "f(n, m=1)", "signature"),
        ("subject.py", "def f", "f = abs\ndef g", "signature"),
        ("subject.py", "return", "return return", "signature"),
        ("smoke.py", "f(n)", "f(n)\nraise SystemExit(1)", "smoke"),
        ("smoke.py", "range(3)", "range(0)", "inputs"),
        ("smoke.py", "range(3)", "range(4)", "inputs"),
        ("smoke.py", "f(n)", "f(n)\nimport os\nos.kill(os.getpid(), 9)", "inputs"),
    ],
)
def test_red_without_a_drifted_value(shop, file, old, new, kind):
    shop.write(DOUBLE, THREE).record()
    verdict = shop.verify_after(old, new, file)
    assert (verdict.verdict, verdict.drifts[0].kind) == ("red", kind)


def test_annotations_are_not_part_of_the_signature(shop):
    shop.write(DOUBLE, THREE).record()
    assert shop.verify_after("f(n)", "f(n: int) -> int").verdict == "green"


def test_a_drift_with_the_file_as_recorded_points_elsewhere(shop):
    shop.write("from other import g\ndef f(n):\n    return g(n)\n", THREE, {"other.py": "g = abs"}).record()
    assert "is as recorded" in shop.verify_after("abs", "str", "other.py").notes[0]


def test_nothing_to_verify(shop):
    shop.write(DOUBLE)
    assert (
        stop_code(lambda: verify(shop.project)) == stop_code(lambda: verify(shop.project, "f")) == "no-tape"
    )


def test_effects_that_make_faulty_code_dangerous_are_on_the_tape(shop):
    source = """
    import os, subprocess, sys
    def f(n):
        os.remove("old")
        return n or subprocess.call([sys.executable, "-Sc", ""])
    """
    shop.write(source, "for n in range(3): open('old', 'w').close(); f(n)").record()
    assert shop.tape.effects == ("deletes", "processes")


def test_the_journey_on_the_command_line(shop):
    repo = shop.write("def f(n):\n    return {'text': f'{n}\\n'}\n", THREE).repo
    assert (
        "3 calls, 3 of them in full" in repo.oneseam("record", "f", "--", sys.executable, "smoke.py").stdout
    )
    assert "f(n=2) → {'text': '2\\n'}" in repo.oneseam("show").stdout
    assert repo.json("verify")["verdict"] == "green"

    repo.edit("subject.py", "\\n", "")
    done = repo.oneseam("verify", "-v")

    assert done.returncode == 1
    line = "(outside any test): value at result.text: '0\\n' → '0' (a trailing newline) in f(n=0)"
    assert line in done.stdout.splitlines()
    assert '+  "text": "0"' in done.stdout
    assert "revert the code" in done.stdout
