"""Heat from the user's own coverage data, profiles and counts."""

import cProfile
import os
import runpy
import sqlite3
from pathlib import PurePosixPath

import pytest
from coverage import CoverageData

from oneseam.project.errors import BadInput
from oneseam.project.target import Target
from oneseam.rank.counts import Count, parse_counts
from oneseam.rank.paths import match_paths
from oneseam.workflows.scan import scan, survey

FILE = "src/shop/rules.py"
DUTY, FEES = [6, 7, 8, 9, 10], [n for n in range(30, 51) if n not in (39, 47)]


def write_coverage(project, contexts, name=f"/builds/ci/{FILE}"):
    data = CoverageData(str(project.root / "data"))
    for context, lines in contexts.items():
        data.set_context(context)
        data.add_lines({name: lines})


def hits(result):
    return {Target(function.target).name: function.hits for function in result.functions if function.hits}


def touch_later(project):
    later = (project.root / "data").stat().st_mtime + 60
    os.utime(project.root / FILE, (later, later))


def test_hits_are_the_tests_that_reached_a_function(project):
    contexts = {"": [1, 5, 29, 53], "test_a|setup": FEES, "test_a|run": FEES, "test_b|run": DUTY + FEES}
    write_coverage(project, contexts)
    result = scan(project, coverage="data")
    assert (hits(result), result.pick) == ({"fees": 2, "duty": 1}, f"{FILE}::fees")
    assert (result.heat.unit, result.heat.stale, result.heat.notes) == ("tests", [], [])
    assert survey(project, coverage="data").heat.tests_by_line(FILE)[30] == 2


def test_data_without_contexts_says_so(project):
    write_coverage(project, {"": FEES})
    result = scan(project, coverage="data")
    assert (hits(result), result.heat.unit) == ({"fees": 1}, "ran")
    assert "no test contexts" in result.heat.notes[0]


def test_stale_coverage_is_flagged_or_left_out(repo, project):
    write_coverage(project, {"test_a": FEES})
    touch_later(project)
    result = scan(project, coverage="data")
    assert (hits(result), [entry.used for entry in result.heat.stale]) == ({"fees": 1}, [True])
    repo.edit(FILE, "def clamp", "import os\nimport re\nimport sys\ndef clamp")
    result = scan(project, coverage="data")
    assert (hits(result), [entry.used for entry in result.heat.stale]) == ({}, [False])


def test_unusable_coverage_data_is_refused_and_left_as_it_is(repo, project):
    repo.write({"empty": "", "report.xml": "<coverage/>" * 20})
    other = sqlite3.connect(project.root / "other.db")
    other.execute("create table t (x)")
    other.close()
    write_coverage(project, {"": [1]}, name="/elsewhere/unrelated.py")
    for name in ("empty", "report.xml", "other.db", "data"):
        before = (project.root / name).read_bytes()
        with pytest.raises(BadInput, match=name):
            scan(project, coverage=name)
        assert (project.root / name).read_bytes() == before
    with pytest.raises(BadInput, match="no file missing"):
        scan(project, coverage="missing")


@pytest.mark.parametrize(
    ("recorded", "expected"),
    [
        ("/here/utils.py", "utils.py"),
        (FILE, FILE),
        (r"C:\agent\work\src\shop\rules.py", FILE),
        ("/app/.venv/lib/python3.12/site-packages/shop/rules.py", FILE),
        ("/here/.tox/py/lib/python3.12/site-packages/shop/rules.py", FILE),
        ("/usr/lib/python3/dist-packages/requests/utils.py", None),
        ("/usr/lib/python3.12/email/utils.py", None),
        ("/here/vendor/utils.py", None),
        ("/ci/other/rules.py", None),
    ],
)
def test_paths_from_elsewhere(recorded, expected):
    files = ["utils.py", "src/shop/__init__.py", FILE]
    assert match_paths(PurePosixPath("/here"), files, [recorded]).get(recorded) == expected


def test_a_profile_gives_calls_and_notices_moved_code(repo, project):
    rules = runpy.run_path(str(project.root / FILE))
    with cProfile.Profile() as profile:
        for name in ["duty"] * 3 + ["rebate"] * 9:
            rules[name](1)
    profile.dump_stats(project.root / "data")
    result = scan(project, profile="data")
    assert (hits(result), result.pick, result.heat.stale) == ({"rebate": 9, "duty": 3}, f"{FILE}::rebate", [])
    repo.edit(FILE, "def clamp", "import os\ndef clamp")
    assert "no longer at line" in scan(project, profile="data").heat.stale[0].cause
    repo.write({"data": (project.root / "data").read_bytes()[:-20]})
    with pytest.raises(BadInput, match="not whole"):
        scan(project, profile="data")


def test_counts_name_functions_in_any_way(repo, project):
    rows = [f"{FILE}::duty,1", "shop.rules.duty,2", "shop.rules:duty,4", "fees,8", "clamp,1", "json.loads,5"]
    repo.write({"other.py": "def clamp(): ...\n", "data": "function,calls\n" + "\n".join(rows)})
    touch_later(project)
    result = scan(project, profile="data")
    assert hits(result) == {"fees": 8, "duty": 7}
    assert [note.rpartition(": ")[2] for note in result.heat.notes] == ["json.loads.", "clamp."]
    assert [entry.path for entry in result.heat.stale] == [FILE]


@pytest.mark.parametrize(
    "text",
    [
        "function,calls\na.py::f,1200\n",
        '\ufeffCalls in May\r\n\r\n"Call Count";"Function Name"\r\n1 200;a.py::f\r\n;\r\n',
        "file\tname\thits\na.py\tf\t1200.0\n",
        'a.py::f,"1,200"\n',
        '{"a.py::f": 1200}',
        '{"version": 1, "functions": [{"target": "a.py::f", "refs": 3, "hits": "1200"}]}',
    ],
)
def test_counts_as_people_save_them(text):
    assert parse_counts(text.encode(), "counts") == [Count("a.py", "f", 1200)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("function,calls\nf,1.200\n", "line 2 has '1.200'"),
        ("function,calls\nf,-1\n", "line 2"),
        ("function,calls\nf,1,200\n", "more cells"),
        ("function,seconds\nf,1\n", "no row names"),
        ('{"f": true}', "'f' has True"),
        ('{"f": 1, "f": 2', "Expecting"),
        ("[1]", "entry 1"),
    ],
)
def test_unclear_counts_are_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_counts(text.encode(), "counts")
