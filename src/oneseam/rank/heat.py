"""Heat: how often each function ran, and which lines did."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

#: For a file, the lines that ran. None where the heat has no lines at all.
LinesRun = Callable[[str], frozenset[int] | None]


def no_lines(path: str) -> None:
    return None


@dataclass(frozen=True)
class Stale:
    """A file that may have changed since its heat was measured."""

    path: str
    cause: str
    #: False where the heat no longer fits the file, and was left out.
    used: bool


@dataclass(frozen=True)
class HeatSummary:
    source: Literal["smoke", "coverage", "profile", "none"]
    #: What one hit is. With "ran", it is 1 for a function that ran, however often.
    unit: Literal["calls", "tests", "ran", "none"]
    reused: bool = False
    stale: list[Stale] = field(default_factory=list)
    #: What the reader should know about the figures, in sentences.
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Heat:
    summary: HeatSummary
    hits: Mapping[str, int]
    lines_run: LinesRun = no_lines
    #: For a file, how many tests ran each line that ran. Running outside any test counts as one.
    tests_by_line: Callable[[str], Mapping[int, int]] = lambda path: {}

    @property
    def measured(self) -> bool:
        return self.summary.source != "none"


NO_HEAT = Heat(HeatSummary("none", "none"), {})
