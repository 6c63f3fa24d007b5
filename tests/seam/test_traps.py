"""The codemod with no tape to save it: each selection is extracted exactly, or refused for its reason."""

import ast
import contextlib
import io
import re
import sys
import tomllib
import types
import typing
from pathlib import Path
from typing import NamedTuple

import pytest

from oneseam.project.target import functions_in
from oneseam.seam.extract import extract
from oneseam.seam.model import Edit, Refusal, Selection

DATA = Path(__file__).parents[1] / "data" / "seam"


class Trap(NamedTuple):
    name: str
    expect: str
    source: str
    function: str
    selection: Selection
    probes: list[str]


def read_traps():
    for text in re.split(r"(?m)^== ", (DATA / "traps.txt").read_text(encoding="utf-8"))[1:]:
        header, *lines = text.split("\n")
        code = [line for line in lines if not line.startswith(">>>")]
        marked = [number for number, line in enumerate(code, 1) if "#!" in line]
        expr = code[marked[0] - 1].partition("#!")[2].strip() or None
        source = re.sub(r" *#!.*", "", "\n".join(code))
        holding = [
            name
            for name, node in functions_in(ast.parse(source))
            if node.lineno < marked[0] + bool(expr) and marked[-1] <= node.end_lineno
        ]
        probes = [line[4:] for line in lines if line.startswith(">>>")]
        yield Trap(*header.split(": "), source, holding[-1], Selection((marked[0], marked[-1]), expr), probes)


def read_selections():
    cases = tomllib.loads((DATA / "selections.toml").read_text(encoding="utf-8"))["case"]
    return [case for case in cases if tuple(map(int, case.get("python", "3").split("."))) <= sys.version_info]


TRAPS, SELECTIONS = list(read_traps()), read_selections()


def probed(source, probes):
    names = {"__name__": "subject"}
    exec(source, names)
    outcomes = []
    for probe in probes:
        try:
            outcomes.append(repr(eval(probe, names)))
        except (NameError, AttributeError, ExceptionGroup) as error:
            outcomes.append(type(error).__name__)
    return outcomes


def driven(source, driver, monkeypatch):
    typing.clear_overloads()
    module = types.ModuleType("subject")
    monkeypatch.setitem(sys.modules, "subject", module)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(source, vars(module))
        exec(driver, {})
    return output.getvalue()


def test_the_case_files_are_not_empty():
    assert len(TRAPS) > 100 and len(SELECTIONS) > 100


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap.name)
def test_trap(trap):
    outcome = extract(trap.source.encode(), trap.function, trap.selection, "_helper")
    assert ("extract" if isinstance(outcome, Edit) else outcome.code) == trap.expect, outcome
    if isinstance(outcome, Edit):
        assert trap.probes
        assert probed(outcome.source, trap.probes) == probed(trap.source, trap.probes), (
            outcome.source.decode()
        )


@pytest.mark.parametrize("case", SELECTIONS, ids=lambda case: case["name"])
def test_selection(case, monkeypatch):
    source = case["source"].encode()
    outcome = extract(source, case["function"], Selection(tuple(case["lines"]), case.get("expr")), "_helper")
    if isinstance(outcome, Refusal):
        assert case["expect"] == "either", outcome
        outcome = outcome.nearby and extract(source, case["function"], outcome.nearby, "_nearby")
    if outcome:
        assert isinstance(outcome, Edit), outcome
        assert driven(outcome.source, case["driver"], monkeypatch) == driven(
            source, case["driver"], monkeypatch
        )
