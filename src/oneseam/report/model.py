"""The plan. Every format is made from this, and the JSON document is exactly this."""

from dataclasses import dataclass
from typing import Literal

from oneseam.graph.model import Skipped
from oneseam.graph.sites import CallSite
from oneseam.rank.heat import HeatSummary
from oneseam.report.hazards import Hazard
from oneseam.report.strength.results import Strength
from oneseam.report.unreached import Unreached

Standing = Literal["pick", "tied", "candidate", "passed over", ""]


@dataclass(frozen=True)
class Row:
    """One function of the ranking. What could not be measured is None."""

    target: str
    score: int
    code_refs: int
    test_refs: int
    hits: int | None
    lines: int | None
    complexity: int | None
    #: The share of its statements that ran, from 0 to 1.
    share_run: float | None
    standing: Standing
    #: Why it was passed over.
    reason: str

    @property
    def refs(self) -> int:
        return self.code_refs + self.test_refs


@dataclass(frozen=True)
class Proposal:
    """A seam, with its proved edit."""

    helper: str
    #: The lines of each place that the helper replaces. Repeated code has several.
    places: list[tuple[int, int]]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    #: With no outputs, that is the value of an expression, or what the function itself returns.
    returns_value: bool
    complexity_before: int
    complexity_after: int
    diff: str
    command: str


@dataclass(frozen=True)
class Commit:
    """One step of a plan, made on the result of the one before."""

    helper: str
    lines_after: int
    complexity_after: int


@dataclass(frozen=True)
class Callee:
    target: str
    #: The receiver's type is unknown, and only the names that are asked of it fit.
    guessed: bool


@dataclass(frozen=True)
class Listing:
    first_line: int
    lines: list[str]
    #: By the first line of each statement, how many tests ran it. Empty without line heat.
    tests: dict[int, int]


@dataclass(frozen=True)
class Candidate:
    row: Row
    callers: list[CallSite]
    callees: list[Callee]
    hazards: list[Hazard]
    seams: list[Proposal]
    #: None where nothing tells which lines ran.
    unreached: list[Unreached] | None
    plan: list[Commit]
    listing: Listing


@dataclass(frozen=True)
class NextStep:
    #: Anything but "extract" is a reason to stop.
    action: Literal["extract", "tie", "no-smoke", "no-seam"]
    #: The pick, or those that tie.
    targets: list[str]
    seam: Proposal | None
    command: str


@dataclass(frozen=True)
class TapeSummary:
    file: str
    target: str
    calls: int
    calls_in_full: int
    #: How many of the target's statements its calls ran, out of how many.
    statements_reached: int
    statements: int
    volatile: list[str]
    blind_spots: list[str]
    #: The target's file now, against when it was recorded.
    code: Literal["as recorded", "changed", "gone"]


@dataclass(frozen=True)
class UnreadTape:
    file: str
    cause: str


@dataclass(frozen=True)
class Report:
    project: str
    files: int
    #: Tests are not counted.
    functions: int
    heat: HeatSummary
    #: The smoke that gave the heat, spelt for any checkout. Empty if none did, or if it holds a secret.
    smoke: str
    next_step: NextStep
    #: The top of the ranking, by score.
    ranking: list[Row]
    candidates: list[Candidate]
    tapes: list[TapeSummary]
    unread_tapes: list[UnreadTape]
    strengths: list[Strength]
    #: Heavily referenced code that the smoke never runs, and that has no tape.
    never_run: list[Row]
    import_cycles: list[list[str]]
    skipped: list[Skipped]

    @property
    def has_heat(self) -> bool:
        return self.heat.source != "none"
