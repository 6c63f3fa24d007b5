"""Recording a target's tape, or replacing it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from oneseam.project.atomic import require_writable, write_atomically
from oneseam.project.errors import BadInput, Stopped
from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.smoke.command import holds_secret, localize, remember, require_smoke
from oneseam.smoke.observe import Setup, checked_path
from oneseam.tape.changes import tape_changes
from oneseam.tape.model import PINS, Choices, Tape
from oneseam.tape.statements import signature_of
from oneseam.tape.store import read_tape, spell_tape, tape_path
from oneseam.tape.verdict import Drift
from oneseam.workflows.default_target import default_target, picked_target
from oneseam.workflows.record_runs import make_tape


@dataclass(frozen=True)
class Recording:
    target: str
    #: The tape's path from the root.
    tape: str
    calls: int
    calls_in_full: int
    statements: int
    statements_run: int
    blind_spots: list[str]
    #: What differs from the tape that this one replaced, old → new.
    changes: list[Drift] = field(default_factory=list)
    replaced: bool = False


def record(
    project: Project,
    target: str | None = None,
    *,
    smoke: Sequence[str] | None = None,
    cases: str | os.PathLike[str] | None = None,
    update: bool = False,
    shape_only: bool = False,
    stable: Sequence[str] = (),
    volatile: Sequence[str] = (),
) -> Recording:
    """Write the target's tape. With `update`, whatever is not given again is kept from the old tape."""
    choices = _choices(shape_only, stable, volatile)
    if smoke and cases:
        raise BadInput("--cases is a smoke of its own", hint="give either --cases or a command after `--`")
    with project.locked():
        function = (
            default_target(project, target, smoke) if target or update else picked_target(project, smoke)
        )
        path = tape_path(project, function)
        name = path.relative_to(project.root).as_posix()
        if path.exists() and not update:
            raise Stopped(
                f"{function} already has a tape, {name}",
                hint="check the code against it with `oneseam verify`; for an intended change, add --update",
                code="tape-exists",
            )
        require_writable(path)
        old = _replaced_tape(project, function)
        setup = _setup(project, function, old, smoke, cases, choices)
        tape = make_tape(project, setup)
        if not setup.cases:
            remember(project, setup.argv)
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, spell_tape(tape))
    return Recording(
        tape.target,
        name,
        tape.calls,
        len(tape.sample),
        len(tape.statements.split()),
        tape.statements.count("+"),
        list(tape.blind_spots),
        tape_changes(old, tape) if old else [],
        replaced=old is not None,
    )


def _choices(shape_only: bool, stable: Sequence[str], volatile: Sequence[str]) -> Choices:
    if stable and not shape_only:
        raise BadInput("--stable needs --shape-only", hint="an exact tape holds every path stable already")
    if volatile and shape_only:
        raise BadInput("--volatile is for an exact tape", hint="with --shape-only, name the --stable paths")
    return Choices(
        shape_only,
        tuple(checked_path(text, "--stable") for text in stable),
        tuple(checked_path(text, "--volatile") for text in volatile),
    )


def _replaced_tape(project: Project, target: Target) -> Tape | None:
    try:
        return read_tape(tape_path(project, target))
    except (FileNotFoundError, BadInput):  # a damaged tape may be replaced, but says nothing
        return None


def _setup(
    project: Project,
    target: Target,
    old: Tape | None,
    smoke: Sequence[str] | None,
    cases: str | os.PathLike[str] | None,
    choices: Choices,
) -> Setup:
    folder = _cases_folder(project, os.fspath(cases)) if cases else None
    if folder:
        argv = []
    elif old and not smoke:
        argv, folder = localize(project, old.smoke) if old.smoke else [], old.cases
    else:
        argv = require_smoke(project, smoke)
    if holds_secret(argv):
        raise Stopped(
            "the smoke's command holds a secret, and a tape keeps the command",
            hint="export the secret in the environment instead, or use a made-up value",
            code="secret",
        )
    # The old readings again, so that what changes is the code's doing and not the calendar's.
    readings = old.readings if old else {}
    source = project.read(target.path)
    if not (signature := signature_of(source, target)):
        raise BadInput(
            f"{target.path} has no function {target.qualname}", hint="delete its tape if it is gone"
        )
    choices = old.choices if old and choices == Choices() else choices
    return Setup(target, source, signature, argv, folder, PINS, choices, readings=readings)


def _cases_folder(project: Project, typed: str) -> str:
    here = project.directory / typed
    folder = (here if here.is_dir() else project.root / typed).resolve()
    if not folder.is_dir():
        raise BadInput(
            f"{typed} is not a folder", hint="give --cases a folder of JSON files", code="no-cases"
        )
    if not folder.is_relative_to(project.root):
        raise BadInput(
            f"{typed} is outside the project", hint="keep the cases in the repository, with the tape"
        )
    return folder.relative_to(project.root).as_posix()
