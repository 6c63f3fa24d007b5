"""Declaring a function or a lambda: its parameters, and the scope of its body."""

from collections.abc import Callable, Iterator

import libcst as cst

from oneseam.graph.facts import NOTHING, FunctionFact, Kind
from oneseam.graph.reader.annotations import metadata, promised
from oneseam.graph.reader.scopes import FunctionScope, Scope


def declare(
    scope: Scope,
    name: str,
    kind: Kind,
    parameters: cst.Parameters,
    evaluate: Callable[[Scope, cst.BaseExpression], int],
) -> FunctionScope:
    """Note the function, and give the scope in which to read its body. A lambda has no name."""
    notes = scope.notes
    qualname, is_closure = name and scope.qualified(name), isinstance(scope, FunctionScope)
    function = FunctionFact(qualname, notes.cell(), kind, scope.class_index, notes.cell(), is_closure)
    body = FunctionScope(scope, function)
    if name:
        body.owner, body.prefix = len(notes.facts.functions), function.qualname + "."
    notes.facts.functions.append(function)

    for parameter in _parameters(parameters):
        cell = notes.variable(
            evaluate(scope, parameter.default) if parameter.default else NOTHING,
            promised(scope, parameter.annotation.annotation) if parameter.annotation else NOTHING,
        )
        for expression in metadata(parameter.annotation.annotation) if parameter.annotation else ():
            evaluate(scope, expression)
        if parameter is parameters.star_arg:
            function.extra_positional, cell = cell, notes.collection(cell, cell)
        elif parameter is parameters.star_kwarg:
            function.extra_keywords, cell = cell, notes.collection(cell, notes.cell())
        else:
            function.by_keyword[parameter.name.value] = cell
        body.bind(parameter.name.value, cell)
    positional = (*parameters.posonly_params, *parameters.params)
    function.positional = [function.by_keyword[parameter.name.value] for parameter in positional]
    return body


def _parameters(parameters: cst.Parameters) -> Iterator[cst.Param]:
    yield from (*parameters.posonly_params, *parameters.params, *parameters.kwonly_params)
    yield from (star for star in (parameters.star_arg, parameters.star_kwarg) if isinstance(star, cst.Param))
