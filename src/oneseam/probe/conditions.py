"""Finds the conditions in a syntax tree, and wraps them so that running it tells which way each went.

A condition is a value whose truth decides what runs next: each operand of a test, each operand but the
last of an `and` or `or` that is used for its value, and each `case` that can fail. Code that a line can
pass over with no condition (a lambda's body, a comprehension's element) is *deferred*: it gets a condition
in front of it that is always false, and so tells that it ran.
"""

from __future__ import annotations

import ast

from .marks import definitions, first_code, never_matching, place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Site = tuple[int, int, int, int]


def site_of(node: Any) -> Site:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def conditions_in(scope: ast.AST) -> list[Any]:
    """The expressions, and the patterns of cases, that are conditions."""
    tested = _tested(scope)
    found = [node for node in tested.values() if not _is_connective(node)]
    for node in ast.walk(scope):
        if isinstance(node, ast.BoolOp) and id(node) not in tested:
            found += node.values[:-1]
        found += [case.pattern for case in getattr(node, "cases", ()) if _can_fail(case)]
    return [node for node in found if not isinstance(node, ast.Constant)]


def deferred_in(scope: ast.AST) -> list[Any]:
    found: list[Any] = []
    lines: set[int] = set()
    for node in ast.walk(scope):
        if isinstance(node, ast.Lambda):
            found.append(node.body)
        elif isinstance(node, ast.Compare):
            found += node.comparators[1:]
        elif hasattr(node, "generators"):
            found.append(getattr(node, "elt", None) or getattr(node, "key", None))
        elif isinstance(node, (ast.stmt, ast.ExceptHandler)):
            # The second statement on a line, as in `if done: return`.
            if node.lineno in lines:
                found.append(node)
            lines.add(node.lineno)
        lines.update(case.pattern.lineno for case in getattr(node, "cases", ()))
    return [node.value if isinstance(node, ast.Starred) else node for node in found]


def mark_conditions(tree: ast.Module, name: str) -> None:
    """Wrap the conditions inside functions in the builtin `name`, a class from `condition_class`.

    Call this before any other marking, whose own conditions would be wrapped too.
    """
    done: set[int] = set()
    for _, function in definitions(tree):
        if id(function) not in done:
            done.update(map(id, ast.walk(function)))
            start = first_code(function.body)
            code = _Wrapper(function, name).visit(ast.Module(function.body[start:], []))
            function.body[start:] = code.body


def condition_class(record: Callable[[Site, bool], None]) -> type:
    class Condition:
        """Holds a value, and notes its truth when Python asks: once, as it would have asked the value."""

        __slots__ = ("site", "value")

        def __init__(self, value: object, site: Site | None = None) -> None:
            self.value, self.site = value, site

        def __bool__(self) -> bool:
            truth = bool(self.value)
            if self.site:
                record(self.site, truth)
            return truth

    return Condition


class _Wrapper(ast.NodeTransformer):
    def __init__(self, function: ast.AST, name: str) -> None:
        self._name = name
        self._tested = _tested(function)
        self._conditions = {id(node) for node in conditions_in(function)}
        self._deferred = {id(node) for node in deferred_in(function)}

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        if hasattr(node, "cases"):
            node.cases = [each for case in node.cases for each in self._case(case)]
        new = node
        if isinstance(node, ast.BoolOp) and id(node) not in self._tested:
            # Every operand is in a wrapper, so the one that wins can be taken out again.
            node.values = [
                v if getattr(v, "is_wrapper", False) else self._wrap(v, v, None) for v in node.values
            ]
            new = place(ast.Attribute(node, "value", ast.Load()), node)
        if id(node) in self._conditions and isinstance(node, ast.expr):
            new = self._wrap(new, node, site_of(node))
        if id(node) in self._deferred:
            ran = self._wrap(ast.Constant(False), node, site_of(node))
            if isinstance(node, ast.stmt):
                return [place(ast.If(ran, [ast.Pass()], []), node), node]
            new = place(ast.BoolOp(ast.Or(), [ran, new]), node)
        return new

    def _wrap(self, value: ast.expr, at: ast.AST, site: Any) -> ast.expr:
        call: Any = place(ast.Call(ast.Name(self._name, ast.Load()), [value, ast.Constant(site)], []), at)
        call.is_wrapper = True
        return call  # type: ignore[no-any-return]

    def _case(self, case: Any) -> Iterator[Any]:
        yield case
        if id(case.pattern) in self._conditions:
            yes, no = (
                self._wrap(ast.Constant(way), case.pattern, site_of(case.pattern)) for way in (True, False)
            )
            case.body.insert(0, place(ast.If(yes, [ast.Pass()], []), case.body[0]))
            yield never_matching(no, case.pattern)


def _is_connective(node: ast.AST) -> bool:
    return isinstance(node, ast.BoolOp) or (isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not))


def _can_fail(case: Any) -> bool:
    pattern = case.pattern
    while inner := getattr(pattern, "pattern", None) or (
        isinstance(pattern, ast.MatchOr) and pattern.patterns[-1]
    ):
        pattern = inner
    return not isinstance(pattern, ast.MatchAs)


def _tested(scope: ast.AST) -> dict[int, Any]:
    """The expressions of which only the truth is used, by id."""
    pending: list[Any] = []
    for node in ast.walk(scope):
        pending += getattr(node, "ifs", ())
        pending += filter(None, [getattr(node, "test", None), getattr(node, "guard", None)])
    tested = {}
    while pending:
        node = pending.pop()
        tested[id(node)] = node
        if _is_connective(node):
            pending += node.values if isinstance(node, ast.BoolOp) else [node.operand]
    return tested
