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
_CHANGES = {"+": "added", "-": "removed"}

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


def diff_lines(diff: str, *, removals_only: bool) -> list[tuple[str, Runs]]:
    """Each line after its style. The hunks that remove something show what becomes of the function."""
    _, *hunks = re.split("\n(?=@@)", diff.removesuffix("\n"))
    if removals_only:
        hunks = [hunk for hunk in hunks if "\n-" in hunk] or hunks
    found = []
    for hunk in hunks:
        header, *lines = hunk.split("\n")
        found.append(("hunk", [("", header)]))
        # Line by line, since a hunk may start inside a string.
        found += [
            (_CHANGES.get(line[0], ""), [("sign", line[0]), *_highlighted([line[1:]])[0]]) for line in lines
        ]
    return found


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
