"""Whether a seam is worth extracting, and how much: a closed rule that does one job comes first."""

import ast
from collections.abc import Set
from typing import NamedTuple

from oneseam.seam.block import Block
from oneseam.seam.complexity import depth_added
from oneseam.seam.handoff import handoff_for
from oneseam.seam.repeats import Likeness
from oneseam.seam.source import Source
from oneseam.seam.syntax import Comprehension, last_name, walk
from oneseam.seam.traits import Traits, traits_of

MIN_STATEMENTS = 3
MAX_SHARE = 0.7
MAX_INPUTS = 6
#: By how many values the helper hands back.
_RESULTS = {0: 0.8, 1: 1.0, 2: 0.55, 3: 0.25}
MAX_RESULTS = max(_RESULTS)
_ROUNDINGS = {"quantize", "round", "ceil", "floor"}


class Appraisal(NamedTuple):
    score: float
    complexity_drop: int
    #: The first line of each statement that it holds, or is part of.
    statement_lines: frozenset[int]


def does_real_work(node: ast.expr) -> bool:
    """A filter, a rounding, or a condition that takes some reading."""
    if isinstance(node, Comprehension):
        return len(node.generators) > 1 or bool(node.generators[0].ifs)
    if isinstance(node, ast.BoolOp):
        return sum(len(part.values) - 1 for part in walk([node]) if isinstance(part, ast.BoolOp)) >= 2
    return isinstance(node, ast.Call) and last_name(node) in _ROUNDINGS and len(list(walk([node]))) >= 8


def appraise(likeness: Likeness, traits: Traits, lines_run: Set[int] | None) -> Appraisal | None:
    """None where the function would be no easier to read for it. `traits` are the first block's."""
    block, blocks = likeness.blocks[0], likeness.blocks
    handoff = handoff_for(block, likeness.outputs, str)
    inputs = len({*likeness.inputs} - {"self", "cls"}) + len(likeness.operands)
    results = 1 if block.expression or handoff.tail else len(handoff.targets)
    if inputs > MAX_INPUTS or results not in _RESULTS:
        return None
    drop = sum(
        traits.complexity + (traits.per_level - len(handoff.jumps)) * _depth(each) - len(handoff.jumps)
        for each in blocks
    )
    repetition = (len(blocks) - 1) * min(len(block.span), 60) / 12
    if block.expression:
        # Two copies of a rounding are one rule that can drift apart.
        is_rule = last_name(block.expression) in _ROUNDINGS
        gain = 0.4 + 0.3 * min(drop, 4) ** 0.6 + repetition * (2.5 if is_rule else 1)
    elif repetition:
        gain = 1 + drop**0.6 + repetition
    elif drop > 0:
        gain = (1 + drop**0.6) * _as_a_unit(block, traits)
    elif results == 1 and not handoff.jumps and len(block.writes) > 1 and _jobs(block) == 1:
        gain = 0.8 * _as_a_unit(block, traits)
    else:
        return None
    score = gain * _RESULTS[results] * 0.85 ** max(0, inputs - 2)
    score *= 0.3 if handoff.signal else 0.6 if handoff.jumps else 0.75 if block.jumps else 1
    lines = frozenset().union(*map(_statement_lines, blocks))
    if lines_run is not None:
        taped = len(lines & lines_run) / len(lines)
        score *= 1 if taped == 1 else 0.7 * taped**2
    return Appraisal(score, drop, lines)


def _statement_lines(block: Block) -> frozenset[int]:
    source = block.subject.source
    own = (traits_of(source, statement).statement_lines for statement in block.statements)
    return frozenset([block.first.lineno]).union(*own)


def _depth(block: Block) -> int:
    ancestry = block.subject.ancestry(block.nodes[0])
    return sum(
        depth_added(parent, child) for parent, child in ancestry if parent is not block.subject.function
    )


def _as_a_unit(block: Block, traits: Traits) -> float:
    """How far a run of statements reads as one thing, with natural edges. About 1 at best."""
    source, statements = block.subject.source, block.statements
    suite = block.subject.suite_of(block.first)
    start, stop = suite.index(block.first), suite.index(block.last) + 1
    weight = 0.5 ** (_jobs(block) - 1)
    for line in (each.lineno for each in statements[1:] if _starts_paragraph(source, each)):
        has_heading = source.is_comment(line - 1) and not source.line(line - 2).strip()
        weight *= 0.55 if has_heading else 0.8
    weight *= 1 if start == 0 or _starts_paragraph(source, block.first) else 0.85
    weight *= 1 if stop == len(suite) or _starts_paragraph(source, suite[stop]) else 0.9
    # What it updates should start inside it, where the lines just above would allow that.
    initialized = {name for each in suite[max(0, start - 3) : start] for name in _initializes(each)}
    weight *= 0.7 if initialized & traits.changes & set(block.inputs) else 1
    weight *= 0.85 if traits.mutates & set(block.inputs) else 1
    weight *= 0.85 if set(block.outputs) & set(block.inputs) else 1
    # "The rest of the function" is no job of its own, though one branch of it may be.
    weight *= 0.5 if block.jumps and start > 0 and stop == len(suite) else 1
    weight *= 0.4 if traits.defines else 1
    weight *= 0.6 if any(a.name == block.subject.function.name for a in block.accesses) else 1
    weight *= 0.6 if _ends_on_loose_end(block) else 1
    length = block.lines[1] - block.lines[0] + 1
    return float(weight * min(1, 22 / length) * min(1, (traits.size + 3) / 8))


def _initializes(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
    return []


def _ends_on_loose_end(block: Block) -> bool:
    """Its last statement only sets a variable up for the code that follows."""
    traits = traits_of(block.subject.source, block.last)
    return bool(_initializes(block.last)) and not (traits.mentions - traits.assigns) & block.writes


def _starts_paragraph(source: Source, statement: ast.stmt) -> bool:
    return source.is_comment(statement.lineno - 1) or not source.line(statement.lineno - 1).strip()


def _jobs(block: Block) -> int:
    """How many groups of statements it has that share no data with each other."""
    groups: list[tuple[frozenset[str], frozenset[str]]] = []
    for statement in block.statements:
        traits = traits_of(block.subject.source, statement)
        checks = not traits.changes and isinstance(statement, ast.If)
        # Guard clauses belong together, though they change nothing.
        changes = frozenset(["<checks>"]) if checks else traits.changes - _loop_variables(statement)
        mentions = traits.mentions - _loop_variables(statement) | changes
        for group in [each for each in groups if each[0] & mentions or each[1] & changes]:
            groups.remove(group)
            changes, mentions = changes | group[0], mentions | group[1]
        groups.append((changes, mentions))
    return len(groups)


def _loop_variables(statement: ast.stmt) -> set[str]:
    target = [statement.target] if isinstance(statement, ast.For) else []
    return {node.id for node in walk(target) if isinstance(node, ast.Name)}


def is_pure(block: Block, traits: Traits) -> bool:
    made_here = block.writes - set(block.inputs)
    changes_outside = traits.mutates - made_here or block.effect.writes - block.writes
    return not (changes_outside or traits.does_io or traits.commands or block.pause)
