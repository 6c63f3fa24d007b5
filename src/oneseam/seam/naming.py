"""A helper's name: from the comment above it, or from what it produces or does."""

import ast
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from oneseam.seam.block import Block
from oneseam.seam.model import Surroundings
from oneseam.seam.repeats import Likeness
from oneseam.seam.syntax import Comprehension, Loop, is_constant, last_name, statements_in, walk
from oneseam.seam.traits import traits_of_all, variable_of
from oneseam.seam.words import VERBS, is_telling, phrase_of, words_in

_MAX_LENGTH = 36
_CONVERSIONS = {
    "int",
    "float",
    "Decimal",
    "match",
    "search",
    "split",
    "partition",
    "group",
    "loads",
    "strptime",
}
_CLEANINGS = {"strip", "lstrip", "rstrip", "lower", "upper", "replace", "sub", "decode", "encode", "abs"}


def helper_name(likeness: Likeness, surroundings: Surroundings) -> str:
    """The first idea that nothing in the file or the class family spells already."""
    subject = likeness.blocks[0].subject
    own_name = words_in(subject.function.name)
    camel = re.fullmatch(r"_*[a-z]+([A-Z][a-z]*)+", subject.function.name)
    last_resorts = ([*own_name, "step", *([str(n)] * (n > 1))] for n in itertools.count(1))
    for words in itertools.chain(map(words_in, _ideas(likeness)), last_resorts):
        words = list(dict.fromkeys(words))
        name = "_" + (words[0] + "".join(map(str.title, words[1:])) if camel else "_".join(words))
        fits = len(words) > 1 and words != own_name and (len(name) <= _MAX_LENGTH or "step" in words)
        if fits and not subject.source.spells(name) and name not in surroundings.family_names:
            return name
    raise AssertionError("the last resorts never run out")


def operand_names(likeness: Likeness) -> list[str]:
    return [_operand_name(likeness.blocks[0], column) for column in likeness.operands]


def _operand_name(block: Block, column: Sequence[ast.expr]) -> str:
    parent = block.subject.parents[column[0]]
    if isinstance(parent, ast.keyword) and parent.arg:
        return parent.arg
    if isinstance(parent, ast.For):
        return "items"
    if is_constant(column[0]):
        is_key = isinstance(parent, ast.Subscript) or last_name(parent) in ("get", "pop")
        return "key" if is_key else "text" if isinstance(getattr(column[0], "value", 0), str) else "value"
    names = {last_name(operand) for operand in column}
    if len(names) == 1 and isinstance(column[0], ast.Attribute):
        return names.pop()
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
    else:
        yield from _by_effects(block)
    for topic in _topics(block):
        yield f"{_verb_of_function(block)} {topic}"


def _comment_above(block: Block) -> list[str]:
    source = block.subject.source
    first = source.comments_above(block.lines[0], block.subject.function.lineno)
    return phrase_of(source.line(first).strip("# \t\r\n")) if first < block.lines[0] else []


def _telling(names: Iterable[str]) -> list[str]:
    short = (name.rpartition(".")[2] for name in names)
    return [name for name in dict.fromkeys(short) if is_telling(name)]


def _verb_of_function(block: Block) -> str:
    first = next(iter(words_in(block.subject.function.name)), "")
    return first if first in VERBS else "handle"


def _topics(block: Block) -> Iterator[str]:
    """What the block is about: the case that it handles, what it loops over, what it mentions most."""
    subject, first = block.subject, block.first
    parent = subject.parents[first]
    whole_branch = isinstance(parent, ast.If) and parent.body[0] is first
    tests = [first.test] if isinstance(first, ast.If) and len(block.nodes) == 1 and not first.orelse else []
    for test in [*tests, *([parent.test] if isinstance(parent, ast.If) and whole_branch else [])]:
        yield from _case_of(test)
    if isinstance(parent, ast.For) and parent.body[0] is first:
        yield from _telling([last_name(parent.target)])
    for loop in (each for each in block.statements if isinstance(each, ast.For)):
        yield from _telling(variable_of(node) for node in walk([loop.iter]) if _is_variable(block, node))
    mentions = Counter(variable_of(node) for node in walk(block.nodes) if _is_variable(block, node))
    yield from _telling(name for name, _ in mentions.most_common())


def _is_variable(block: Block, node: ast.AST) -> bool:
    parent = block.subject.parents[node]
    called = isinstance(parent, ast.Call) and parent.func is node
    own = variable_of(node).partition(".")[0] in block.subject.locals
    return isinstance(node, ast.Name | ast.Attribute) and own and not called


def _case_of(test: ast.expr) -> Iterator[str]:
    """`link tag` for `tag == "link"`, `date` for `isinstance(x, date)`, `verbose` for `verbose`."""
    match test:
        case ast.BoolOp(op=ast.And(), values=[first, *_]):
            yield from _case_of(first)
        case ast.Compare(
            left,
            [ast.Eq() | ast.In()],
            [
                ast.Constant(str(text))
                | ast.List([ast.Constant(str(text)), *_])
                | ast.Tuple([ast.Constant(str(text)), *_])
            ],
        ):
            if re.fullmatch(r"[A-Za-z][\w -]*", text):
                yield " ".join([text, *_telling([last_name(left)])])
        case ast.Compare(_, [ast.Eq() | ast.Is()], [ast.Name() | ast.Attribute() as value]):
            yield from _telling([last_name(value)])
        case ast.Call(ast.Name("isinstance"), [_, kind]):
            yield from _telling([last_name(kind)])
        case ast.Compare(left, [ast.IsNot()], [ast.Constant(None)]):
            yield from _telling([last_name(left)])
        case ast.Name() | ast.Attribute():
            yield from _telling([last_name(test)])


def _by_outputs(likeness: Likeness) -> Iterator[str]:
    block, outputs = likeness.blocks[0], likeness.outputs
    named = _telling(outputs) if len(likeness.blocks) == 1 else _shared_words(likeness)
    main = (_telling(outputs) or outputs)[-1]
    verb = _verb_for(block, main)
    if verb == "adjust":
        yield from (f"apply {name}" for name in _telling(_adjustments(block, main)))
    if len(named) == 2:
        first, second = map(words_in, named)
        yield " ".join([verb, *(word for word in first if word not in second[1:]), "and", *second])
    yield from (f"{verb} {name}" for name in named[::-1])
    for topic in _topics(block):
        yield f"{verb} {topic} {named[-1] if named else ''}"


def _shared_words(likeness: Likeness) -> list[str]:
    """`tax` where one place makes `net_tax` and another `gross_tax`."""
    first, *others = (words_in(names[likeness.outputs[-1]]) for names in likeness.names)
    return _telling([" ".join(word for word in first if all(word in other for other in others))])


def _adjustments(block: Block, name: str) -> Iterator[str]:
    """`discount` for `total -= discount`."""
    for statement in statements_in(block.statements):
        if isinstance(statement, ast.AugAssign) and last_name(statement.target) == name:
            yield from (
                each.id
                for each in walk([statement.value])
                if isinstance(each, ast.Name) and each.id in block.subject.locals - {name}
            )


def _verb_for(block: Block, name: str) -> str:
    """How the block comes by the value of this variable."""
    statements = list(statements_in(block.statements))
    assigned = [
        each.value
        for each in statements
        if isinstance(each, ast.Assign | ast.AnnAssign)
        and each.value
        and name in traits_of_all(block.subject.source, [each]).assigns
    ]
    added = [
        each.value
        for each in statements
        if isinstance(each, ast.AugAssign) and last_name(each.target) == name
    ]
    calls = {last_name(value) for value in assigned if isinstance(value, ast.Call)}
    loops = [each for each in statements if isinstance(each, Loop)]
    is_text = "join" in calls or "format" in calls or any(map(_is_template, [*assigned, *added]))
    if name in block.effect.reads:
        return "normalize" if calls & _CLEANINGS else "resolve" if not added and not loops else "adjust"
    if is_text:
        return "format"
    if name in traits_of_all(block.subject.source, block.nodes).mutates:
        return (
            "collect" if loops and any(isinstance(each, ast.List | ast.Set) for each in assigned) else "build"
        )
    if added and loops:
        return "count" if all(getattr(each, "value", None) == 1 for each in added) else "sum"
    if any(isinstance(each, ast.Break) for each in statements):
        return "find"
    if calls & _CONVERSIONS:
        return "parse"
    picked = all(isinstance(each, ast.Constant | ast.Name | ast.Attribute) for each in assigned)
    return "choose" if len(assigned) > 1 and picked else "compute"


def _is_template(value: ast.expr) -> bool:
    text = isinstance(value, ast.BinOp) and isinstance(getattr(value.left, "value", None), str)
    return text or isinstance(value, ast.JoinedStr)


def _by_effects(block: Block) -> Iterator[str]:
    traits = traits_of_all(block.subject.source, block.nodes)
    statements = list(statements_in(block.statements))
    topics = list(_topics(block))
    values = [jump.value for jump in block.jumps if isinstance(jump, ast.Return) and jump.value]
    if values:
        texts = any(_is_template(value) or last_name(value) in ("join", "format") for value in values)
        verb = "format" if texts else _verb_of_function(block)
        yield from (f"{verb} {topic}" for topic in topics)
        return
    if not traits.mutates and any(isinstance(each, ast.Raise | ast.Assert) for each in statements):
        tested = (each.test for each in statements if isinstance(each, ast.If | ast.Assert))
        names = _telling(variable_of(node) for node in walk(tested) if _is_variable(block, node))
        yield from (f"check {name}" for name in names)
    if isinstance(block.first, ast.If) and len(block.nodes) == 1 and not block.first.orelse:
        yield from (f"handle {case}" for case in _case_of(block.first.test))
    changed = Counter(
        name for each in statements for name in traits_of_all(block.subject.source, [each]).mutates
    )
    outer = [name for name, _ in changed.most_common() if name in block.inputs or "." in name]
    methods = {last_name(each.value) for each in statements if isinstance(each, ast.Expr)}
    adds = bool(methods & {"append", "extend", "add", "insert"})
    if len(outer) <= 2:
        yield from (f"{'add' if adds else 'update'} {name}" for name in _telling(outer))
    yield from (f"{'add' if adds else _verb_of_function(block)} {topic}" for topic in topics)


def _for_expression(likeness: Likeness, node: ast.expr) -> Iterator[str]:
    block = likeness.blocks[0]
    parent = block.subject.parents[node]
    holder = getattr(parent, "targets", [None])[0] or getattr(parent, "target", None)
    target = _telling(
        [last_name(holder) or getattr(parent, "arg", None) or ""] if len(likeness.blocks) == 1 else []
    )
    used = _telling(variable_of(each) for each in walk([node]) if _is_variable(block, each))
    if last_name(node) == "quantize" and re.search(
        r"(?i)\.0[01]\b|cent|penny", block.subject.source.segment(node)
    ):
        yield "to cents"
    if isinstance(node, ast.BoolOp | ast.Compare):
        yield from (name if words_in(name)[0] in ("is", "has", "can") else f"is {name}" for name in target)
        yield from (f"is {case}" for case in _case_of(node))
        yield from (f"matches {name}" for name in used)
    verb = "compute"
    if isinstance(node, Comprehension):
        verb = "select" if node.generators[0].ifs else "collect"
    elif isinstance(node, ast.Call):
        called = words_in(last_name(node))
        verb = (
            "round"
            if called in (["quantize"], ["round"])
            else called[0]
            if called and called[0] in VERBS
            else verb
        )
        if not target and len(called) > 1:
            yield " ".join([verb, *called])
    yield from (f"{verb} {name}" for name in [*target, *used, *operand_names(likeness)])
