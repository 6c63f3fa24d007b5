"""A call must be able to stand in an expression's place."""

import ast
import re
from collections.abc import Iterator

from oneseam.seam.block import Block
from oneseam.seam.model import Refusal
from oneseam.seam.model import RefusalCode as Code
from oneseam.seam.syntax import last_name

_ECHO = re.compile(r"[\s)]*=")
_PREDICATES = {
    *("all", "any", "bool", "callable", "hasattr", "isinstance", "issubclass", "len"),
    *("startswith", "endswith", "isdigit", "isalpha", "isalnum", "isspace", "islower", "isupper"),
}


def is_not_a_value(block: Block) -> Iterator[Refusal]:
    node = block.expression
    if node is None:
        return
    parent = block.subject.parents[node]
    sliced = isinstance(node, ast.Tuple) and any(isinstance(part, ast.Slice) for part in node.elts)
    unevaluated = any(
        isinstance(above, ast.pattern)
        or below in (getattr(above, "annotation", None), getattr(above, "returns", None))
        or type(above).__name__ in ("TypeAlias", "TypeVar")
        for above, below in block.subject.ancestry(node)
    )
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        yield Refusal(Code.NOT_A_VALUE, node.lineno, "it is assigned to or deleted here, not read")
    elif isinstance(node, ast.Starred | ast.Slice | ast.FormattedValue) or sliced or unevaluated:
        yield Refusal(Code.NOT_A_VALUE, node.lineno, "a call cannot stand in its place")
    elif (
        isinstance(parent, ast.JoinedStr)
        or node is getattr(parent, "format_spec", None)
        or _is_echoed(block, node)
    ):
        yield Refusal(Code.NOT_A_VALUE, node.lineno, "it is part of an f-string's text")


def _is_echoed(block: Block, node: ast.expr) -> bool:
    """`f"{a + b = }"` prints its own source."""
    source = block.subject.source
    fields = (above for above, _ in block.subject.ancestry(node) if isinstance(above, ast.FormattedValue))
    return any(_ECHO.match(source.text, source.extent(field.value)[1]) for field in fields)


def _tests_a_part(node: ast.expr) -> bool:
    """Whether its result may be an object whose truth it has already asked for."""
    match node:
        case ast.BoolOp():
            return not all(map(_is_plain_truth, node.values[:-1])) or _tests_a_part(node.values[-1])
        case ast.IfExp():
            return _tests_a_part(node.body) or _tests_a_part(node.orelse)
    return False


def _is_plain_truth(node: ast.expr) -> bool:
    match node:
        case ast.BoolOp():
            return all(map(_is_plain_truth, node.values))
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Constant():
            return True
    return isinstance(node, ast.Call) and last_name(node) in _PREDICATES


def _is_condition(block: Block) -> bool:
    """Whether the code around an expression asks for its truth."""
    for parent, child in block.subject.ancestry(block.nodes[0]):
        if child in (getattr(parent, "test", None), getattr(parent, "guard", None)):
            return True
        if isinstance(parent, ast.BoolOp) and child is not parent.values[-1]:
            return True
        if not isinstance(parent, ast.IfExp | ast.BoolOp):
            negated = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not)
            return negated or child in getattr(parent, "ifs", ())
    return False


def tests_truth_twice(block: Block) -> Iterator[Refusal]:
    if block.expression and _tests_a_part(block.expression) and _is_condition(block):
        reason = "an operand's `__bool__` would run in the helper, and again on its result"
        yield Refusal(Code.TRUTH_TESTED_TWICE, block.lines[0], reason)
