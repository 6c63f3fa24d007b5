"""One run of the smoke, with the probe inside."""

import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from oneseam import probe
from oneseam.probe.sealing import seal, unseal
from oneseam.project.errors import Stopped
from oneseam.project.root import Project
from oneseam.smoke.command import program_index, search_path
from oneseam.smoke.process import Finished, run_process
from oneseam.tape.scrub import scrub_message

PROBE = Path(probe.__file__).parent
SHOWN_LINES = 30
# These describe whatever started oneseam. In a git hook they point at the user's commit, where a test that
# runs git would do harm; under pytest they would make the smoke look like one of its workers.
CALLERS_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX", "PYTEST_XDIST_WORKER")


@dataclass(frozen=True)
class SmokeRun(Finished):
    argv: Sequence[str]
    #: What the job reported, once for each process.
    reports: list[Any]
    #: Processes that promised a report and died without writing it.
    lost: int
    pythons: frozenset[str]
    #: Project files that were loaded from this root, or from the overlay.
    loaded: frozenset[str]
    #: Watched files that were loaded from another copy, and from where.
    foreign: dict[str, str]
    #: Files that ran without instrumentation, and why.
    failed: dict[str, str]
    #: Those that the job came across, to keep out of messages.
    secrets: frozenset[str] = frozenset()

    def scrub(self, text: str) -> str:
        return scrub_message(text, self.secrets)

    @property
    def passed(self) -> bool:
        return self.status == 0 and not self.timed_out

    @property
    def failure(self) -> str:
        """How the smoke failed, with the end of its output."""
        ending = "ran out of time" if self.timed_out else f"failed with exit code {self.status}"
        lines = self.scrub(self.output).rstrip().splitlines()[-SHOWN_LINES:]
        command = self.scrub(shlex.join(self.argv))
        return "\n".join([f"the smoke `{command}` {ending}", *(f"  | {line}" for line in lines)])

    def require_passed(self) -> None:
        if self.timed_out:
            raise Stopped(self.failure, hint="raise --timeout, or pick a shorter smoke", code="smoke-timeout")
        if not self.passed:
            hint = "make it pass from the project's root first, or leave out the tests that fail"
            raise Stopped(self.failure, hint=hint, code="smoke-failed")

    def require_probe(self) -> None:
        if not self.pythons:
            raise Stopped(
                "the probe never got into the smoke, so nothing was observed",
                hint="the smoke must start Python 3.9 or later without -I, -E or -S, and pass on PYTHONPATH "
                "and ONESEAM_PLAN: add to PYTHONPATH rather than set it, and for tox list both in pass_env",
                code="no-probe",
            )

    def require_own_copy(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path in self.foreign:
                raise Stopped(
                    f"the smoke imports another copy of {path}: {self.foreign[path]}",
                    hint="install this checkout in the smoke's environment: pip install -e .",
                    code="other-copy",
                )

    def require_loaded(self, paths: Sequence[str]) -> None:
        """Stop unless these watched files really ran under the probe."""
        self.require_probe()
        self.require_own_copy(paths)
        for path in paths:
            if path in self.failed:
                message = f"{path} could not be instrumented ({self.failed[path]})"
                raise Stopped(message, hint="pick a target in another file", code="not-instrumented")
            if path not in self.loaded:
                hint = "pick a smoke that imports it, or runs it as `python FILE`"
                raise Stopped(f"the smoke never loads {path}", hint=hint, code="not-loaded")


def run_smoke(
    project: Project,
    argv: Sequence[str],
    *,
    job: str = "",
    plan: Mapping[str, object] = {},
    watch: Iterable[str] = (),
    overlay: Mapping[str, bytes] = {},
    env: Mapping[str, str] = {},
    timeout: float | None = None,
) -> SmokeRun:
    """Run `argv` in the root. `job` names a module of the probe, which reads `plan`."""
    # Outside the project, where the smoke cannot come across it, and readable by this user alone.
    with (
        project.locked(),
        tempfile.TemporaryDirectory(prefix="oneseam-", ignore_cleanup_errors=True) as folder,
    ):
        plan_file = Path(folder, "plan")
        whole_plan = {**plan, **_loading_plan(project, watch, overlay), "job": job, "reports": folder}
        key = os.urandom(16).hex()
        plan_file.write_bytes(seal(whole_plan, key))
        finished = _start(project, argv, {**env, "ONESEAM_PLAN": f"{key}:{plan_file}"}, timeout)
        return _collect(finished, argv, Path(folder), key)


def _loading_plan(project: Project, watch: Iterable[str], overlay: Mapping[str, bytes]) -> dict[str, object]:
    # Plain strings, since marshal takes no subclass.
    paths = [str(path) for path in (*watch, *overlay)]
    real = {path: os.path.realpath(project.root / path) for path in paths}
    return {
        "root": str(project.root),
        "cache": str(project.state("code")),
        "probe": max(file.stat().st_mtime_ns for file in PROBE.rglob("*.py")),
        "overlay": {str(path): source for path, source in overlay.items()},
        "new_files": [real[path] for path in overlay if not os.path.exists(real[path])],
        "watched": {os.path.normcase(file): path for path, file in real.items()},
        "modules": {name: path for path in paths for name in _module_names(project.root, path)},
    }


def _module_names(root: Path, path: str) -> list[str]:
    """The names that a file may be imported by: from its top package, or from a namespace above that."""
    parts = path.removesuffix(".py").split("/")
    top = len(parts) - 1
    while top and root.joinpath(*parts[:top], "__init__.py").exists():
        top -= 1
    names = [".".join(parts[start:]).removesuffix(".__init__") for start in range(top + 1)]
    return [name for name in names if name.partition(".")[0] not in sys.stdlib_module_names]


def _start(project: Project, argv: Sequence[str], more: Mapping[str, str], timeout: float | None) -> Finished:
    program = program_index(argv)
    env = {**os.environ, "PATH": search_path(project), "PYTHONHASHSEED": "0", "TZ": "UTC", "ONESEAM_TEST": ""}
    # Leading assignments are applied here, so that `PYTHONPATH=src python ...` does not push the probe out.
    env |= dict(word.split("=", 1) for word in argv[:program] if "=" in word) | {**project.smoke_env, **more}
    env = {name: value for name, value in env.items() if name not in CALLERS_VARIABLES}
    env["PWD"] = str(project.root)
    folders = [str(PROBE / "boot"), *project.import_first, env.get("PYTHONPATH")]
    env["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    word = argv[program]
    found = str(project.root / word) if os.path.dirname(word) else shutil.which(word, path=env["PATH"])
    try:
        return run_process(
            [found or word, *argv[program + 1 :]],
            cwd=project.root,
            env=env,
            timeout=timeout or project.settings.timeout,
            echo=project.echo,
        )
    except (FileNotFoundError, PermissionError) as error:
        raise Stopped(
            f"the smoke cannot start: {word}: {error.strerror}",
            hint="activate the project's environment or give the program's path; a script needs `python`",
            code="smoke-failed",
        ) from None


def _collect(finished: Finished, argv: Sequence[str], folder: Path, key: str) -> SmokeRun:
    written = [file.read_bytes() for file in sorted(folder.glob("*.report"))]
    reports = [unseal(data, key) for data in written if data]
    return SmokeRun(
        finished.status,
        finished.timed_out,
        finished.output,
        argv,
        reports=[report["job"] for report in reports],
        lost=len(written) - len(reports),
        pythons=frozenset(report["python"] for report in reports),
        loaded=frozenset(path for report in reports for path in report["loaded"]),
        foreign={path: file for report in reports for path, file in report["foreign"].items()},
        failed={path: why for report in reports for path, why in report["failed"].items()},
    )
