"""Running the smoke in a throwaway copy of the project, and proving that the copy is what ran."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from oneseam.project.errors import Stopped
from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.report.strength.mirror import Mirror, survey
from oneseam.smoke.command import remember
from oneseam.smoke.runner import SmokeRun, run_smoke
from oneseam.tape.model import Tape
from oneseam.tape.store import read_tape, tape_path
from oneseam.workflows.record import record

#: Each round sends the modules that still came from the original to the copy, which may uncover others.
MOST_ROUNDS = 3


@dataclass
class Copy:
    project: Project
    mirror: Mirror
    #: As it runs in the original.
    smoke: Sequence[str]
    #: The folders, from the root, that an editable install or PYTHONPATH would find in the original.
    import_roots: list[Path] = field(default_factory=list)

    @classmethod
    def of(cls, project: Project, folder: Path, smoke: Sequence[str]) -> "Copy":
        project.progress("copying the project")
        return cls(project, Mirror(survey(project.root), folder), smoke)

    def twin(self) -> "Copy":
        return replace(self, mirror=Mirror(self.mirror.original, self.mirror.folder))

    def restored(self, timeout: float | None = None, *, fail_fast: bool = False) -> Project:
        """The copy as a project, with whatever the last run did to it undone."""
        self.mirror.restore()
        root, settings = self.mirror.root, self.project.settings
        environment = {
            # Tracebacks that nobody reads can take longer than the tests.
            "PYTEST_ADDOPTS": f"--tb=no {'-x ' if fail_fast else ''}{os.environ.get('PYTEST_ADDOPTS', '')}",
            # The environment is shared, and `uv run` would point its editable install at the copy.
            "UV_NO_SYNC": "1",
        }
        copy = Project(
            root,
            msgspec.structs.replace(settings, timeout=timeout or settings.timeout),
            self.project.pyproject,
            root,
            import_first=tuple(str(root / folder) for folder in self.import_roots),
            smoke_env=environment,
        )
        # A tape names no interpreter, so the copy must learn which one runs it here.
        remember(copy, self._smoke_here())
        return copy

    def rehearse(self, target: Target) -> frozenset[int]:
        """Run the sound code until no module comes from the original. Gives the file's lines that ran."""
        self.project.progress("running the smoke in the copy")
        root = self.project.root
        plan = {
            "files": [target.path],
            "original": os.path.join(root, ""),
            "shared": tuple(os.path.join(root, folder, "") for folder in self.mirror.original.environments),
        }
        for _ in range(MOST_ROUNDS):
            run = run_smoke(
                self.restored(), self._smoke_here(), job="origins", plan=plan, watch=[target.path]
            )
            strays = {name: Path(file) for report in run.reports for name, file in report["strays"].items()}
            if not strays:
                _require_passed(run)
                run.require_loaded([target.path])
                return _lines_run(run)
            found = {_import_root(name, file.relative_to(root)) for name, file in strays.items()}
            if found.issubset(self.import_roots):
                break
            self.import_roots += sorted(found.difference(self.import_roots))
        raise Stopped(
            f"in a copy of the project, the smoke still imports the original's {min(strays.values())}",
            hint="have the smoke find the code by a relative path, or through `pip install -e .`",
            code="other-copy",
        )

    def record(self, target: Target) -> Tape:
        self.project.progress("recording a tape in the copy")
        copy = self.restored()
        record(copy, target, smoke=self._smoke_here())
        return read_tape(tape_path(copy, target))

    def _smoke_here(self) -> list[str]:
        root = re.compile(re.escape(str(self.project.root)) + r"(?![\w.-])")
        return [root.sub(lambda _: str(self.mirror.root), word) for word in self.smoke]


def _import_root(module: str, file: Path) -> Path:
    depth = module.count(".") + (file.stem == "__init__")
    return file.parents[min(depth, len(file.parents) - 1)]


def _require_passed(run: SmokeRun) -> None:
    if not run.passed:
        raise Stopped(
            f"in a copy of the project, with no fault in it, {run.failure}",
            hint="make it pass, and leave out tests that need .git or a file above the root",
            code="smoke-failed",
        )


def _lines_run(run: SmokeRun) -> frozenset[int]:
    by_test = (marks for report in run.reports for marks in report["heat"]["lines"].values())
    return frozenset(int(mark.partition(" ")[0]) for marks in by_test for mark in marks)
