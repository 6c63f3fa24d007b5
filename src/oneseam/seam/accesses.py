"""Which variables a piece of code reads and writes, as the scope around it sees them."""

import ast
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from oneseam.project.target import Function
from oneseam.seam.syntax import Comprehension, children, last_name, names_spelt, parameters, type_parameters


class Mode(Enum):
    READ = auto()
    WRITE = auto()
    DELETE = auto()
    ANNOTATE = auto()
    GLOBAL = auto()
    NONLOCAL = auto()


#: What makes a name local.
BINDING = (Mode.WRITE, Mode.DELETE, Mode.ANNOTATE)
_MODES = {ast.Load: Mode.READ, ast.Store: Mode.WRITE, ast.Del: Mode.DELETE}
_CONSUMING_FUNCTIONS = {
    *("all", "any", "bytearray", "bytes", "dict", "frozenset", "list"),
    *("max", "min", "next", "reduce", "set", "sorted", "sum", "tuple"),
}
_CONSUMING_METHODS = {"extend", "join", "reduce", "sort", "sub"}


class Access(NamedTuple):
    name: str
    mode: Mode
    node: ast.AST
    #: It is in a closure, so it may happen at any later time.
    deferred: bool = False


def consumed_by(call: ast.AST) -> list[ast.expr]:
    """The generators and lambdas that are finished with when this call returns."""
    if not isinstance(call, ast.Call):
        return []
    name = last_name(call.func)
    if name not in (_CONSUMING_FUNCTIONS if isinstance(call.func, ast.Name) else _CONSUMING_METHODS):
        return []
    if name in ("sub", "reduce"):
        return [argument for argument in call.args[:2] if isinstance(argument, ast.Lambda)]
    keys = [keyword.value for keyword in call.keywords if keyword.arg == "key" and name != "dict"]
    match call.args[0] if len(call.args) == 1 or (call.args and name in ("next", "sum")) else None:
        case ast.GeneratorExp() as generator:
            return [*keys, generator]
        case ast.Call(func=ast.Name(id="map" | "filter"), args=[function, *_]):
            return [*keys, function]
    return keys


def accesses(*nodes: ast.AST, consumed: Iterable[ast.AST] = (), shallow: bool = False) -> list[Access]:
    """Every access under these nodes, bar those to variables of inner scopes. `shallow` skips suites."""
    found: list[Access] = []
    finished = set(consumed)
    pending = list(nodes)[::-1]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            found.append(Access(node.id, _MODES[type(node.ctx)], node))
        elif isinstance(node, Function | ast.Lambda):
            found += _of_function(node, deferred=node not in finished)
        elif isinstance(node, Comprehension):
            lazy = isinstance(node, ast.GeneratorExp) and node not in finished
            found += _of_comprehension(node, deferred=lazy)
        elif isinstance(node, ast.ClassDef):
            found += _of_class(node)
        elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name) and not node.value:
            found.append(Access(node.target.id, Mode.ANNOTATE, node.target))
            pending.append(node.annotation)
        elif type(node).__name__ == "TypeAlias":
            name, *lazy_parts = children(node)
            found += _escaping(accesses(*lazy_parts), type_parameters(node), deferred=True) + accesses(name)
        elif not isinstance(node, ast.Constant):
            found += _of_plain_node(node)
            finished.update(consumed_by(node))
            pending += [c for c in children(node)[::-1] if not (shallow and isinstance(c, ast.stmt))]
    return found


def local_names(function: Function | ast.Lambda, inside: Iterable[Access]) -> set[str]:
    """A function's own variables, given the accesses of its body."""
    names = {parameter.arg for parameter in parameters(function)}
    declared = set()
    for access in inside:
        if access.mode in BINDING:
            names.add(access.name)
        elif access.mode is not Mode.READ and not access.deferred:
            declared.add(access.name)
    return names - declared


def _of_plain_node(node: ast.AST) -> list[Access]:
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        return [Access(node.target.id, Mode.READ, node.target)]
    if isinstance(node, ast.Global | ast.Nonlocal):
        mode = Mode.GLOBAL if isinstance(node, ast.Global) else Mode.NONLOCAL
        return [Access(name, mode, node) for name in node.names]
    if isinstance(node, ast.alias | ast.ExceptHandler | ast.pattern):
        return [Access(name, Mode.WRITE, node) for name in names_spelt(node)]
    return []


def _escaping(inside: list[Access], hidden: set[str], *, deferred: bool) -> list[Access]:
    return [
        access._replace(deferred=True) if deferred else access
        for access in inside
        if access.name not in hidden
    ]


def _of_function(function: Function | ast.Lambda, *, deferred: bool) -> list[Access]:
    body = [function.body] if isinstance(function, ast.Lambda) else function.body
    inside = accesses(*body)
    hidden = local_names(function, inside) | type_parameters(function)
    hidden |= {access.name for access in inside if access.mode is Mode.GLOBAL}
    # What it writes of ours is declared nonlocal, and that declaration stands for the writes.
    outward = [access for access in inside if access.mode not in BINDING]
    return _of_header(function, body) + _escaping(outward, hidden, deferred=deferred)


def _of_class(definition: ast.ClassDef) -> list[Access]:
    inside = _escaping(accesses(*definition.body), type_parameters(definition), deferred=False)
    reads = [access for access in inside if access.mode is Mode.READ]
    shared = [access._replace(deferred=True) for access in inside if access.mode is Mode.NONLOCAL]
    return reads + shared + _of_header(definition, definition.body)


def _of_header(definition: ast.AST, body: Iterable[ast.AST]) -> list[Access]:
    """Decorators, defaults, annotations and bases belong to the scope outside, as does the name."""
    inner = set(body)
    header = accesses(*(child for child in children(definition) if child not in inner))
    return header + [Access(name, Mode.WRITE, definition) for name in names_spelt(definition)]


def loop_variables(comprehension: Comprehension) -> set[str]:
    targets = accesses(*(generator.target for generator in comprehension.generators))
    return {access.name for access in targets if access.mode is Mode.WRITE}


def _of_comprehension(comprehension: Comprehension, *, deferred: bool) -> list[Access]:
    first = comprehension.generators[0]
    inner = [first.target, *first.ifs, *(child for child in children(comprehension) if child is not first)]
    escaping = _escaping(accesses(*inner), loop_variables(comprehension), deferred=deferred)
    return accesses(first.iter) + escaping
