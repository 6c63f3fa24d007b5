"""What a tape holds. docs/tape-format.md describes the file."""

import msgspec

from oneseam.probe.shapes import Ledger
from oneseam.project.target import Target
from oneseam.tape.statements import lines_matching
from oneseam.tape.trees import Tree

#: Goes up whenever the file, a value's encoding or a checksum changes. 1: the first.
FORMAT = 1
MIN_CALLS = 3
#: What a recording holds steady, unless the smoke then fails.
PINS = ("random", "uuid", "clock", "thread-clock")


class Choices(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How far the user loosened the comparison."""

    shape_only: bool = False
    stable: tuple[str, ...] = ()
    volatile: tuple[str, ...] = ()

    def ledger(self) -> Ledger:
        return Ledger(self.shape_only, self.stable, self.volatile)


class Call(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One call that is compared in full."""

    test: str
    #: A shallow fingerprint of the arguments, or "" where the test's calls are matched by their order.
    key: str
    #: Its ordinal among the test's calls with that key.
    nth: int
    #: By section: `args`, `result` or `raised`, `after`, `stdout`, `files` and so on.
    seen: dict[str, Tree]
    #: Paths that differed between runs, each with what is still compared there.
    volatile: dict[str, str] = {}
    #: For a reader: the first few changes to arguments that are too large to store.
    changes: dict[str, Tree] = {}


class Tally(msgspec.Struct, frozen=True):
    """All of one test's calls, as order-free checksums. None is not compared."""

    calls: int | None
    inputs: str | None = None
    results: str | None = None
    effects: str | None = None
    #: Whether calls are matched by their arguments, rather than by their order.
    keyed: bool = True


class Header(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    format: int
    target: str
    signature: str
    #: With placeholders for the root and the interpreter. Empty where `cases` is the smoke.
    smoke: tuple[str, ...]
    cases: str | None = None
    python: str
    #: Of the target's file when it was recorded, whatever its line ends.
    source_digest: str
    #: How many calls the smoke made, in the tests that are on the tape.
    calls: int
    #: How many values of each call its checksum takes in.
    reach: int
    choices: Choices = Choices()
    blind_spots: tuple[str, ...] = ()
    #: Any of "deletes", "writes-outside", "network" and "processes".
    effects: tuple[str, ...] = ()
    #: What is held steady for the smoke: any of PINS.
    pins: tuple[str, ...] = ()
    #: Parametrized tests whose cases count as one test, because their ids vary or hold a secret.
    merged: tuple[str, ...] = ()
    redacted: bool = False
    #: A digest for each statement of the target, after "+" if a call on the tape ran it, or else "-".
    statements: str = ""


class Tape(Header, frozen=True, kw_only=True):
    tallies: dict[str, Tally]
    #: The calls that are compared in full.
    sample: list[Call]
    #: By test and by clock, in nanoseconds.
    readings: dict[str, dict[str, list[int]]]

    @property
    def function(self) -> Target:
        return Target(self.target)

    def lines_run(self, source: bytes) -> frozenset[int]:
        """The first lines of the target's statements that taped calls ran, in the source as it is now."""
        return lines_matching(self.statements, source, self.function)
