"""Heat from a run of the smoke: hits, and a standard coverage.py data file with one context per test."""

import contextlib
import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from oneseam.project.atomic import write_atomically
from oneseam.project.files import is_test
from oneseam.project.root import STATE_FOLDER, Project
from oneseam.smoke.command import remember
from oneseam.smoke.coverage_file import write_coverage
from oneseam.smoke.runner import run_smoke

# Settings files decide which tests a smoke runs, so they age the heat as the sources do.
SETTINGS_FILES = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini")


@dataclass(frozen=True)
class SmokeHeat:
    hits: dict[str, int]
    coverage_file: Path
    #: Whether it comes from an earlier run of the same smoke on the same sources.
    reused: bool


class _Stored(msgspec.Struct):
    inputs: str
    coverage: str
    hits: dict[str, int]


def measure_heat(project: Project, argv: Sequence[str], files: Sequence[str]) -> SmokeHeat:
    """`files` are all of the project's sources. Tests among them are not instrumented."""
    with project.locked():
        inputs = _digest_inputs(project, argv, files)
        heat = _stored_heat(project, inputs) or _run(project, argv, files, inputs)
        remember(project, argv)
        return heat


def _run(project: Project, argv: Sequence[str], files: Sequence[str], inputs: str) -> SmokeHeat:
    project.progress("running the smoke for heat")
    code = [str(path) for path in files if not is_test(path)]
    run = run_smoke(project, argv, job="heat", plan={"files": code}, watch=code)
    run.require_passed()
    run.require_probe()
    # A loose script may share its name with an installed module, so it counts only if nothing else ran.
    ran_code = any(report["hits"] for report in run.reports)
    run.require_own_copy(
        path
        for path in run.foreign
        if not ran_code or (project.root / path).with_name("__init__.py").exists()
    )
    hits: Counter[str] = Counter()
    for report in run.reports:
        hits.update(report["hits"])
    coverage_file = project.state() / "coverage"
    real = {path: os.path.realpath(project.root / path) for path in code}
    write_coverage(coverage_file, real, (test for report in run.reports for test in report["lines"].items()))
    stored = _Stored(inputs, _digest_file(coverage_file), dict(hits))
    write_atomically(project.state() / "heat.json", msgspec.json.encode(stored), durable=False)
    return SmokeHeat(stored.hits, coverage_file, reused=False)


def _stored_heat(project: Project, inputs: str) -> SmokeHeat | None:
    folder = project.root / STATE_FOLDER
    with contextlib.suppress(OSError, msgspec.DecodeError):
        stored = msgspec.json.decode((folder / "heat.json").read_bytes(), type=_Stored)
        if (stored.inputs, stored.coverage) == (inputs, _digest_file(folder / "coverage")):
            return SmokeHeat(stored.hits, folder / "coverage", reused=True)
    return None


def _digest_inputs(project: Project, argv: Sequence[str], files: Sequence[str]) -> str:
    """The smoke, the sources, and any file that the smoke names, such as its shell script."""
    digest = hashlib.sha256(ascii((str(project.root), list(argv), os.environ.get("VIRTUAL_ENV"))).encode())
    for path in (*files, *SETTINGS_FILES, *(word for word in argv if not os.path.isabs(word))):
        with contextlib.suppress(OSError):
            digest.update(ascii((path, _digest_file(project.root / path))).encode())
    return digest.hexdigest()


def _digest_file(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
