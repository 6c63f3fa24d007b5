"""A helper's name: from the comment above it, or from what it produces or does."""

import ast
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from oneseam.seam.block import Block
from oneseam.seam.model import Surroundings
from oneseam.seam.repeats import Likeness
from oneseam.seam.syntax import Comprehension, is_constant, last_name, statements_in
from oneseam.seam.topics import adjustments, case_of, is_text, topics_of, variables_in, verb_for
from oneseam.seam.traits import traits_of, traits_of_all
from oneseam.seam.words import VERBS, phrase_of, telling, words_in

_MAX_LENGTH = 36
_CENTS = re.compile(r"(?i)\.0[01]\b|cent|penny")


def helper_name(likeness: Likeness, surroundings: Surroundings) -> str:
    """The first idea that nothing in the file or the class family spells already."""
    subject = likeness.blocks[0].subject
    own = words_in(subject.function.name)
    is_camel = re.fullmatch(r"_*[a-z]+([A-Z][a-z]*)+", subject.function.name)
    ideas = (list(dict.fromkeys(words_in(idea))) for idea in _ideas(likeness))
    good = (
        words for words in ideas if len(words) > 1 and words != own and len("_".join(words)) < _MAX_LENGTH
    )
    numbered = ([*own, "step", str(number)] for number in itertools.count(2))
    names = (
        "_" + (first + "".join(map(str.title, rest)) if is_camel else "_".join([first, *rest]))
        for first, *rest in itertools.chain(good, [[*own, "step"]], numbered)
    )
    return next(
        name for name in names if not subject.source.spells(name) and name not in surroundings.family_names
    )


def is_vague(name: str) -> bool:
    """Whether no better name was found than one that would fit any code."""
    return not {"step", "qualifies"}.isdisjoint(words_in(name))


def operand_names(likeness: Likeness) -> list[str]:
    return [_operand_name(likeness.blocks[0], column) for column in likeness.operands]


def _operand_name(block: Block, column: Sequence[ast.expr]) -> str:
    first = column[0]
    parent = block.subject.parents[first]
    if isinstance(parent, ast.keyword) and parent.arg:
        return parent.arg
    if isinstance(parent, ast.For):
        return "items"
    if is_constant(first):
        is_key = isinstance(parent, ast.Subscript) or last_name(parent) in ("get", "pop")
        return "key" if is_key else "text" if is_text(first) else "value"
    if isinstance(first, ast.Attribute) and {last_name(each) for each in column} == {first.attr}:
        return first.attr
    return "amount" if last_name(parent) in ("quantize", "round") else "value"


def _ideas(likeness: Likeness) -> Iterator[str]:
    block = likeness.blocks[0]
    if block.expression:
        yield from _for_expression(likeness, block.expression)
        return
    comment = _comment_above(block) if len(likeness.blocks) == 1 else []
    if comment and comment[0] in VERBS:
        yield " ".join(comment)
    if likeness.outputs:
        yield from _by_outputs(likeness)
    elif block.jumps:
        yield from _by_jumps(block)
    else:
        yield from _by_effects(block)
    yield from (f"handle {topic}" for topic in topics_of(block))


def _comment_above(block: Block) -> list[str]:
    source = block.subject.source
    first = source.comments_above(block.lines[0], block.subject.line_before(block.first))
    return phrase_of(source.line(first).strip("# \t\r\n")) if first < block.lines[0] else []


def _own_verb(block: Block) -> str:
    """A part of `format_row` formats something too."""
    first = next(iter(words_in(block.subject.function.name)), "")
    return first if first in VERBS else "handle"


def _by_outputs(likeness: Likeness) -> Iterator[str]:
    block, outputs = likeness.blocks[0], likeness.outputs
    named = telling(outputs) if len(likeness.blocks) == 1 else _shared_words(likeness)
    main = ([name for name in outputs if telling([name])] or outputs)[-1]
    verb = verb_for(block, main)
    if verb == "adjust":
        yield from (f"apply {name}" for name in telling(adjustments(block, main)))
    if len(named) == 2:
        first, second = map(words_in, named)
        yield " ".join([verb, *(word for word in first if word not in second[1:]), "and", *second])
    yield from (f"{verb} {name}" for name in named[::-1])
    if named or main not in block.effect.reads:
        yield from (f"{verb} {topic} {named[-1] if named else ''}" for topic in topics_of(block))


def _shared_words(likeness: Likeness) -> list[str]:
    """`tax` where one place makes `net_tax` and another `gross_tax`."""
    first, *others = (words_in(names[likeness.outputs[-1]]) for names in likeness.names)
    return telling([" ".join(word for word in first if all(word in other for other in others))])


def _by_jumps(block: Block) -> Iterator[str]:
    values = [jump.value for jump in block.jumps if isinstance(jump, ast.Return) and jump.value]
    only_decides = not traits_of_all(block.subject.source, block.nodes).mutates and not block.ending
    if values:
        verb = "format" if any(map(is_text, values)) else _own_verb(block)
    elif only_decides:
        verb = "should stop at" if isinstance(block.jumps[0], ast.Break) else "should skip"
    else:
        verb = _own_verb(block)
    yield from (f"{verb} {topic}" for topic in topics_of(block))


def _by_effects(block: Block) -> Iterator[str]:
    source, statements = block.subject.source, list(statements_in(block.statements))
    changed = Counter(name for each in statements for name in traits_of(source, each).mutates)
    outer = [name for name, _ in changed.most_common() if name in block.inputs or "." in name]
    if not outer and any(isinstance(each, ast.Raise | ast.Assert) for each in statements):
        tests = [each.test for each in statements if isinstance(each, ast.If | ast.Assert)]
        yield from (f"check {name}" for name in telling(variables_in(block, tests)))
    methods = {last_name(each.value) for each in statements if isinstance(each, ast.Expr)}
    verb = (
        "add"
        if methods & {"append", "extend", "add", "insert"}
        else "sort"
        if "sort" in methods
        else "update"
    )
    if _own_verb(block) == "init":
        verb = "init"
    elif isinstance(block.first, ast.If) and len(block.nodes) == 1 and not block.first.orelse:
        yield from (f"handle {case}" for case in case_of(block.first.test))
    if len(outer) <= 2:
        yield from (f"{verb} {name}" for name in telling(outer))
    yield from (f"{_own_verb(block) if verb == 'update' else verb} {topic}" for topic in topics_of(block))


def _holder(block: Block) -> str:
    """The variable or keyword that an expression's value is given to."""
    match block.subject.parents[block.nodes[0]]:
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            return last_name(target)
        case ast.keyword(arg=str(name)):
            return name
    return ""


def _for_expression(likeness: Likeness, node: ast.expr) -> Iterator[str]:
    block = likeness.blocks[0]
    holders = telling(map(_holder, likeness.blocks))
    held = holders if len(holders) == 1 else []
    used = telling(variables_in(block, [node]))
    called = words_in(last_name(node)) if isinstance(node, ast.Call) else []
    if called == ["quantize"] and _CENTS.search(block.subject.source.segment(node)):
        yield "to cents"
    if isinstance(node, ast.BoolOp) and not any(map(is_constant, node.values)):
        yield from (name if words_in(name)[0] in ("is", "has", "can") else f"is {name}" for name in held)
        yield from (f"is {case}" for case in case_of(node))
        yield from (f"{name} qualifies" for name in used)
    if isinstance(node, Comprehension):
        verb = "select" if node.generators[0].ifs else "compute"
    elif called in (["quantize"], ["round"]):
        verb = "round"
    elif called and called[0] in (*VERBS, "max", "min", "sorted"):
        verb = " ".join(called)
    else:
        verb = "format" if is_text(node) else "compute"
    yield from (f"{verb} {name}" for name in [*held, *used, *telling(called), *operand_names(likeness)])
