"""What became of each fault, and keeping that for the report."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from oneseam.project.atomic import write_atomically
from oneseam.project.errors import BadInput
from oneseam.project.root import STATE_FOLDER, Project
from oneseam.project.target import Target
from oneseam.report.strength.faults import Fault, faults_in
from oneseam.report.strength.slips import FaultKind
from oneseam.seam.source import read
from oneseam.tape.model import Tape
from oneseam.tape.statements import source_digest
from oneseam.tape.store import tape_path

#: Who caught it. "unreached" is a survivor on a line that the smoke never runs, which needs no trial.
Outcome = Literal["both", "tape", "smoke", "timeout", "survived", "unreached"]


@dataclass(frozen=True)
class Fate:
    kind: FaultKind
    line: int
    column: int
    old: str
    new: str
    outcome: Outcome


@dataclass(frozen=True)
class Strength:
    target: str
    #: How many faults can be made on lines that the smoke runs, and how many of those were tried.
    possible: int
    tried: int
    #: A call drifted, or the run never ended.
    caught_by_tape: int
    #: The smoke failed or never ended, so it would have caught the fault without a tape.
    caught_by_smoke: int
    survived: int
    unreached: int
    faults: list[Fate]

    def with_outcome(self, outcome: Outcome) -> list[Fate]:
        return [fate for fate in self.faults if fate.outcome == outcome]


class _Stored(msgspec.Struct):
    """Faults go by their number, since their text is the user's source and may hold a secret."""

    target: str
    source: str
    faults: int
    tape: str
    outcomes: dict[int, Outcome]


def strength_of(target: str, faults: Sequence[Fault], outcomes: Mapping[int, Outcome]) -> Strength:
    fates = [
        Fate(fault.kind, fault.line, fault.column, fault.old, fault.new, outcomes[number])
        for number, fault in enumerate(faults)
        if number in outcomes
    ]

    def count(*wanted: Outcome) -> int:
        return sum(fate.outcome in wanted for fate in fates)

    return Strength(
        target,
        possible=len(faults) - count("unreached"),
        tried=len(fates) - count("unreached"),
        caught_by_tape=count("both", "tape", "timeout"),
        caught_by_smoke=count("both", "smoke", "timeout"),
        survived=count("survived"),
        unreached=count("unreached"),
        faults=fates,
    )


def keep(project: Project, tape: Tape, source: bytes, faults: int, outcomes: dict[int, Outcome]) -> None:
    stored = _Stored(tape.target, source_digest(source), faults, _likeness(tape), outcomes)
    file = project.state("strength") / tape_path(project, tape.target).with_suffix(".json").name
    write_atomically(file, msgspec.json.encode(stored), durable=False)


def kept_strengths(project: Project, tapes: Sequence[Tape]) -> list[Strength]:
    """The results that still hold: neither the target's file nor its tape has changed."""
    likenesses = {tape.target: _likeness(tape) for tape in tapes}
    found = []
    for file in sorted(Path(project.root, STATE_FOLDER, "strength").glob("*.json")):
        with contextlib.suppress(OSError, BadInput, msgspec.DecodeError):
            stored = msgspec.json.decode(file.read_bytes(), type=_Stored)
            target = Target(stored.target)
            source = project.read(target.path)
            if (source_digest(source), likenesses.get(target, stored.tape)) == (stored.source, stored.tape):
                faults = faults_in(read(source), target.qualname)
                if len(faults) == stored.faults:
                    found.append(strength_of(stored.target, faults, stored.outcomes))
    return found


def _likeness(tape: Tape) -> str:
    """Equal for two recordings of the same calls, although their clock readings differ."""
    return source_digest(
        msgspec.json.encode((tape.calls, tape.statements, tape.choices, sorted(tape.tallies)))
    )
