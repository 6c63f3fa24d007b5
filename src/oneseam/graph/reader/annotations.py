"""From a type annotation to the values that it promises."""

import libcst as cst

from oneseam.graph.facts import NO_CLASS, NOTHING
from oneseam.graph.reader.scopes import Scope
from oneseam.graph.reader.spelling import last_name, subscripts

UNIONS = frozenset(["Optional", "Union"])
_QUALIFIERS = frozenset(
    {
        "Annotated",
        "Awaitable",
        "ClassVar",
        "Final",
        "InitVar",
        "Mapped",
        "NotRequired",
        "ReadOnly",
        "Required",
    }
)
# In lower case, since typing spells them one way and the builtins the other.
_SEQUENCES = frozenset(
    {
        "abstractasynccontextmanager",
        "abstractcontextmanager",
        "abstractset",
        "asynccontextmanager",
        "asyncgenerator",
        "asynciterable",
        "asynciterator",
        "collection",
        "contextmanager",
        "deque",
        "frozenset",
        "generator",
        "iterable",
        "iterator",
        "list",
        "mutablesequence",
        "mutableset",
        "queue",
        "sequence",
        "set",
        "valuesview",
        "weakset",
    }
)
_MAPPINGS = frozenset(
    {
        "chainmap",
        "defaultdict",
        "dict",
        "mapping",
        "mutablemapping",
        "ordereddict",
        "weakkeydictionary",
        "weakvaluedictionary",
    }
)


def promised(scope: Scope, node: cst.BaseExpression) -> int:
    """The cell of the values that have this type."""
    notes = scope.notes
    match node:
        case cst.Name() | cst.Attribute():
            if last_name(node) == "Self" and scope.class_index != NO_CLASS:
                return notes.converted(notes.facts.classes[scope.class_index].cell, "instance")
            return notes.converted(_named(scope, node), "instance")
        case cst.Subscript():
            return _generic(scope, node)
        case cst.BinaryOperation():
            return notes.either([promised(scope, node.left), promised(scope, node.right)])
        case cst.Tuple():
            return notes.either([promised(scope, element.value) for element in node.elements])
        case cst.SimpleString():
            try:
                return promised(scope, cst.parse_expression(node.raw_value.strip()))
            except cst.ParserSyntaxError:  # an annotation may be any text
                return NOTHING
    return NOTHING


def metadata(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """The ordinary expressions in `Annotated[int, Depends(connect)]`."""
    return (
        subscripts(node)[1:] if type(node) is cst.Subscript and last_name(node.value) == "Annotated" else []
    )


def _named(scope: Scope, node: cst.BaseExpression) -> int:
    if isinstance(node, cst.Attribute):
        return scope.notes.attribute(_named(scope, node.value), node.attr.value)
    return scope.read(node.value) if isinstance(node, cst.Name) else NOTHING


def _generic(scope: Scope, node: cst.Subscript) -> int:
    notes, name, arguments = scope.notes, last_name(node.value), subscripts(node)
    if name == "Literal" or not arguments:
        return NOTHING
    if name in _QUALIFIERS:
        return promised(scope, arguments[0])
    parts = [promised(scope, argument) for argument in arguments]
    if name in UNIONS:
        return notes.either(parts)
    if name == "Coroutine":
        return parts[-1]
    name = name.lower()
    if name == "type":
        return notes.converted(parts[0], "type")
    if name == "tuple" and not isinstance(arguments[-1], cst.Ellipsis):
        return notes.record(parts)
    if name == "tuple" or name in _SEQUENCES:
        return parts[0] and notes.sequence(parts[0])
    if name in _MAPPINGS:
        return notes.mapping(parts[:1], parts[1:]) if any(parts) else NOTHING
    # One of the project's generic classes, which most likely holds what it is given last.
    return notes.either([promised(scope, node.value), parts[-1] and notes.sequence(parts[-1])])
