"""Adds marks to a syntax tree, so that running it tells which statements ran.

A marked line is the first line of a statement, a decorator, an `except` or a `case`: what coverage.py
calls a statement. Marks take the position of what they mark, so tracebacks and tracers see no new line.
"""

from __future__ import annotations

import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, TypeVar

    Node = TypeVar("Node", bound=ast.AST)

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# A JIT compiler reads the function's bytecode, and would choke on a mark.
JIT_DECORATORS = {"jit", "njit", "jitclass", "cfunc", "stencil", "guvectorize", "register_jitable"}


def place(new: Node, at: Any) -> Node:
    """Give a new node, and the new nodes inside it, the start of `at` as their position."""
    pending: list[Any] = [new]
    while pending:
        node = pending.pop()
        if not hasattr(node, "lineno"):
            if node._attributes:
                node.lineno = node.end_lineno = at.lineno
                node.col_offset = node.end_col_offset = at.col_offset
            pending += ast.iter_child_nodes(node)
    return new


def first_code(body: list[ast.stmt]) -> int:
    """The index after a docstring and any `__future__` imports, which must stay first."""
    head = body[0] if body else None
    index = int(isinstance(head, ast.Expr) and isinstance(getattr(head.value, "value", None), str))
    while index < len(body) and getattr(body[index], "module", None) == "__future__":
        index += 1
    return index


def definitions(tree: ast.Module) -> Iterator[tuple[str, Any]]:
    """Every function that may be instrumented, with its qualified name."""
    for name, node in _statements(tree):
        if isinstance(node, FUNCTIONS):
            yield name, node


def mark_statements(
    tree: ast.Module,
    statement: Callable[[int], ast.stmt],
    expression: Callable[[int], ast.expr],
    names: list[str],
    *,
    functions_only: bool = False,
) -> None:
    """`statement(line)` makes a mark; `expression(line)` makes one whose value is false.

    `names` are the builtins that the marks use.
    """
    scopes = [node for _, node in definitions(tree)] if functions_only else [tree]
    nodes = {id(node): node for scope in scopes for _, node in _statements(scope)}
    for node in nodes.values():
        for field in ("body", "orelse", "finalbody"):
            if body := getattr(node, field, None):
                is_scope = isinstance(node, (ast.Module, ast.ClassDef, *FUNCTIONS))
                body[:] = _marked(body, first_code(body) if is_scope else 0, statement)
        if isinstance(node, ast.ClassDef):
            # Or the names would be looked up in the class's namespace, which a metaclass may be watching.
            node.body.insert(first_code(node.body), place(ast.Global(names), node.body[-1]))
        elif isinstance(node, ast.ExceptHandler):
            if node.type:
                node.type = place(ast.BoolOp(ast.Or(), [expression(node.lineno), node.type]), node)
            else:
                node.body.insert(0, place(statement(node.lineno), node))
        elif hasattr(node, "cases"):
            node.cases = [
                each
                for case in node.cases
                for each in (never_matching(expression(case.pattern.lineno), case.pattern), case)
            ]


def never_matching(false_guard: ast.expr, at: ast.AST) -> Any:
    """A `case` that only evaluates its guard."""
    return place(ast.match_case(ast.MatchAs(None, None), false_guard, [ast.Pass()]), at)


def _marked(body: list[ast.stmt], start: int, statement: Callable[[int], ast.stmt]) -> list[ast.stmt]:
    marked = body[:start]
    marked += [place(statement(node.lineno), node) for node in body[:start] if hasattr(node, "module")]
    for node in body[start:]:
        for part in [*getattr(node, "decorator_list", ()), node]:
            marked.append(place(statement(part.lineno), part))
        marked.append(node)
    return marked


def _statements(scope: Any) -> list[tuple[str, Any]]:
    """The scope and every statement, handler and case in it, each with its innermost definition's name."""
    found, pending = [], [("", scope)]
    compiled = {_jit_argument(node) for node in scope.body}
    while pending:
        name, node = pending.pop()
        if isinstance(node, (ast.ClassDef, *FUNCTIONS)):
            if node.name in compiled or any(map(_is_jit, node.decorator_list)):
                continue
            name = f"{name}.{node.name}" if name else node.name
        found.append((name, node))
        for field in ("finalbody", "orelse", "handlers", "cases", "body"):
            pending += [(name, child) for child in reversed(getattr(node, field, ()))]
    return found


def _is_jit(node: ast.expr) -> bool:
    while isinstance(node, ast.Call):
        node = node.func
    name = getattr(node, "attr", None) or getattr(node, "id", None)
    # numpy has a `vectorize` too, which compiles nothing.
    owner = getattr(getattr(node, "value", None), "id", None)
    return name in JIT_DECORATORS or (name == "vectorize" and owner not in ("np", "numpy"))


def _jit_argument(node: ast.stmt) -> str | None:
    """The `f` of `fast = njit(f)`."""
    call = getattr(node, "value", None)
    return (
        getattr(call.args[0], "id", None)
        if isinstance(call, ast.Call) and call.args and _is_jit(call)
        else None
    )
