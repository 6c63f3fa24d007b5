"""What a block is about, and how it comes by its result, as far as its text shows."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from oneseam.seam.block import Block
from oneseam.seam.syntax import Loop, is_constant, last_name, statements_in, walk
from oneseam.seam.traits import traits_of, traits_of_all, variable_of
from oneseam.seam.words import telling

_PARSING = {"match", "search", "split", "partition", "group", "groups", "loads", "strptime"}
_TELLING_CALLS = {"wrap": "wrap", "sorted": "sort", "ljust": "pad", "rjust": "pad", "zfill": "pad"}
_CLEANING = {"strip", "lstrip", "rstrip", "lower", "upper", "replace", "sub", "decode", "encode"}


def topics_of(block: Block) -> Iterator[str]:
    """The case that it handles, what it starts by making, what it loops over, and what it mentions most."""
    first = block.first
    parent = block.subject.parents[first]
    heads_body = first in getattr(parent, "body", [])[:1]
    if isinstance(parent, ast.If) and heads_body and block.last is parent.body[-1]:
        yield from case_of(parent.test)
    if isinstance(first, ast.If) and len(block.nodes) == 1:
        yield from case_of(first.test)
    if (
        isinstance(first, ast.Assign)
        and isinstance(first.value, ast.Call)
        and last_name(first.value).istitle()
    ):
        yield from telling([last_name(first.value)])
    for loop in (each for each in block.statements if isinstance(each, ast.For)):
        yield from telling(variables_in(block, [loop.iter]))
    if isinstance(parent, ast.For) and last_name(parent.target) in block.inputs:
        yield from telling([last_name(parent.target)])
    yield from telling(name for name, _ in Counter(variables_in(block, block.nodes)).most_common())


def variables_in(block: Block, nodes: Iterable[ast.AST]) -> Iterator[str]:
    subject = block.subject
    for node in walk(nodes):
        name = variable_of(node) if isinstance(node, ast.Name | ast.Attribute) else ""
        is_method = "." in name and getattr(subject.parents[node], "func", None) is node
        if name.partition(".")[0] in subject.locals and not is_method:
            yield name


def case_of(test: ast.expr) -> Iterator[str]:
    """`link tag` for `tag == "link"`, `date` for `isinstance(x, date)`, `verbose` for `verbose`."""
    match test:
        case ast.BoolOp(op=ast.And(), values=[first, *_]):
            yield from case_of(first)
        case ast.Compare(left, [ast.Eq() | ast.In()], [right]) if word := _first_word(right):
            yield " ".join([word, *telling([last_name(left)])])
        case ast.Compare(_, [ast.Eq() | ast.Is()], [ast.Name() | ast.Attribute() as named]):
            yield from telling([last_name(named)])
        case ast.Call(ast.Name("isinstance"), [_, kind]):
            yield from telling([last_name(kind)])
        case ast.Compare(left, [ast.IsNot()], [ast.Constant(None)]):
            yield from telling([last_name(left)])
        case ast.Name() | ast.Attribute():
            yield from telling([re.sub("^_*(is|has)_", "", last_name(test))])


def _first_word(node: ast.expr) -> str:
    first = next(iter(getattr(node, "elts", ())), node)
    text = first.value if isinstance(first, ast.Constant) else None
    return text if isinstance(text, str) and re.fullmatch(r"[A-Za-z][\w -]*", text) else ""


def is_text(value: ast.expr) -> bool:
    if isinstance(value, ast.BinOp):
        return is_text(value.left)
    literal = isinstance(value, ast.Constant) and isinstance(value.value, str)
    return literal or isinstance(value, ast.JoinedStr) or last_name(value) in ("join", "format")


def _added_to(block: Block, name: str) -> list[ast.expr]:
    statements = statements_in(block.statements)
    return [
        each.value
        for each in statements
        if isinstance(each, ast.AugAssign) and last_name(each.target) == name
    ]


def adjustments(block: Block, name: str) -> Iterator[str]:
    """`discount` for `total -= total * discount`."""
    for value in _added_to(block, name):
        if not any(isinstance(node, ast.Call) for node in walk([value])):
            yield from (each for each in variables_in(block, [value]) if each != name)


def verb_for(block: Block, name: str) -> str:
    """How the block comes by the value of this variable. `compute` claims nothing."""
    source, statements = block.subject.source, list(statements_in(block.statements))
    assignments = (each for each in statements if isinstance(each, ast.Assign | ast.AnnAssign))
    values = [each.value for each in assignments if each.value and name in traits_of(source, each).assigns]
    added = _added_to(block, name)
    calls = [last_name(value) for value in values if isinstance(value, ast.Call)]
    loops = any(isinstance(each, Loop) for each in statements)
    if name in block.effect.reads:
        return "normalize" if _CLEANING.intersection(calls) else "adjust" if added or loops else "resolve"
    if any(is_text(value) and not is_constant(value) for value in [*values, *added]):
        return "format"
    if name in traits_of_all(source, block.nodes).mutates:
        return (
            "collect" if loops and any(isinstance(each, ast.List | ast.Set) for each in values) else "build"
        )
    if added and loops and any(map(_is_fixed, values)) and not any(map(is_text, values)):
        return "count" if all(getattr(each, "value", None) == 1 for each in added) else "sum"
    if any(isinstance(each, ast.Break) for each in statements):
        return "find"
    if _PARSING.intersection(calls):
        return "parse"
    called = (last_name(node) for node in walk(values) if isinstance(node, ast.Call))
    if verb := next((_TELLING_CALLS[each] for each in called if each in _TELLING_CALLS), None):
        return verb
    if len(values) > 1 and not added and all(map(_is_fixed, values)):
        return "choose"
    return (
        "create" if len(calls) == len(values) > 0 and all(each[:1].isupper() for each in calls) else "compute"
    )


def _is_fixed(value: ast.expr) -> bool:
    """A constant or a look-up, rather than a calculation."""
    if isinstance(value, ast.Call):
        return bool(value.args) and all(map(is_constant, value.args))
    return is_constant(value) or isinstance(value, ast.Name | ast.Attribute | ast.Subscript)
