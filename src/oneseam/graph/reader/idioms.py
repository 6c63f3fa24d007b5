"""What the builtins and the standard library do with the values that they are given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import libcst as cst

from oneseam.graph.facts import NO_CLASS, NOTHING, DispatchFact, StoreFact, SuperFact
from oneseam.graph.reader.annotations import promised
from oneseam.graph.reader.imports import import_by_name
from oneseam.graph.reader.scopes import Scope
from oneseam.graph.reader.spelling import fixed_ends, spelling, string_value, without_case_change


@dataclass(slots=True)
class Arguments:
    nodes: Sequence[cst.Arg]
    positional: list[int]
    by_keyword: dict[str, int]

    def at(self, position: int) -> int:
        return self.positional[position] if position < len(self.positional) else NOTHING


def _same(scope: Scope, given: Arguments) -> int:
    return given.at(0) and scope.notes.variable(given.at(0))


def _call_key(scope: Scope, given: Arguments, element: int) -> None:
    scope.call(given.by_keyword.get("key", NOTHING), [element], {}, "")


def _same_elements(scope: Scope, given: Arguments) -> int:
    element = scope.iterate(given.at(0))
    _call_key(scope, given, element)
    return scope.notes.sequence(element)


def _one_element(scope: Scope, given: Arguments) -> int:
    element = scope.iterate(given.at(0))
    _call_key(scope, given, element)
    return scope.notes.either([element, *given.positional[1:]])


def _chain(scope: Scope, given: Arguments) -> int:
    return scope.notes.sequence(*map(scope.iterate, given.positional))


def _enumerate(scope: Scope, given: Arguments) -> int:
    return scope.notes.sequence(scope.notes.record([NOTHING, scope.iterate(given.at(0))]))


def _zip(scope: Scope, given: Arguments) -> int:
    return scope.notes.sequence(scope.notes.record([scope.iterate(cell) for cell in given.positional]))


def _map(scope: Scope, given: Arguments) -> int:
    elements = [scope.iterate(cell) for cell in given.positional[1:]]
    return scope.notes.sequence(scope.call(given.at(0), elements, {}, ""))


def _filter(scope: Scope, given: Arguments) -> int:
    element = scope.iterate(given.at(1))
    scope.call(given.at(0), [element], {}, "")
    return scope.notes.sequence(element)


def _dict(scope: Scope, given: Arguments) -> int:
    notes = scope.notes
    pairs = notes.element(given.at(0))
    copied = scope.call(notes.attribute(given.at(0), "values"), [], {}, "")
    values = [notes.element(pairs, 1), notes.element(copied), *given.by_keyword.values()]
    return notes.mapping([notes.element(pairs, 0)], values)


def _defaultdict(scope: Scope, given: Arguments) -> int:
    if given.nodes and spelling(given.nodes[0].value) in ("list", "set", "deque"):
        return scope.notes.mapping([], [scope.notes.sequence()])
    return scope.notes.mapping([], [scope.call(given.at(0), [], {}, "")])


def _partial(scope: Scope, given: Arguments) -> int:
    scope.call(given.at(0), given.positional[1:], given.by_keyword, "")
    return _same(scope, given)


def _super(scope: Scope, given: Arguments) -> int:
    if scope.class_index == NO_CLASS:
        return NOTHING
    cell = scope.notes.cell()
    scope.notes.facts.supers.append(SuperFact(cell, scope.class_index))
    return cell


def _isinstance(scope: Scope, given: Arguments) -> int:
    match given.nodes:
        case [cst.Arg(value=cst.Name(value=name)), cst.Arg(value=classes)] if name in scope.live:
            scope.live[name] = scope.notes.narrowed(given.at(0), promised(scope, classes))
    return NOTHING


def _getattr(scope: Scope, given: Arguments) -> int:
    if len(given.positional) < 2 or not given.at(0):
        return NOTHING
    notes, name = scope.notes, given.nodes[1].value
    if (text := string_value(name)) is not None:
        found = notes.attribute(given.at(0), text)
    else:
        found = notes.cell()
        name = without_case_change(name)
        variable = scope.read(name.value) if isinstance(name, cst.Name) else NOTHING
        ends = notes.string_ends.get(variable) or fixed_ends(name)
        notes.facts.dispatches.append(DispatchFact(found, given.at(0), *ends))
    return notes.variable(found, given.at(2))


def _setattr(scope: Scope, given: Arguments) -> int:
    if given.at(0) and given.at(2) and (name := string_value(given.nodes[1].value)):
        scope.notes.facts.stores.append(StoreFact(given.at(0), name, given.at(2)))
    return NOTHING


def _cast(scope: Scope, given: Arguments) -> int:
    if not given.nodes:
        return NOTHING
    return scope.notes.variable(promised(scope, given.nodes[0].value), given.at(1))


def _type_variable(scope: Scope, given: Arguments) -> int:
    bounds = [promised(scope, argument.value) for argument in given.nodes[1:]]
    return scope.notes.converted(scope.notes.either(bounds), "type")


def _field(scope: Scope, given: Arguments) -> int:
    made = scope.call(given.by_keyword.get("default_factory", NOTHING), [], {}, "")
    return scope.notes.variable(made, given.by_keyword.get("default", NOTHING))


def _property(scope: Scope, given: Arguments) -> int:
    return scope.notes.converted(given.at(0) or given.by_keyword.get("fget", NOTHING), "property")


def _type(scope: Scope, given: Arguments) -> int:
    return scope.notes.converted(given.at(0), "type")


def _new(scope: Scope, given: Arguments) -> int:
    return scope.notes.converted(given.at(0), "instance")


def _import_module(scope: Scope, given: Arguments) -> int:
    return import_by_name(scope, string_value(given.nodes[0].value) or "") if given.nodes else NOTHING


Idiom = Callable[[Scope, Arguments], int]

#: By the last name that is called. A project function of that name is followed as well.
IDIOMS: dict[str, Idiom] = {
    **dict.fromkeys(
        ["copy", "deepcopy", "staticmethod", "classmethod", "update_wrapper", "closing", "iter"], _same
    ),
    **dict.fromkeys(
        ["list", "tuple", "set", "frozenset", "sorted", "reversed", "deque", "islice"], _same_elements
    ),
    **dict.fromkeys(["next", "anext", "min", "max"], _one_element),
    **dict.fromkeys(["dict", "OrderedDict", "WeakValueDictionary", "WeakKeyDictionary"], _dict),
    **dict.fromkeys(["zip", "zip_longest", "product"], _zip),
    **dict.fromkeys(["property", "cached_property"], _property),
    **dict.fromkeys(["getattr", "__getattribute__"], _getattr),
    "__new__": _new,
    "cast": _cast,
    "chain": _chain,
    "defaultdict": _defaultdict,
    "enumerate": _enumerate,
    "field": _field,
    "filter": _filter,
    "import_module": _import_module,
    "isinstance": _isinstance,
    "map": _map,
    "partial": _partial,
    "setattr": _setattr,
    "super": _super,
    "type": _type,
    "TypeVar": _type_variable,
}
_MODULES = frozenset(
    [
        "collections",
        "copy",
        "contextlib",
        "dataclasses",
        "functools",
        "importlib",
        "itertools",
        "typing",
        "t",
        "weakref",
    ]
)


def idiom_for(callee: cst.BaseExpression) -> Idiom | None:
    qualifier, dot, name = spelling(callee).rpartition(".")
    return IDIOMS.get(name) if not dot or qualifier in _MODULES or name.startswith("__") else None
