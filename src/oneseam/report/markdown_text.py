"""Putting the user's text into Markdown so that it stays text."""

import re
from collections.abc import Iterable, Sequence

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$!@]")


def text(value: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", str(value)))


def code(value: object) -> str:
    line = " ".join(str(value).splitlines())
    ticks = "`" * (_longest_ticks(line) + 1)
    padding = " " if "`" in line else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def fenced(block: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_ticks(block) + 1)
    return f"{fence}{language}\n{block.rstrip()}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], to_the_right: Sequence[bool] = ()) -> str:
    """The cells are Markdown already. A bar would end a cell even inside a code span."""
    rules = ["--:" if right else "---" for right in to_the_right or [False] * len(header)]
    lines = [header, rules, *rows]
    return "\n".join(
        "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in line) + " |" for line in lines
    )


def _longest_ticks(value: str) -> int:
    return max(map(len, re.findall("`+", value)), default=0)
