"""All that a coding agent needs to take one step, and no more."""

from dataclasses import dataclass
from importlib.util import decode_source

from oneseam.project.root import Project
from oneseam.project.target import Target, definitions, first_line, parse_source
from oneseam.seam.model import Seam
from oneseam.tape.verdict import Verdict
from oneseam.workflows.default_target import default_target
from oneseam.workflows.seams import seams, tape_of
from oneseam.workflows.verify import verify_tape

SHOWN_SEAMS = 3


@dataclass(frozen=True)
class Brief:
    target: Target
    #: The function's lines, by number.
    source: dict[int, str]
    seams: tuple[Seam, ...]
    rules: list[str]
    #: How the code stands against its tape now, or None if it has no tape.
    verification: Verdict | None
    check: str


def brief(project: Project, target: str | None = None) -> Brief:
    function = default_target(project, target)
    source = project.read(function.path)
    lines = decode_source(source).split("\n")
    shown = {
        number: lines[number - 1]
        for node in definitions(parse_source(source, function.path), function.qualname)
        for number in range(first_line(node), (node.end_lineno or node.lineno) + 1)
    }
    tape = tape_of(project, function)
    rules = [
        "Change only this function. Keep its signature and its decorators.",
        "Add at most one helper, in the same file, with a name that is not in use.",
        "Keep the behaviour exactly: values, types, order, rounding, None versus empty, exceptions, output.",
        "Move code unchanged. A rewritten line passes only if taped calls run it, each condition both ways.",
        f"Add or delete at most {project.settings.max_changed_lines} lines, besides those that only move.",
        "Never edit a tape, a case, the smoke or the settings. On a drift, revert the code.",
    ]
    verdict = verify_tape(project, tape) if tape else None
    return Brief(
        function, shown, seams(project, function).seams[:SHOWN_SEAMS], rules, verdict, "oneseam gate"
    )
