"""What checking code against a tape says."""

from dataclasses import dataclass, field
from typing import Literal

from oneseam.tape.model import Choices

Colour = Literal["green", "red"]
DriftKind = Literal[
    "shape", "value", "order", "exception", "mutation", "output", "file", "inputs", "signature", "smoke"
]
#: A condition's line, column, end line and end column, and which way it went.
Branch = tuple[int, int, int, int, bool]


@dataclass(frozen=True)
class Drift:
    #: The test or case that made the call.
    test: str
    kind: DriftKind
    path: str
    old: str
    new: str
    cause: str = ""
    #: The call's arguments, in brief.
    call: str = ""
    #: How many other paths of the same call drifted too.
    more: int = 0
    #: A unified diff of the whole call.
    diff: str = ""

    @property
    def line(self) -> str:
        cause = f" ({self.cause})" if self.cause else ""
        more = f" and {self.more} more" if self.more else ""
        call = f" in {self.call}" if self.call else ""
        return f"{self.test}: {self.kind} at {self.path}: {self.old} → {self.new}{cause}{more}{call}"


@dataclass(frozen=True)
class Verdict:
    target: str
    verdict: Colour
    drifts: list[Drift]
    smoke_passed: bool
    calls_in_full: int = 0
    #: Calls that were compared only through their test's checksum.
    calls_by_checksum: int = 0
    blind_spots: list[str] = field(default_factory=list)
    choices: Choices = field(default_factory=Choices)
    #: What else to know, such as that the target's file is as recorded.
    notes: list[str] = field(default_factory=list)
    #: How the smoke failed, with the end of its output.
    smoke_failure: str = ""
    timed_out: bool = False
    #: Whether only the tests that reached the target were run.
    quick: bool = False
    #: By file, the first lines of the statements that ran inside calls that were compared in full.
    lines_run: dict[str, frozenset[int]] = field(default_factory=dict)
    branches_taken: dict[str, frozenset[Branch]] = field(default_factory=dict)
