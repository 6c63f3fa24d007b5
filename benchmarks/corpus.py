"""Real projects and peers to measure with, fetched on demand into a cache outside the repository.

Needs git, pip and uv on the PATH.
"""

import atexit
import functools
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "oneseam-benchmarks"
PYTEST, FREEZEGUN = "pytest==8.3.3", "freezegun==1.5.1"


@dataclass(frozen=True)
class RealProject:
    version: str
    #: The interpreter's arguments.
    smoke: tuple[str, ...]
    #: What `uv pip install` is given.
    needs: tuple[str, ...] = ()

    def smoke_in(self, root: Path) -> list[str]:
        return [str(root / ".venv/bin/python"), *self.smoke]


def _pytest(*arguments: str) -> tuple[str, ...]:
    return ("-m", "pytest", "-q", *arguments)


PROJECTS = {
    "tabulate": RealProject(
        "0.9.0", _pytest("test", "--ignore=test/test_cli.py"), (PYTEST, "wcwidth==0.2.13")
    ),
    "humanize": RealProject("4.9.0", _pytest("tests", "--color=no"), (PYTEST, FREEZEGUN, "-e", ".")),
    "sqlparse": RealProject("0.5.1", _pytest("tests"), (PYTEST,)),
    "parsedatetime": RealProject("2.6", _pytest("tests", "-o", "python_files=Test*.py"), (PYTEST,)),
    "python-dateutil": RealProject(
        "2.9.0.post0",
        # The case that is left out depends on the century of a two-digit year.
        _pytest(
            "tests/test_parser.py", "tests/test_relativedelta.py", "tests/test_rrule.py", "-k", "not 7-4-76"
        ),
        (PYTEST, FREEZEGUN, "six==1.16.0", "pytest-cov==5.0.0", "coverage==7.6.1", "-e", "."),
    ),
    "pyflakes": RealProject("3.2.0", ("-m", "unittest", "discover", "pyflakes")),
    "html2text": RealProject("2024.2.26", _pytest("test", "-k", "not test_command"), (PYTEST,)),
    "polib": RealProject("1.2.0", ("tests/tests.py",)),
}


def checkout(name: str, python: str = sys.executable) -> Path:
    """A fresh git repository of the project's source distribution, with its own .venv. Gone at exit."""
    return install(name, PROJECTS[name], python)


def install(name: str, project: RealProject, python: str = sys.executable) -> Path:
    with tarfile.open(_source_distribution(name, project.version)) as archive:
        archive.extractall(folder := scratch(), filter="data")
    root = next(folder.iterdir())
    _run("uv", "venv", "--no-project", "-p", python, ".venv", cwd=root)
    if project.needs:
        _run("uv", "pip", "install", "--compile-bytecode", "-p", ".venv", *project.needs, cwd=root)
    start_repository(root)
    return root


def start_repository(root: Path) -> None:
    _run("git", "init", "-b", "main", cwd=root)
    (root / ".git/info/exclude").write_text(".venv/\n__pycache__/\n.pytest_cache/\n*.egg-info/\n")
    _run("git", "config", "user.name", "oneseam benchmarks", cwd=root)
    _run("git", "config", "user.email", "benchmarks@example.invalid", cwd=root)
    commit(root)


def commit(root: Path) -> None:
    _run("git", "add", "-A", cwd=root)
    _run("git", "commit", "--allow-empty", "-m", "step", cwd=root)


def restore(root: Path) -> None:
    _run("git", "reset", "--hard", cwd=root)
    _run("git", "clean", "-fd", cwd=root)


def forget(root: Path) -> None:
    """As oneseam finds a project for the first time."""
    restore(root)
    shutil.rmtree(root / ".oneseam", ignore_errors=True)


def unpack(requirement: str) -> Path:
    """A fresh folder that holds the package as it would be installed. Gone at exit."""
    folder = scratch()
    _run("uv", "pip", "install", "--no-deps", "--link-mode=copy", "--target", folder, requirement, cwd=folder)
    (folder / "pyproject.toml").touch()
    return folder


@functools.cache
def peer(requirement: str) -> Path:
    """The folder of programs of an environment that has this peer, on the same Python as ours."""
    folder = scratch()
    _run("uv", "venv", "--no-project", "-p", sys.executable, ".venv", cwd=folder)
    _run("uv", "pip", "install", "--compile-bytecode", "-p", ".venv", requirement, cwd=folder)
    return folder / ".venv/bin"


def scratch() -> Path:
    folder = tempfile.mkdtemp(prefix="oneseam-benchmark-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder).resolve()


def _source_distribution(name: str, version: str) -> Path:
    folder = CACHE / f"{name}-{version}"
    if not any(folder.glob("*.tar.gz")):
        _run(
            "pip",
            "download",
            "--no-deps",
            "--no-binary",
            name,
            "-d",
            folder,
            f"{name}=={version}",
            cwd=scratch(),
        )
    return next(folder.glob("*.tar.gz"))


def _run(*argv: str | Path, cwd: Path) -> None:
    done = subprocess.run(argv, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, argv))} failed:\n{done.stdout}{done.stderr}")
