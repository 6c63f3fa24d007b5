import subprocess
import sys

import coverage
import pytest

from oneseam.project.errors import Stopped
from oneseam.project.files import source_files
from oneseam.project.root import open_project
from oneseam.smoke.heat import measure_heat

EVERY_STATEMENT = '''
    """A docstring."""
    from __future__ import annotations
    import contextlib, enum, functools

    class Colour(enum.Enum):
        """Its namespace watches every name."""
        RED = 1
        if RED > 1:
            BLUE = 2

    @functools.wraps(len)
    @functools.lru_cache(
        maxsize=2,
    )
    def classify(n):
        """Stays the docstring."""
        try:
            share = (10
                     // n)
        except KeyError:
            return "never"
        except (
            ZeroDivisionError
        ):
            return "zero"
        except:
            raise
        else:
            pass
        finally:
            n += 1
        if share > 5:
            kind = "small"
        elif share > 50:
            kind = "never"
        else:
            kind = "large"
        match kind:
            case "tiny":
                return 0
            case "small" | "large" if n:
                n += 1
            case _:
                return 1
        for _ in range(2):
            with contextlib.suppress(ValueError):
                int("x")
                n = "never"
            continue
        while n:
            break
        else:
            n = "never"
        return kind

    def unused():
        return 1
'''
DOUBLE = "def double(n):\n    return 2 * n\n"


def heat(repo, *argv):
    project = open_project(repo.root)
    return measure_heat(project, list(argv), source_files(project))


def test_lines_equal_those_of_coverage_itself(repo):
    repo.write(
        {"rules.py": EVERY_STATEMENT, "smoke.py": "import rules\nlist(map(rules.classify, [0, 1, 7]))"}
    )
    ours = heat(repo, sys.executable, "smoke.py").coverage_file
    subprocess.run([sys.executable, "-m", "coverage", "run", "smoke.py"], cwd=repo.root, check=True)

    def missing(data_file):
        measured = coverage.Coverage(data_file=str(data_file), config_file=False)
        measured.load()
        return measured.analysis2(str(repo.root / "rules.py"))[3]

    assert missing(ours) == missing(repo.root / ".coverage")
    assert len(missing(ours)) > 8
    for report in ("report", "html"):
        command = [sys.executable, "-m", "coverage", report, f"--data-file={ours}"]
        assert subprocess.run(command, cwd=repo.root, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("runner", "context"),
    [
        (["pytest", "-q"], "test_it.py::It::test_two"),
        (["pytest", "-q", "-n2"], "test_it.py::It::test_two"),
        (["unittest"], "test_it.It.test_two"),
    ],
)
def test_each_test_is_a_context(repo, runner, context):
    tests = """
        import unittest, rules
        class It(unittest.TestCase):
            def test_one(self): pass
            def test_two(self): rules.double(1), rules.double(2)
    """
    repo.write({"rules.py": DOUBLE, "test_it.py": tests})
    measured = heat(repo, sys.executable, "-m", *runner)
    data = coverage.CoverageData(str(measured.coverage_file))
    data.read()
    assert data.contexts_by_lineno(str(repo.root / "rules.py"))[2] == [context]
    assert measured.hits == {"rules.py::double": 2}


def test_a_case_is_numbered_since_its_id_may_hold_a_secret(repo):
    tests = """
        import pytest, rules
        @pytest.mark.parametrize("password", ["hunter2", "swordfish"])
        def test_login(password): rules.double(password)
    """
    file = heat(
        repo.write({"rules.py": DOUBLE, "test_it.py": tests}), sys.executable, "-m", "pytest"
    ).coverage_file
    data = coverage.CoverageData(str(file))
    data.read()
    assert data.measured_contexts() == {"", "test_it.py::test_login[1]", "test_it.py::test_login[2]"}


def test_children_count_however_they_end(repo, other_python):
    smoke = """
        import multiprocessing, os, subprocess, sys, threading, time
        from rules import double
        if __name__ == "__main__":
            double(0)
            for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
                with multiprocessing.get_context(method).Pool(2) as pool:
                    pool.map(double, range(10))
            subprocess.run([sys.executable, "-c", "import os, rules; rules.double(1); os._exit(0)"])
            threading.Timer(0.05, double, [1]).start()
    """
    repo.write({"rules.py": DOUBLE, "smoke.py": smoke})
    assert heat(repo, other_python, "smoke.py").hits == {"rules.py::double": 23}


def test_heat_is_reused_until_a_source_changes(repo):
    repo.write({"rules.py": DOUBLE + "double(1)\n"})
    assert not heat(repo, sys.executable, "rules.py").reused
    assert heat(repo, sys.executable, "rules.py").reused
    repo.edit("rules.py", "double(1)", "double(1), double(2)")
    assert heat(repo, sys.executable, "rules.py").hits == {"rules.py::double": 2}


def test_jit_compiled_functions_are_left_alone(repo):
    source = """
        def njit(function):
            assert not function.__code__.co_names
            return function
        @njit
        def fast(n): return n
        def later(n): return n
        quick = njit(later)
        fast(1), quick(1)
    """
    assert heat(repo.write({"rules.py": source}), sys.executable, "rules.py").hits == {"rules.py::njit": 2}


def test_another_copy_of_the_project_stops(repo, tmp_path):
    files = {"shop/__init__.py": "", "shop/rules.py": DOUBLE}
    type(repo)(tmp_path / "elsewhere").write(files)
    repo.write({f"src/{name}": text for name, text in files.items()})
    with pytest.raises(Stopped, match="another copy of src/shop"):
        heat(repo, f"PYTHONPATH={tmp_path / 'elsewhere'}", sys.executable, "-c", "import shop.rules")


def test_a_smoke_without_the_probe_stops(repo):
    with pytest.raises(Stopped, match="never got into"):
        heat(repo.write({"rules.py": DOUBLE}), sys.executable, "-I", "rules.py")
