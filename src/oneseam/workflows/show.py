"""Reading a tape."""

from dataclasses import dataclass

from oneseam.project.errors import Stopped
from oneseam.project.root import Project
from oneseam.tape.model import Call, Choices, Tape
from oneseam.tape.statements import source_digest
from oneseam.tape.store import tape_path, tape_paths
from oneseam.workflows.default_target import default_target
from oneseam.workflows.verify import find_tape


@dataclass(frozen=True)
class Showing:
    target: str
    #: The tape's path from the root.
    tape: str
    signature: str
    smoke: tuple[str, ...]
    cases: str | None
    python: str
    calls: int
    tests: int
    #: Whether the target's file differs from the one that was recorded.
    changed_since: bool
    choices: Choices
    blind_spots: tuple[str, ...]
    #: The calls that are compared in full.
    sample: list[Call]


def show(project: Project, target: str | None = None, *, test: str = "") -> Showing:
    """`test` keeps only the calls whose test or case has that text in its name."""
    tape = chosen_tape(project, target)
    file = project.root / tape.function.path
    return Showing(
        tape.target,
        tape_path(project, tape.target).relative_to(project.root).as_posix(),
        tape.signature,
        tape.smoke,
        tape.cases,
        tape.python,
        tape.calls,
        len(tape.tallies),
        not file.exists() or source_digest(file.read_bytes()) != tape.source_digest,
        tape.choices,
        tape.blind_spots,
        [call for call in tape.sample if test in call.test],
    )


def chosen_tape(project: Project, target: str | None) -> Tape:
    """The named target's tape, or else the newest."""
    if not target and not tape_paths(project):
        raise Stopped("there is no tape", hint="make one with `oneseam record`", code="no-tape")
    return find_tape(project, target or default_target(project, None))
