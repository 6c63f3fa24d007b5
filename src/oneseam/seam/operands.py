"""Which parts of some code can be worked out beforehand, as arguments, with no change in order."""

import ast
from collections.abc import Iterator

from oneseam.seam.accesses import accesses
from oneseam.seam.source import Source
from oneseam.seam.syntax import Comprehension, Definition, walk


def evaluation_order(source: Source, node: ast.AST) -> Iterator[ast.AST]:
    """Each part as its evaluation ends, for as long as the order is certain."""
    parts: list[ast.expr | None]
    match node:
        case ast.Call():
            callee = [] if _is_fixed_callee(source, node.func) else [node.func]
            unpacks = any(keyword.arg is None for keyword in node.keywords)
            parts = [*callee, *node.args, *(keyword.value for keyword in node.keywords if not unpacks)]
        case ast.BinOp():
            parts = [node.left, node.right]
        case ast.Compare():
            parts = [node.left, node.comparators[0]]
        case ast.Subscript():
            parts = [node.value, node.slice]
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.JoinedStr(values=items):
            parts = [*items]
        case ast.BoolOp(values=[first, *_]) | ast.UnaryOp(operand=first) | ast.For(iter=first):
            parts = [first]
        case ast.If(test=first) | ast.IfExp(test=first):
            parts = [first]
        case (
            ast.Attribute() | ast.Starred() | ast.FormattedValue() | ast.Return() | ast.Expr() | ast.Assign()
        ):
            parts = [node.value]
        case _:
            parts = [node.generators[0].iter] if isinstance(node, Comprehension) else []
    for part in filter(None, parts):
        yield from evaluation_order(source, part)
    yield node


def _is_fixed_callee(source: Source, callee: ast.expr) -> bool:
    """A builtin, or something that the module defines or imports once, so it is the same at any time."""
    if isinstance(callee, ast.Attribute):
        root = callee.value
        bound = source.bindings.get(root.id, []) if isinstance(root, ast.Name) else []
        return len(bound) == 1 and isinstance(bound[0], ast.Import)
    if not isinstance(callee, ast.Name):
        return False
    bound = source.bindings.get(callee.id, [])
    return not bound or (len(bound) == 1 and isinstance(bound[0], Definition | ast.Import | ast.ImportFrom))


def is_self_contained(operand: ast.expr) -> bool:
    """It only yields a value: it binds nothing, pauses nothing and makes no closure."""
    unfit = ast.NamedExpr | ast.Await | ast.Yield | ast.YieldFrom | ast.Starred | ast.Slice
    if any(isinstance(node, unfit) or getattr(node, "is_async", False) for node in walk([operand])):
        return False
    return not any(access.deferred for access in accesses(operand))
