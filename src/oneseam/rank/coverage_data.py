"""Line heat from a coverage.py data file, ours or the user's."""

import functools
import os
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from oneseam.graph.outline import Outline, Outlines, body_lines
from oneseam.project.errors import BadInput
from oneseam.project.files import is_test
from oneseam.project.root import Project
from oneseam.rank.heat import Heat, HeatSummary, Stale
from oneseam.rank.paths import changed_since, match_paths

if TYPE_CHECKING:
    from coverage import CoverageData

_NO_CONTEXTS = (
    "The data has no test contexts, so hits say only whether a function ran. "
    "For more, measure with `pytest --cov --cov-context=test`, or `dynamic_context = test_function`."
)
_HOW_TO_MAKE = "give the data file that `coverage run` or `pytest --cov` writes, usually .coverage"
#: For each line of a file, the tests that ran it. The empty name stands for no test.
Contexts = Mapping[int, set[str]]


def smoke_heat(project: Project, hits: Mapping[str, int], file: Path, *, reused: bool) -> Heat:
    """The lines in the file that the smoke's run left are read as they are asked for."""
    data = functools.cache(lambda: _open(file))

    @functools.cache
    def lines_run(path: str) -> frozenset[int]:
        return frozenset(data().lines(os.path.realpath(project.root / path)) or ())

    def tests_by_line(path: str) -> dict[int, int]:
        return _counted(data().contexts_by_lineno(os.path.realpath(project.root / path)))

    return Heat(HeatSummary("smoke", "calls", reused=reused), hits, lines_run, tests_by_line)


def _counted(contexts: Mapping[int, Collection[str]]) -> dict[int, int]:
    return {line: _number_of(tests) for line, tests in contexts.items()}


def _number_of(tests: Collection[str]) -> int:
    return max(len(set(tests) - {""}), 1)


def coverage_heat(project: Project, outlines: Outlines, files: Collection[str], file: Path) -> Heat:
    """A function's hits are the tests that reached it."""
    contexts = _read_contexts(project, files, file)
    tests: dict[str, set[str]] = {}
    misfits = []
    for path in list(contexts):
        try:
            outline = outlines.of(path)
        except BadInput:  # the ranking says what is wrong with it, should it matter
            continue
        if line := _first_misfit(outline, contexts[path]):
            misfits.append(
                Stale(path, f"{file.name} says that line {line} ran, and no code is there", used=False)
            )
            del contexts[path]
        else:
            tests |= _tests_by_function(path, outline, contexts[path])
    every_test = set().union(*tests.values()) - {""}
    counts_tests = len(every_test) > 1 or any("test" in name.lower() for name in every_test)
    summary = HeatSummary(
        "coverage",
        "tests" if counts_tests else "ran",
        stale=misfits + changed_since(project.root, file, contexts),
        notes=[] if counts_tests else [_NO_CONTEXTS],
    )
    hits = {target: _number_of(names) for target, names in tests.items() if names}
    return Heat(
        summary,
        hits,
        lambda path: frozenset(contexts.get(path, ())),
        lambda path: _counted(contexts.get(path, {})),
    )


def _open(file: Path) -> "CoverageData":
    from coverage import CoverageData

    data = CoverageData(str(file))
    data.read()
    return data


def _read_contexts(project: Project, files: Collection[str], file: Path) -> dict[str, dict[int, set[str]]]:
    from coverage import CoverageException

    contexts: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    try:
        _require_data_file(file)
        data = _open(file)
        for name, path in match_paths(project.root, files, sorted(data.measured_files())).items():
            for line, labels in data.contexts_by_lineno(name).items():
                contexts[path][line].update(map(_test_of, labels))
    except (CoverageException, sqlite3.Error) as error:
        raise BadInput(f"{file.name} is not usable coverage.py data: {error}", hint=_HOW_TO_MAKE) from None
    if all(map(is_test, contexts)):
        raise BadInput(
            f"{file.name} has no line of this project's code",
            hint="check that it was measured on this project; if it is one of several, combine them",
        )
    return dict(contexts)


def _require_data_file(file: Path) -> None:
    """coverage.py would write its tables into any database, or empty file, that lacks them."""
    connection = sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)
    try:
        connection.execute("select version from coverage_schema")
    finally:
        connection.close()


@functools.cache
def _test_of(context: str) -> str:
    """pytest-cov gives a test's setup, run and teardown a context each."""
    test, bar, phase = context.rpartition("|")
    return test if bar and phase in ("setup", "run", "teardown") else context


def _first_misfit(outline: Outline, contexts: Contexts) -> int | None:
    """A line that ran and is now blank, a comment or past the end. Python counts line 1 of any module."""
    lines = outline.source.splitlines()
    for number in sorted(contexts):
        if number > 1 and (number > len(lines) or lines[number - 1].lstrip()[:1] in (b"", b"#")):
            return number
    return None


def _tests_by_function(path: str, outline: Outline, contexts: Contexts) -> dict[str, set[str]]:
    # An inner function's lines are its own: it can be called long after the outer one has returned.
    functions = sorted(
        ((name, function) for name, alike in outline.functions.items() for function in alike),
        key=lambda entry: entry[1].lineno,
    )
    owners = {line: name for name, function in functions for line in body_lines(function)}
    tests: dict[str, set[str]] = defaultdict(set)
    for line in owners.keys() & contexts.keys():
        tests[f"{path}::{owners[line]}"] |= contexts[line]
    for name, function in functions:
        # A one-line function shares its line with its `def`, so only a test's visit shows a call.
        if not body_lines(function) and function.lineno not in owners:
            tests[f"{path}::{name}"] |= contexts.get(function.lineno, set()) - {""}
    return tests
