"""Blocks as Markdown, for a ticket or a pull request."""

from collections.abc import Iterable

from oneseam.report import markdown_text
from oneseam.report.blocks import (
    Block,
    Bullets,
    Cell,
    Code,
    Command,
    Diff,
    Heading,
    Paragraph,
    Table,
    pieces,
)


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_inline(text)}"
        case Paragraph(text):
            return _inline(text)
        case Bullets(items):
            return "\n".join(f"- {_inline(item)}" for item in items)
        case Table(header, rows):
            return markdown_text.table(
                header, ([_inline(cell) for cell in row] for row in rows), block.figures
            )
        case Command(text):
            return markdown_text.fenced(text, "sh")
        case Diff(text):
            return f"<details><summary>Diff</summary>\n\n{markdown_text.fenced(text, 'diff')}\n\n</details>"


def _inline(phrase: Cell) -> str:
    return "".join(
        markdown_text.code(piece) if isinstance(piece, Code) else markdown_text.text(piece)
        for piece in pieces(phrase)
    )
