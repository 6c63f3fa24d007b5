"""Tapes of pytest and unittest suites, beside the plugins that such suites use."""

import pytest

PYTEST = ("-m", "pytest", "-q", "-p", "no:cacheprovider")
SOURCE = """
import datetime, random, uuid

def f(n):
    return n, random.random(), uuid.uuid4(), datetime.datetime.now()

def pure(n):
    return [n]

AT_IMPORT = pure(0)
"""
TESTS = """
import datetime, pytest, subject

@pytest.fixture(scope="module")
def shared():
    return subject.pure("shared"), subject.f("shared")

def test_first(shared, tmp_path):
    assert subject.f(tmp_path / "out")[3] <= datetime.datetime.now()

@pytest.mark.parametrize("path", [__file__, "b"])
def test_second(shared, path):
    subject.f(path), subject.pure(path)

def test_unrelated():
    open("ran-unrelated", "w").close()
"""


def colours(*verdicts):
    return [verdict.verdict for verdict in verdicts]


def test_green_when_moved_reordered_and_added_to_but_not_when_a_test_goes(shop):
    recording = shop.write(SOURCE, files={"test_it.py": TESTS}).record(*PYTEST)
    assert recording.blind_spots == []
    shop.repo.root = shop.repo.root.rename(shop.repo.root.with_name("moved"))
    shop.repo.write(
        {
            "conftest.py": "def pytest_collection_modifyitems(items):\n    items.reverse()\n",
            "test_new.py": "import subject\nsubject.f('import')\ndef test_new():\n    subject.f(9)\n",
        }
    )
    verdict = shop.verify()
    assert (verdict.verdict, verdict.calls_in_full) == ("green", 4)
    assert verdict.notes == ["New tests or cases that call it, and are not on the tape: 2."]

    [drift] = shop.verify_after("test_first", "first", "test_it.py").drifts
    assert (drift.test, drift.kind, drift.new) == ("test_it.py::test_first", "inputs", "never made")


def test_xdist_and_pytest_cov(shop, monkeypatch):
    pytest.importorskip("xdist"), pytest.importorskip("pytest_cov")
    shop.write(SOURCE, files={"test_it.py": TESTS})
    recording = shop.record(*PYTEST, "-p", "pytest_cov", "-p", "xdist", "--cov=subject", target="pure")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-n 2")
    assert recording.calls == 4
    assert colours(shop.verify(), shop.verify_after("[n]", "[n] * (1 + (n == 'b'))")) == ["green", "red"]


def test_freezegun_and_the_projects_own_sitecustomize(shop, monkeypatch):
    pytest.importorskip("freezegun")
    smoke = """
import builtins, freezegun
assert builtins.CUSTOM
f(0)
with freezegun.freeze_time("2001-02-03"):
    assert f(1)[3].year == f(2)[3].year == 2001
assert f(3)[3].year > 2001
"""
    shop.write(SOURCE, smoke, {"site/sitecustomize.py": "import builtins\nbuiltins.CUSTOM = True\n"})
    monkeypatch.setenv("PYTHONPATH", "site")
    assert shop.record().blind_spots == []
    assert colours(shop.verify(), shop.verify_after("now()", "now().date()")) == ["green", "red"]


def test_ids_that_hold_a_secret_or_vary_are_merged(shop):
    tests = """
    import os, pytest, subject

    @pytest.mark.parametrize("password", ["FAKE-one-not-real", "FAKE-two-not-real"])
    def test_login(password):
        subject.f(len(password), password)

    @pytest.mark.parametrize("noise", [os.urandom(4).hex()])
    def test_noise(noise):
        subject.f(1), subject.f(2)
    """
    shop.write("def f(n, password=None):\n    return n\n", files={"test_it.py": tests}).record(*PYTEST)
    assert list(shop.tape.tallies) == ["test_it.py::test_login[*]", "test_it.py::test_noise[*]"]
    assert b"FAKE" not in shop.tape_file.read_bytes()
    assert shop.verify().verdict == "green"


UNITTESTS = """
import unittest, subject

class Reaching(unittest.TestCase):
    def test_it(self):
        subject.f(1), subject.f(2), subject.f(3)

class Unrelated(unittest.TestCase):
    def test_it(self):
        open("ran-unrelated", "w").close()
"""


@pytest.mark.parametrize(
    ("tests", "smoke"), [(TESTS, PYTEST), (UNITTESTS, ("-m", "unittest"))], ids=["pytest", "unittest"]
)
def test_quick_runs_only_the_tests_that_reach_the_target(shop, tests, smoke):
    shop.write(SOURCE, files={"test_it.py": tests}).record(*smoke)
    (trace := shop.repo.root / "ran-unrelated").unlink()

    verdict = shop.verify(quick=True)

    assert (verdict.verdict, verdict.quick, trace.exists()) == ("green", True, False)
    assert shop.verify_after("return n,", "return [n],", quick=True).verdict == "red"


def test_quick_falls_back_where_the_tests_need_the_others(shop):
    tests = UNITTESTS.replace("class Reaching", "class Z").replace(
        'open("ran-unrelated", "w").close()', "subject.BASE = 5"
    )
    shop.write("BASE = 0\ndef f(n):\n    return BASE + n\n", files={"test_it.py": tests}).record(
        "-m", "unittest"
    )
    verdict = shop.verify(quick=True)
    assert (verdict.verdict, verdict.quick) == ("green", False)
    assert "whole smoke" in verdict.notes[0]


def test_a_test_that_runs_out_of_stack_is_a_blind_spot_and_no_drift(shop):
    tests = (
        UNITTESTS
        + """
class Deep(unittest.TestCase):
    def test_it(self):
        def down(n):
            subject.f(n)
            down(n + 1)
        self.assertRaises(RecursionError, down, 0)
"""
    )
    shop.write("def f(n):\n    return n + 1\n", files={"test_it.py": tests})
    assert shop.record("-m", "unittest").blind_spots == ["calls vary in number: test_it.Deep.test_it"]
    assert shop.verify_after("n + 1", "(lambda: n + 1)()").verdict == "green"
