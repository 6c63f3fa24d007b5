"""What goes into the seam package and what comes out of it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class RefusalCode(StrEnum):
    """Stable names, each explained in docs/refusals.md."""

    CUTS_STATEMENT = "cuts-statement"
    NOTHING_SELECTED = "nothing-selected"
    NOT_A_VALUE = "not-a-value"
    REPEATS_DIFFER = "repeats-differ"
    UNBOUND_INPUT = "unbound-input"
    UNBOUND_OUTPUT = "unbound-output"
    TAKES_DECLARATION = "takes-declaration"
    DELETES_VARIABLE = "deletes-variable"
    SEEN_AFTER_EXCEPTION = "seen-after-exception"
    CHANGED_BY_FINALLY = "changed-by-finally"
    CLOSURE_READS = "closure-reads"
    LATE_BINDING = "late-binding"
    SHARED_VARIABLE = "shared-variable"
    WALRUS = "walrus"
    TRUTH_TESTED_TWICE = "truth-tested-twice"
    CANNOT_DELEGATE = "cannot-delegate"
    STOP_ITERATION = "stop-iteration"
    READS_LOCALS = "reads-locals"
    READS_FRAME = "reads-frame"
    LIFETIME = "lifetime"
    COMPILED = "compiled"
    NEEDS_CLASS = "needs-class"
    BAD_NAME = "bad-name"
    NAME_TAKEN = "name-taken"
    UNREADABLE = "unreadable"
    NOT_PROVED = "not-proved"
    NOT_MOVABLE = "not-movable"
    MODULE_STATE = "module-state"
    IMPORT_CYCLE = "import-cycle"


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the rest of the project means for one file."""

    #: Attributes of the target's base classes and subclasses in other files.
    family_names: frozenset[str] = frozenset()
    #: Another file calls the method through its class, so `self` may be any object.
    borrowed: bool = False
    oldest_python: tuple[int, int] = (3, 8)
    line_length: int = 88


#: For a file that is taken by itself.
ALONE = Surroundings()


@dataclass(frozen=True, slots=True)
class Selection:
    """Whole statements on these lines or, with `expr`, each occurrence of that expression there."""

    lines: tuple[int, int]
    expr: str | None = None
    #: Other places that the same helper replaces. They may differ in names and in an operand.
    repeats: tuple["Selection", ...] = ()

    def __str__(self) -> str:
        return "{}-{}".format(*self.lines)


@dataclass(frozen=True, slots=True)
class Refusal:
    code: RefusalCode
    line: int
    reason: str
    #: A selection close by that no guard refuses.
    nearby: Selection | None = None


class Refused(Exception):
    """Carries a refusal up to the package's entry points, which return it."""

    def __init__(self, code: RefusalCode, line: int, reason: str) -> None:
        super().__init__(reason)
        self.refusal = Refusal(code, line, reason)


@dataclass(frozen=True, slots=True)
class Seam:
    kind: Literal["statements", "expression", "repeats"]
    lines: tuple[int, int]
    selection: Selection
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    #: As far as its text shows, it changes nothing but its own variables.
    pure: bool
    #: It prints, logs or touches files, so only the user may choose it.
    does_io: bool
    #: How many lines start a statement in it, and how many of those the tape ran (None with no tape).
    statement_lines: int
    taped_lines: int | None
    complexity_before: int
    complexity_after: int


@dataclass(frozen=True, slots=True)
class RefusedSeam:
    selection: Selection
    refusal: Refusal


@dataclass(frozen=True, slots=True)
class SeamList:
    seams: tuple[Seam, ...]
    refused: tuple[RefusedSeam, ...]


@dataclass(frozen=True, slots=True)
class Edit:
    """A proved extract. Line numbers are those of the new source."""

    source: bytes
    helper: str
    helper_lines: tuple[int, int]
    function_lines: tuple[int, int]
    #: The first line of each statement in the helper.
    statement_lines: tuple[int, ...]
    complexity_before: int
    complexity_after: int
