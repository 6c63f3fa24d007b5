"""Cognitive complexity: one for each break in the flow, and one more for each level that it is nested."""

import ast
from collections.abc import Iterable

from oneseam.project.target import Function
from oneseam.seam.syntax import Comprehension, Loop, children

_BREAKS = Loop | ast.If | ast.IfExp | ast.ExceptHandler | ast.Match | Comprehension
_DEEPENING = _BREAKS | Function | ast.Lambda


def complexity(function: Function) -> int:
    return cost(function.body)[0]


def is_elif(node: ast.AST, parent: ast.AST) -> bool:
    return (
        isinstance(node, ast.If)
        and isinstance(parent, ast.If)
        and parent.orelse == [node]
        and node.col_offset == parent.col_offset
    )


def depth_added(parent: ast.AST, child: ast.AST) -> int:
    """Whether the child is one level deeper than its parent. A statement's own header is not."""
    in_header = isinstance(parent, ast.stmt | ast.ExceptHandler) and not isinstance(
        child, ast.stmt | ast.match_case
    )
    return int(isinstance(parent, _DEEPENING) and not in_header and not is_elif(child, parent))


def cost(nodes: Iterable[ast.AST]) -> tuple[int, int]:
    """The complexity of these nodes when not nested, and what each level of nesting would add to it."""
    total = per_level = 0
    pending: list[tuple[ast.AST, int, bool]] = [(node, 0, False) for node in nodes]
    while pending:
        node, depth, chained = pending.pop()
        if isinstance(node, _BREAKS) and not chained:
            total += 1 + depth
            per_level += 1
        if isinstance(node, ast.If):
            total += bool(node.orelse)
        elif isinstance(node, ast.BoolOp):
            total += 1
        elif isinstance(node, ast.comprehension):
            total += len(node.ifs)
        if isinstance(node, _DEEPENING):
            pending += [
                (child, depth + depth_added(node, child), is_elif(child, node)) for child in children(node)
            ]
        else:
            pending += [(child, depth, False) for child in children(node)]
    return total, per_level
