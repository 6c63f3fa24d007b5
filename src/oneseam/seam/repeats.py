"""Blocks that one helper can replace: alike but for variable names, constants and a leading operand."""

import ast
import itertools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oneseam.seam.block import Block
from oneseam.seam.model import RefusalCode, Refused
from oneseam.seam.operands import evaluation_order, is_self_contained
from oneseam.seam.syntax import children, is_constant, is_string, same

MAX_OPERANDS = 2


class Shape(NamedTuple):
    #: Equal for blocks that differ only in what is listed below.
    key: Hashable
    variables: list[str]
    operands: list[ast.expr]
    #: How many operations they have in common.
    weight: int


@dataclass(frozen=True)
class Likeness:
    """The helper is made from the first block. The others are described in its terms."""

    blocks: Sequence[Block]
    #: For each block, what it calls the first block's variables.
    names: Sequence[dict[str, str]]
    #: For each extra parameter, the expression that each block has in its place.
    operands: Sequence[Sequence[ast.expr]]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]


def leading_operand(block: Block) -> ast.expr | None:
    """What the block's first call or loop works on: `a * b` in `(a * b).quantize(cent)`."""
    node: ast.AST | None = block.nodes[0]
    if isinstance(node, ast.Assign | ast.Expr | ast.Return):
        node = node.value
    if isinstance(node, ast.For):
        choices = [node.iter]
    elif isinstance(node, ast.Call):
        choices = [*node.args[:1], *([node.func.value] if isinstance(node.func, ast.Attribute) else [])]
    else:
        return None
    order = list(evaluation_order(block.subject.source, node))
    for choice in filter(is_self_contained, choices):
        if order[0] is next(evaluation_order(block.subject.source, choice)):
            return choice
    return None


def shape_of(block: Block, *, open_lead: bool) -> Shape:
    lead = leading_operand(block) if open_lead else None
    own = block.subject.locals | block.subject.outer.keys() | block.scoped
    variable_nodes = {a.node for a in block.accesses if a.name in own and a.name not in ("self", "cls")}
    key: list[Hashable] = []
    variables: dict[str, int] = {}
    operands = []
    weight = 0
    pending: list[tuple[ast.AST, bool]] = [(node, False) for node in block.nodes[::-1]]
    while pending:
        node, literal = pending.pop()
        if isinstance(node, ast.expr) and (node is lead or (is_constant(node) and not literal)):
            operands.append(node)
            key.append(node is lead)
        elif isinstance(node, ast.Name) and node in variable_nodes:
            key.append(("variable", variables.setdefault(node.id, len(variables))))
        else:
            key.append((type(node), *(_summary(value) for _, value in ast.iter_fields(node))))
            weight += not isinstance(node, ast.Name | ast.Constant | ast.Attribute)
            literal = literal or isinstance(node, ast.JoinedStr | ast.pattern) or is_string(node)
            pending += [(child, literal) for child in children(node)[::-1]]
    return Shape(tuple(key), list(variables), operands, weight)


def _summary(value: object) -> Hashable:
    if isinstance(value, list):
        return tuple(map(_summary, value))
    if isinstance(value, ast.expr | ast.stmt):
        return ast.AST
    return type(value).__name__ if isinstance(value, ast.AST) else repr(value)


def likeness_of(blocks: Sequence[Block]) -> Likeness:
    first = blocks[0]
    if len(blocks) == 1:
        return Likeness(blocks, [{}], [], first.inputs, first.outputs)
    apart = all(one.span.stop <= other.span.start for one, other in itertools.pairwise(blocks))
    for open_lead in (False, True) if apart and not any(block.jumps for block in blocks) else ():
        shapes = [shape_of(block, open_lead=open_lead) for block in blocks]
        if len({shape.key for shape in shapes}) == 1 and (likeness := _joined(blocks, shapes)):
            leads = [leading_operand(block) for block in blocks]
            if open_lead or not _differ_in_a_whole(leads, likeness):
                return likeness
    reason = "these places differ in more than their variables and an operand"
    raise Refused(RefusalCode.REPEATS_DIFFER, blocks[-1].lines[0], reason)


def _differ_in_a_whole(leads: Sequence[ast.expr | None], likeness: Likeness) -> bool:
    """`_to_cents(a * b)` and `_to_cents(c * d)` say more than a helper of two factors would."""
    if not likeness.blocks[0].expression or not all(isinstance(lead, ast.BinOp) for lead in leads):
        return False
    return not all(same(leads[0], lead) for lead in leads)


def _joined(blocks: Sequence[Block], shapes: Sequence[Shape]) -> Likeness | None:
    columns = zip(*(shape.operands for shape in shapes), strict=True)
    operands = [
        column
        for column in columns
        if not (is_constant(column[0]) and all(same(column[0], other) for other in column))
    ]
    ours = shapes[0].variables
    names = [dict(zip(ours, shape.variables, strict=True)) for shape in shapes]
    pairs = list(zip(blocks, names, strict=True))
    inputs = [name for name in ours if any(theirs[name] in block.inputs for block, theirs in pairs)]
    outputs = [name for name in ours if any(theirs[name] in block.outputs for block, theirs in pairs)]
    fixed = [
        name for name in blocks[0].inputs if name in ("self", "cls") and _outside(blocks[0], name, operands)
    ]
    for block, theirs in pairs:
        given = frozenset(theirs[name] for name in inputs)
        wanted = {theirs[name] for name in outputs}
        in_hand = all(wanted <= block.in_hand(way, given) for way in block.exits)
        if not (in_hand and all(map(block.is_bound, given)) and wanted >= set(block.outputs)):
            return None
    if len(operands) > MAX_OPERANDS:
        return None
    return Likeness(blocks, names, operands, (*fixed, *inputs), tuple(outputs))


def _outside(block: Block, name: str, operands: Sequence[Sequence[ast.expr]]) -> bool:
    """Whether a variable is used anywhere but in the operands."""
    passed = {node for column in operands for node in ast.walk(column[0])}
    return any(access.name == name and access.node not in passed for access in block.accesses)
