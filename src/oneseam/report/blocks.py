"""The parts that a report's prose is made of, so that each sentence is written once for every format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


class Code(str):
    """A name or a snippet inside a sentence."""

    __slots__ = ()


#: Plain text throughout: only a renderer knows any markup.
Phrase = str | Sequence[str]


@dataclass(frozen=True)
class Heading:
    level: int
    text: Phrase


@dataclass(frozen=True)
class Paragraph:
    text: Phrase


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Phrase]


@dataclass(frozen=True)
class Figure:
    """A cell that lines up on the right."""

    text: str


Cell = Phrase | Figure


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def figures(self) -> list[bool]:
        """Which columns hold figures."""
        return [isinstance(cell, Figure) for cell in self.rows[0]]


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Diff:
    text: str


Block = Heading | Paragraph | Bullets | Table | Command | Diff
UNKNOWN = Figure("–")


def pieces(phrase: Cell) -> Sequence[str]:
    if isinstance(phrase, Figure):
        return [phrase.text]
    return [phrase] if isinstance(phrase, str) else phrase


def figure(number: int | None) -> Figure:
    return UNKNOWN if number is None else Figure(f"{number:,}")


def names(words: Iterable[str], separator: str = ", ") -> list[str]:
    listed = [piece for word in words for piece in (separator, Code(word))]
    return listed[1:] or ["none"]


def rest(items: Sequence[object], shown: int) -> list[Block]:
    """What to say after the first `shown` items."""
    return [Paragraph(f"And {len(items) - shown:,} more.")] if len(items) > shown else []


def bullets(items: Sequence[Phrase], limit: int) -> list[Block]:
    return [Bullets(items[:limit]), *rest(items, limit)]
