"""The plot of refs against hits. Positions are percentages, so it fits any width with its text unscaled."""

import itertools
import math
from dataclasses import dataclass

from oneseam.project.target import Target
from oneseam.report.model import Report, Row

#: The share of an axis that is left free at each end, so that no dot sits on the frame.
MARGIN = 0.04
MOST_TICKS = 8
#: The room that a label takes, across and down.
LABEL_WIDTH, LABEL_HEIGHT = 22, 7


@dataclass(frozen=True)
class Axis:
    """Logarithmic, from `bottom` to `top`."""

    title: str
    bottom: int
    top: int

    def percent(self, value: float) -> float:
        share = math.log(max(value, 1) / self.bottom) / math.log(self.top / self.bottom)
        return round(100 * (MARGIN + (1 - 2 * MARGIN) * share), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """Each with its place and its label."""
        values = [value for value in _round_numbers(self.top) if self.bottom <= value <= self.top]
        if len(values) > MOST_TICKS:
            values = [value for value in values if str(value).startswith("1")]
        return [(self.percent(value), _short(value)) for value in values]


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    #: The functions that fall here, best first.
    rows: list[Row]


@dataclass(frozen=True)
class Mark:
    """A candidate's dot, and the height of its label."""

    number: int
    name: str
    x: float
    y: float
    label_y: float


@dataclass(frozen=True)
class Plot:
    across: Axis
    up: Axis
    dots: list[Dot]
    marks: list[Mark]
    #: The ends of the line on which every function would score as the first candidate does.
    par: tuple[float, float, float, float] | None


def plot_of(report: Report) -> Plot | None:
    """Without heat, complexity stands in for hits."""

    def height(row: Row) -> int:
        return (row.hits if report.has_heat else row.complexity) or 0

    rows = [row for row in report.ranking if height(row) or (row.lines and not report.has_heat)]
    if not rows:
        return None
    across = _axis("refs", [row.refs for row in rows])
    up = _axis("hits" if report.has_heat else "complexity", [height(row) for row in rows])

    def place(row: Row) -> tuple[float, float]:
        return across.percent(row.refs), round(100 - up.percent(height(row)), 1)

    dots = [Dot(*at, list(group)) for at, group in itertools.groupby(sorted(rows, key=place), place)]
    marks: list[Mark] = []
    for number, candidate in enumerate(report.candidates, 1):
        x, y = place(candidate.row)
        marks.append(Mark(number, Target(candidate.row.target).qualname, x, y, _free_height(x, y, marks)))
    par = _par(across, up, report.candidates[0].row.score) if report.has_heat and marks else None
    return Plot(across, up, dots, marks, par)


def _round_numbers(highest: int) -> list[int]:
    """1, 2, 5, 10, 20 and so on, to beyond `highest`."""
    return [digit * 10**power for power in range(len(str(highest)) + 1) for digit in (1, 2, 5)]


def _axis(title: str, values: list[int]) -> Axis:
    lowest, highest = max(1, min(values)), max(4, *values)
    ends = _round_numbers(highest)
    return Axis(title, max(end for end in ends if end <= lowest), min(end for end in ends if end > highest))


def _short(value: int) -> str:
    for size, suffix in ((10**9, "G"), (10**6, "M"), (10**3, "k")):
        if value >= size:
            return f"{value // size}{suffix}"
    return str(value)


def _free_height(x: float, y: float, marks: list[Mark]) -> float:
    taken = [mark.label_y for mark in marks if abs(mark.x - x) < LABEL_WIDTH]
    # Towards the middle, so that it stays inside the frame.
    heights = itertools.count(y, LABEL_HEIGHT if y < 50 else -LABEL_HEIGHT)
    return next(
        round(at, 1) for at in heights if all(abs(at - other) >= LABEL_HEIGHT - 0.2 for other in taken)
    )


def _par(across: Axis, up: Axis, score: int) -> tuple[float, float, float, float]:
    least, most = max(across.bottom, score / up.top), min(across.top, score / up.bottom)
    return (
        across.percent(least),
        100 - up.percent(score / least),
        across.percent(most),
        100 - up.percent(score / most),
    )
