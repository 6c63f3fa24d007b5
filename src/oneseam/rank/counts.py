"""Call counts as people export them from logs: a CSV table, or JSON."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from oneseam.project.errors import BadInput

FORMS = (
    "give cProfile data, a CSV with the columns `function` and `calls`, "
    'or JSON such as {"shop/cart.py::total": 120}'
)
_HEADINGS = {
    "function": ("target", "function", "functionname", "func", "funcname", "qualname", "method", "name"),
    "calls": ("calls", "ncalls", "callcount", "totalcalls", "hits", "count", "invocations"),
    "place": ("file", "filename", "path", "pathname", "module"),
}
# A count is whole, so a comma before three digits groups them. A lone point there could mean either.
_WHOLE_NUMBER = re.compile(
    r"\+?(?:(\d+|[1-9]\d{0,2}(?:[,'’_\s]\d{3})+|[1-9]\d{0,2}(?:\.\d{3}){2,})(?:[.,](?:0{1,2}|0{4,}))?"
    r"|([1-9]\d{0,2}(?:\.\d{3})+),0+)"
)
_SCIENTIFIC = re.compile(r"\d(\.\d+)?[eE]\+?\d\d?")


class Count(NamedTuple):
    #: Empty where the name is dotted or bare.
    path: str
    name: str
    calls: int


def parse_counts(data: bytes, file_name: str) -> list[Count]:
    try:
        text = data.decode("utf-8-sig")
        rows = _json_rows(json.loads(text)) if text.lstrip()[:1] in ("{", "[") else _csv_rows(text)
        return [_count(where, row) for where, row in rows]
    except UnicodeDecodeError:
        raise BadInput(f"{file_name} is not UTF-8 text", hint=f"save it as UTF-8, or {FORMS}") from None
    except (ValueError, csv.Error, RecursionError) as error:
        raise BadInput(f"{file_name} cannot be read as call counts: {error}", hint=FORMS) from None


def _columns(headings: Sequence[str]) -> dict[str, int]:
    """Where each role's column is, if both a function and a count are there."""
    plain = [re.sub(r"[\W_]", "", heading.lower()) for heading in headings]
    columns = {
        role: plain.index(name)
        for role, names in _HEADINGS.items()
        for name in reversed(names)
        if name in plain
    }
    return columns if {"function", "calls"} <= columns.keys() else {}


def _json_rows(document: object) -> Iterator[tuple[str, dict[str, object]]]:
    if isinstance(document, dict):
        inner = [value for value in document.values() if isinstance(value, list | dict)]
        if len(inner) == 1:  # an envelope, such as {"version": 1, "functions": [...]}
            yield from _json_rows(inner[0])
            return
        for name, calls in document.items():
            yield repr(name), {"function": name, "calls": calls}
    elif isinstance(document, list):
        for number, entry in enumerate(document, 1):
            if not isinstance(entry, dict) or not (columns := _columns(list(entry))):
                raise ValueError(f"entry {number} does not have a function and a count")
            yield f"entry {number}", {role: list(entry.values())[index] for role, index in columns.items()}


def _csv_rows(text: str) -> Iterator[tuple[str, dict[str, object]]]:
    rows, columns = _table(text)
    for line, row in rows:
        if any(cell.strip() for cell in row[max(columns.values()) + 1 :]) and len(row) > len(rows[0][1]):
            raise ValueError(f"line {line} has more cells than the first")
        if not _columns(row):
            yield (
                f"line {line}",
                {role: row[index] if index < len(row) else "" for role, index in columns.items()},
            )


def _table(text: str) -> tuple[list[tuple[int, list[str]]], dict[str, int]]:
    """The numbered rows from the header on, and the columns. Two columns need no header."""
    tables = []
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        rows = [(reader.line_num, row) for row in reader if "".join(row).strip()[:1] not in ("", "#")]
        for start, (_, row) in enumerate(rows[:50]):
            if columns := _columns(row):
                return rows[start:], columns
        tables.append(rows)
    for rows in tables:
        if rows and len(first := rows[0][1]) == 2 and _whole_number(first[1]) is not None:
            return rows, {"function": 0, "calls": 1}
    raise ValueError("no row names a column of functions and a column of counts")


def _count(where: str, row: Mapping[str, object]) -> Count:
    if (calls := _whole_number(str(row["calls"]))) is None:
        raise ValueError(f"{where} has {row['calls']!r}, which is not a plain whole number of calls")
    place, _, name = str(row["function"]).strip().replace("::", ":").rpartition(":")
    place = place or str(row.get("place") or "").strip()
    name = name.replace("<locals>.", "").removesuffix("()")
    if place and not place.endswith(".py"):
        place, name = "", name if name.startswith(f"{place}.") else f"{place}.{name}"
    return Count(place, name, calls)


def _whole_number(text: str) -> int | None:
    text = text.strip()
    if _SCIENTIFIC.fullmatch(text) and float(text).is_integer():
        return int(float(text))
    found = _WHOLE_NUMBER.fullmatch(text)
    return int(re.sub(r"\D", "", found[1] or found[2])) if found else None
