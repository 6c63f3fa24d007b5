"""Blocks as plain text."""

import textwrap
from collections.abc import Iterable

from oneseam.report.blocks import (
    Block,
    Bullets,
    Cell,
    Command,
    Diff,
    Heading,
    Paragraph,
    Phrase,
    Table,
    pieces,
)

WIDTH = 100
INDENT = "  "
_RULES = {1: "=", 2: "-"}


def as_text(blocks: Iterable[Block]) -> str:
    text = ""
    for block in blocks:
        # A small heading sits right on top of what it names.
        text += _block(block) + ("\n" if isinstance(block, Heading) and block.level not in _RULES else "\n\n")
    return text.rstrip("\n") + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            title = _plain(text)
            return f"{title}\n{_RULES[level] * len(title)}" if level in _RULES else title
        case Paragraph(text):
            return _wrapped(text, INDENT)
        case Bullets(items):
            return "\n".join(_wrapped(item, f"{INDENT}- ") for item in items)
        case Table():
            return _table(block)
        case Command(text):
            return f"{INDENT * 2}{text}"
        case Diff(text):
            return textwrap.indent(text, INDENT * 2)


def _plain(phrase: Cell) -> str:
    return "".join(pieces(phrase))


def _wrapped(phrase: Phrase, lead: str) -> str:
    return textwrap.fill(
        _plain(phrase),
        WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _table(table: Table) -> str:
    rows = [table.header, *([_plain(cell) for cell in row] for row in table.rows)]
    columns = [
        [(cell.rjust if is_figure else cell.ljust)(max(map(len, cells))) for cell in cells]
        for is_figure, cells in zip(table.figures, zip(*rows, strict=True), strict=True)
    ]
    return "\n".join((INDENT + "  ".join(row)).rstrip() for row in zip(*columns, strict=True))
