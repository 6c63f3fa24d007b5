"""Source and diffs, line by line, as the page shows them."""

import math
import re
from dataclasses import dataclass

from pygments.lexers.python import PythonLexer
from pygments.token import Token

from oneseam.report.model import Candidate

HEAT_LEVELS = 4
_STYLES = {
    Token.Comment: "comment",
    Token.String.Doc: "comment",
    Token.String: "string",
    Token.Number: "number",
    Token.Keyword.Constant: "number",
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Name.Function: "defined",
    Token.Name.Decorator: "defined",
    Token.Name.Builtin: "builtin",
}
_CHANGES = {"+": "added", "-": "removed", "@": "hunk"}

#: Runs of text, each after its style.
Runs = list[tuple[str, str]]


@dataclass(frozen=True)
class Line:
    number: int
    runs: Runs
    #: How many tests ran it. None where no statement starts.
    tests: int | None
    #: From 0, for none, to HEAT_LEVELS.
    heat: int
    unreached: bool
    #: The numbers of the seams that it is in.
    seams: list[int]


def listing_lines(candidate: Candidate) -> list[Line]:
    listing = candidate.listing
    hottest = max(listing.tests.values(), default=0)
    unreached = [part.lines for part in candidate.unreached or ()]
    return [
        Line(
            number,
            runs,
            listing.tests.get(number),
            _heat(listing.tests.get(number, 0), hottest),
            _within(number, unreached),
            [n for n, seam in enumerate(candidate.seams, 1) if _within(number, seam.places)],
        )
        for number, runs in enumerate(_highlighted(listing.lines), listing.first_line)
    ]


def diff_lines(diff: str) -> list[tuple[str, str]]:
    """Each line of the hunks, after its style. The file's name is already in the heading."""
    hunks = diff[diff.index("\n@@") + 1 :].rstrip("\r\n")
    return [(_CHANGES.get(line[:1], ""), line) for line in re.split("\r?\n", hunks)]


def _within(number: int, spans: list[tuple[int, int]]) -> bool:
    return any(first <= number <= last for first, last in spans)


def _heat(tests: int, hottest: int) -> int:
    return math.ceil(HEAT_LEVELS * math.log1p(tests) / math.log1p(hottest)) if tests else 0


def _highlighted(lines: list[str]) -> list[Runs]:
    found: list[Runs] = [[]]
    for _, token, text in PythonLexer().get_tokens_unprocessed("\n".join(lines) + "\n"):
        style = next((name for kind, name in _STYLES.items() if kind in token.split()), "")
        first, *others = text.split("\n")
        found[-1].append((style, first))
        found += [[(style, part)] for part in others]
    return [[run for run in runs if run[1]] for runs in found[: len(lines)]]
