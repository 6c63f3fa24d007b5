"""Numbers, lines and snippets of code, as every format spells them."""

from collections.abc import Iterable

BRIEF_LENGTH = 72


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(*places: tuple[int, int]) -> str:
    numbers = ranges(line for first, last in places for line in range(first, last + 1))
    return f"line {numbers}" if numbers.isdigit() else f"lines {numbers}"


def ranges(lines: Iterable[int]) -> str:
    """`3–5, 9` for 3, 4, 5 and 9."""
    runs: list[list[int]] = []
    for line in sorted(set(lines)):
        if runs and runs[-1][1] == line - 1:
            runs[-1][1] = line
        else:
            runs.append([line, line])
    return ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in runs)


def brief(code: str) -> str:
    line = code.partition("\n")[0]
    return line if line == code and len(line) <= BRIEF_LENGTH else line[: BRIEF_LENGTH - 1] + "…"
