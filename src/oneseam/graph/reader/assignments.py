"""Statements that bind or use values, and do not branch."""

import libcst as cst

from oneseam.graph.facts import NOTHING, InsertFact
from oneseam.graph.reader.annotations import metadata, promised
from oneseam.graph.reader.expressions import assign, evaluate
from oneseam.graph.reader.imports import note_exports
from oneseam.graph.reader.scopes import FunctionScope, InnerScope, ModuleScope, Scope
from oneseam.graph.reader.spelling import dotted_name, fixed_ends, last_name


def read_assign(scope: Scope, node: cst.Assign) -> None:
    value = evaluate(scope, node.value)
    for target in node.targets:
        _assign_from(scope, target.target, node.value, value)


def read_annotated(scope: Scope, node: cst.AnnAssign) -> None:
    declared = promised(scope, node.annotation.annotation)
    for expression in metadata(node.annotation.annotation):
        evaluate(scope, expression)
    if node.value:
        value = scope.notes.either([evaluate(scope, node.value), declared])
        _assign_from(scope, node.target, node.value, value)
    elif declared or isinstance(scope, FunctionScope):
        assign(scope, node.target, declared)
    if isinstance(node.target, cst.Name):
        scope.declared[node.target.value] = declared


def _assign_from(scope: Scope, target: cst.BaseExpression, source: cst.BaseExpression, value: int) -> None:
    if type(target) is not cst.Name:
        assign(scope, target, value)
        return
    name = target.value
    if not isinstance(scope, FunctionScope) and (named := _renamed(scope, name, source, value)):
        scope.bind(name, scope.notes.alias(named))
        return
    cell = scope.notes.variable(value, scope.declared.get(name, NOTHING))
    scope.bind(name, cell)
    if any(ends := fixed_ends(source)):
        scope.notes.string_ends[cell] = ends
    if name == "__all__" and isinstance(scope, ModuleScope):
        note_exports(scope, source, adding=False)


def _renamed(scope: Scope, name: str, source: cst.BaseExpression, value: int) -> int:
    """In a module or a class, `load = read` works as an import would, and `f = cache(f)` as a decorator."""
    if type(source) is cst.Call and any(dotted_name(argument.value) == name for argument in source.args[:1]):
        return scope.notes.either([scope.read(name), value])
    return value if last_name(source) else NOTHING


def read_augmented(scope: Scope, node: cst.AugAssign) -> None:
    target, value = evaluate(scope, node.target), evaluate(scope, node.value)
    if target and value and type(node.operator) in (cst.AddAssign, cst.BitOrAssign):
        scope.notes.facts.inserts.append(InsertFact(target, NOTHING, scope.notes.element(value)))
    if type(node.target) is cst.Name:
        assign(scope, node.target, target)
        if node.target.value == "__all__":
            note_exports(scope, node.value, adding=True)


def read_expression(scope: Scope, node: cst.Expr) -> None:
    evaluate(scope, node.value)
    if isinstance(scope, ModuleScope) and isinstance(call := node.value, cst.Call) and call.args:
        method, argument = dotted_name(call.func), call.args[0].value
        if method == "__all__.extend":
            note_exports(scope, argument, adding=True)
        elif method == "__all__.append":
            note_exports(scope, cst.List([cst.Element(argument)]), adding=True)


def read_return(scope: Scope, node: cst.Return) -> None:
    value = evaluate(scope, node.value) if node.value else NOTHING
    if isinstance(scope, FunctionScope):
        function = scope.function
        if (original := scope.notes.originals.get(value, value)) in function.by_keyword.values():
            function.returned.append(original)
        else:
            scope.notes.assign(value, function.result)


def read_raise(scope: Scope, node: cst.Raise) -> None:
    if node.exc:
        evaluate(scope, node.exc)
    if node.cause:
        evaluate(scope, node.cause.item)


def read_assert(scope: Scope, node: cst.Assert) -> None:
    evaluate(scope, node.test)
    if node.msg:
        evaluate(scope, node.msg)


def read_delete(scope: Scope, node: cst.Del) -> None:
    # A module deletes a name once it has no more use for it, and what was defined with it lives on.
    if isinstance(scope, FunctionScope) or not isinstance(node.target, cst.Name | cst.Tuple):
        assign(scope, node.target, NOTHING)


def read_global(scope: Scope, node: cst.Global) -> None:
    for item in node.names:
        scope.shared[item.name.value] = scope.notes.global_name(item.name.value)


def read_nonlocal(scope: Scope, node: cst.Nonlocal) -> None:
    if isinstance(scope, InnerScope):
        for item in node.names:
            scope.shared[item.name.value] = scope.parent.read_later(item.name.value)


def read_type_alias(scope: Scope, node: cst.TypeAlias) -> None:
    scope.bind(
        node.name.value, scope.notes.converted(promised(scope, node.value), "type") or scope.notes.cell()
    )
