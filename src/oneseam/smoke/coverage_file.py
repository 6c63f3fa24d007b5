"""The probe's marks as a standard coverage.py data file."""

import contextlib
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path


def write_coverage(
    destination: Path, files: Mapping[str, str], tests: Iterable[tuple[str, list[str]]]
) -> None:
    """`files` maps project paths to real ones. Each test has marks spelt "line path"."""
    from coverage import CoverageData

    lines = _lines_by_test(files, tests)
    destination.unlink(missing_ok=True)
    # coverage.py makes the tables. Its API would then take a transaction for each test, which costs
    # more than the marks did, so the rows go straight into its documented schema.
    CoverageData(str(destination)).add_lines({})
    paths = {path: number for number, path in enumerate({p for bits in lines.values() for p in bits}, 1)}
    with contextlib.closing(sqlite3.connect(destination)) as database, database:
        database.execute("pragma synchronous = off")
        database.executemany("insert into file values (?, ?)", [(n, path) for path, n in paths.items()])
        database.executemany("replace into context values (?, ?)", enumerate(_context_names(lines), 1))
        database.executemany(
            "insert into line_bits values (?, ?, ?)",
            (
                (paths[path], context, bits.to_bytes((bits.bit_length() + 7) // 8, "little"))
                for context, by_path in enumerate(lines.values(), 1)
                for path, bits in by_path.items()
            ),
        )


def _lines_by_test(
    files: Mapping[str, str], tests: Iterable[tuple[str, list[str]]]
) -> dict[str, dict[str, int]]:
    """For each test and real file, a number with a bit set for each line: coverage.py's "numbits"."""
    lines: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    places: dict[str, tuple[str, int]] = {}
    for test, marks in tests:
        bits = lines[test]
        for mark in marks:
            if mark not in places:
                number, _, path = mark.partition(" ")
                places[mark] = files[path], 1 << int(number)
            path, bit = places[mark]
            bits[path] |= bit
    return lines


def _context_names(tests: Iterable[str]) -> Iterator[str]:
    """A parametrized test's cases are numbered, since their ids may hold a secret."""
    cases: Counter[str] = Counter()
    for test in tests:
        stem, bracket, _ = test.encode(errors="backslashreplace").decode().partition("[")
        cases[stem] += bool(bracket)
        yield f"{stem}[{cases[stem]}]" if bracket else stem
