"""The parts of a function that no call reaches, and the conditions that lead to them."""

import ast
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from oneseam.project.target import Function
from oneseam.report.quoting import quoted
from oneseam.report.wording import brief
from oneseam.seam.source import Source
from oneseam.seam.syntax import Jump, Loop, Try, is_string, last_line, statements_in


@dataclass(frozen=True)
class Condition:
    line: int
    code: str
    #: What must be so of the code, such as "is true".
    needs: str


@dataclass(frozen=True)
class Unreached:
    lines: tuple[int, int]
    #: Outermost first. Calls already meet all of them but the last.
    conditions: tuple[Condition, ...]


Path = tuple[Condition, ...]


def statement_lines(function: Function) -> set[int]:
    return {each.lineno for each in statements_in(function.body, nested=True) if _is_code(each)}


def unreached_in(source: Source, function: Function, lines_run: Set[int]) -> list[Unreached]:
    found = []
    pending: list[tuple[Sequence[ast.stmt], Path]] = [(function.body, _call_of(function, lines_run))]
    while pending:
        suite, path = pending.pop()
        code = list(filter(_is_code, suite))
        ran = next((index for index, each in enumerate(code) if each.lineno not in lines_run), len(code))
        if ran < len(code):
            way_past = (_way_past(code[ran - 1]),) if ran else ()
            conditions = tuple(_fit_to_show(source, each) for each in (*path, *way_past))
            found.append(Unreached((code[ran].lineno, last_line(code[-1])), conditions))
        for statement in code[:ran]:
            pending += [(inner, (*path, *way_in)) for inner, way_in in _ways_in(statement, lines_run)]
    return sorted(found, key=lambda part: part.lines)


def _fit_to_show(source: Source, condition: Condition) -> Condition:
    code, needs = (brief(quoted(source, text)) for text in (condition.code, condition.needs))
    return Condition(condition.line, code, needs)


def _is_code(statement: ast.stmt) -> bool:
    return not is_string(statement) and not isinstance(statement, ast.Global | ast.Nonlocal)


def _ways_in(statement: ast.stmt, lines_run: Set[int]) -> Iterator[tuple[list[ast.stmt], Path]]:
    """Each block under a statement, with what must hold to enter it."""
    match statement:
        case ast.If(test=test):
            yield statement.body, _when(test, "is true")
            # Every earlier test of a long `elif` chain is false, which goes without saying.
            goes_on = statement.orelse and isinstance(statement.orelse[0], ast.If)
            implied = goes_on and statement.orelse[0].lineno in lines_run and len(statement.orelse) == 1
            yield statement.orelse, () if implied else _when(test, "is false")
        case ast.While(test=test):
            yield statement.body, _when(test, "is true")
            yield statement.orelse, _when(test, "turns false, with no break")
        case ast.For(iter=items) | ast.AsyncFor(iter=items):
            yield statement.body, _when(items, "is not empty")
            yield statement.orelse, _when(items, "runs out, with no break")
        case ast.Match(subject=subject):
            for case in statement.cases:
                guard = _when(case.guard, "is true") if case.guard else ()
                matches = f"matches {ast.unparse(case.pattern)}"
                yield case.body, (*_when(subject, matches), *guard)
        case ast.With() | ast.AsyncWith() | ast.ClassDef():
            yield statement.body, ()
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            yield statement.body, _call_of(statement, lines_run)
        case _ if isinstance(statement, Try):
            yield from _ways_into_try(statement)


def _call_of(function: Function, lines_run: Set[int]) -> Path:
    is_called = not lines_run.isdisjoint(statement_lines(function))
    return () if is_called else (Condition(function.lineno, function.name, "is called"),)


def _ways_into_try(statement: Try) -> Iterator[tuple[list[ast.stmt], Path]]:
    yield statement.body, ()
    for handler in statement.handlers:
        caught = ast.unparse(handler.type) if handler.type else "BaseException"
        yield handler.body, (Condition(handler.lineno, caught, "is raised"),)
    yield statement.orelse, (Condition(statement.lineno, "try", "raises nothing"),)
    yield statement.finalbody, ()


def _way_past(statement: ast.stmt) -> Condition:
    """Calls get to this statement, but none gets to the next."""
    if isinstance(statement, ast.If) and isinstance(statement.body[-1], Jump | ast.Raise):
        return _when(statement.test, "is false")[0]
    needs = "runs to its end" if isinstance(statement, Loop) else "neither returns nor raises"
    return _when(statement, needs)[0]


def _when(node: ast.expr | ast.stmt, needs: str) -> Path:
    return (Condition(node.lineno, ast.unparse(node), needs),)
