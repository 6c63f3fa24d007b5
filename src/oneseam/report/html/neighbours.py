"""The layout of a function between its callers and its callees."""

from collections.abc import Sequence
from dataclasses import dataclass

from oneseam.graph.model import in_tests
from oneseam.project.target import Target
from oneseam.report.candidate_prose import place_of
from oneseam.report.model import Candidate

MOST_BOXES = 6


@dataclass(frozen=True)
class Box:
    name: str
    place: str
    #: Drawn more faintly: a test, a guess, or the count of those that are left out.
    minor: bool


@dataclass(frozen=True)
class Side:
    boxes: list[Box]

    @property
    def offsets(self) -> list[float]:
        """How far each box is below the function, in rows."""
        return [index - (len(self.boxes) - 1) / 2 for index in range(len(self.boxes))]


def neighbours(candidate: Candidate) -> tuple[Side, Side]:
    callers = [_box(site.caller, site.lines, site.guessed) for site in candidate.callers]
    callees = [_box(callee.target, (), callee.guessed) for callee in candidate.callees]
    return _side(callers), _side(callees)


def _box(target: str, lines: Sequence[int], guessed: bool) -> Box:
    place = place_of(target, lines=lines, guessed=guessed)
    return Box(Target(target).qualname, place, minor=guessed or in_tests(target))


def _side(boxes: Sequence[Box]) -> Side:
    if len(boxes) <= MOST_BOXES:
        return Side(list(boxes))
    shown = MOST_BOXES - 1
    return Side([*boxes[:shown], Box(f"and {len(boxes) - shown:,} more", "", minor=True)])
