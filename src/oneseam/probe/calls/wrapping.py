"""Instruments the target inside its own body: no new local, no new frame, and the same function object.

def f(a):                         def f(a):
    return g(a)          ->           with hooks.enter(("a",), a):
                                          return hooks.returned(g(a))
"""

from __future__ import annotations

import ast

from ..marks import FUNCTIONS, first_code, place
from .current import HOOKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_SCOPES = (*FUNCTIONS, ast.ClassDef, ast.Lambda)
_YIELDS = (ast.Yield, ast.YieldFrom)


def wrap_target(function: Any) -> None:
    yields = any(isinstance(node, _YIELDS) for statement in function.body for node in _own(statement))
    is_async = isinstance(function, ast.AsyncFunctionDef)
    suspends = yields or is_async
    # An asynchronous generator may not return a value, not even None.
    rewriter = _Rewriter(None if yields and is_async else "finished" if suspends else "returned")
    start = first_code(function.body)
    last = function.body[-1]
    body = [rewriter.visit(node) for node in [*function.body[start:], place(ast.Return(None), last)]]
    names = _parameters(function.args)
    values = [ast.Name(name, ast.Load()) for name in names]
    call = _hook(
        "start" if suspends else "enter", ast.Tuple([*map(ast.Constant, names)], ast.Load()), *values
    )
    function.body[start:] = [place(ast.With([ast.withitem(call)], body), body[0])]


class _Rewriter(ast.NodeTransformer):
    def __init__(self, on_return: str | None) -> None:
        self._on_return = on_return

    def visit(self, node: Any) -> Any:
        if isinstance(node, _SCOPES):
            return node
        pauses = isinstance(node, ast.stmt) and any(isinstance(part, ast.Yield) for part in _header(node))
        self.generic_visit(node)
        if isinstance(node, ast.Return) and self._on_return:
            node.value = place(_hook(self._on_return, node.value or ast.Constant(None)), node)
        elif isinstance(node, ast.YieldFrom):
            node.value = place(_hook("delegating", node.value), node)
        elif isinstance(node, ast.Yield):
            node.value = place(_hook("yielding", node.value or ast.Constant(None)), node)
            return place(_hook("resumed", node), node)
        if not pauses:
            return node
        # An exception thrown in at the yield resumes the call too, before any handler of its own runs.
        handler = ast.ExceptHandler(None, None, [ast.Expr(_hook("resumed", ast.Constant(None))), ast.Raise()])
        return place(ast.Try([node], [handler], [], []), node)


def _hook(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load()), list(arguments), [])


def _parameters(arguments: ast.arguments) -> list[str]:
    every = [
        *arguments.posonlyargs,
        *arguments.args,
        arguments.vararg,
        *arguments.kwonlyargs,
        arguments.kwarg,
    ]
    return [parameter.arg for parameter in every if parameter]


def _own(node: ast.AST, skipped: tuple[type, ...] = _SCOPES) -> Iterator[ast.AST]:
    """The node and those inside it, but for other scopes."""
    pending = [node]
    while pending:
        if not isinstance(node := pending.pop(), skipped):
            yield node
            pending += ast.iter_child_nodes(node)


def _header(statement: ast.stmt) -> Iterator[ast.AST]:
    """A statement's own expressions, without the statements inside it."""
    for child in ast.iter_child_nodes(statement):
        yield from _own(child, (*_SCOPES, ast.stmt))
