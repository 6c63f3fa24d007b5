"""Expressions: each gives the cell of its value, and notes the names that it mentions."""

import dataclasses
from collections.abc import Callable
from typing import Any

import libcst as cst

from oneseam.graph.facts import BY_ITERATION, BY_KEY, NO_CLASS, NOTHING, STORED, InsertFact, Kind, StoreFact
from oneseam.graph.reader.annotations import UNIONS
from oneseam.graph.reader.idioms import Arguments, idiom_for
from oneseam.graph.reader.scopes import ComprehensionScope, FunctionScope, Scope
from oneseam.graph.reader.signatures import declare
from oneseam.graph.reader.spelling import last_name, spelling, subscripts


def evaluate(scope: Scope, node: cst.CSTNode) -> int:
    return _READERS.get(type(node), _anything)(scope, node)


def assign(scope: Scope, target: cst.BaseExpression, value: int) -> None:
    notes = scope.notes
    if type(target) is cst.Name:
        scope.bind(target.value, notes.variable(value))
    elif type(target) is cst.Attribute:
        receiver, name = evaluate(scope, target.value), scope.mangled(target.attr.value)
        # An assignment runs a property's setter, but it is no use of a function that it replaces.
        scope.mention(notes.attribute(receiver, name), spelling(target) + STORED)
        if scope.class_index != NO_CLASS:
            notes.facts.classes[scope.class_index].assigned.append(name)
        if receiver and value:
            notes.facts.stores.append(StoreFact(receiver, name, value))
    elif type(target) is cst.Subscript:
        collection, key = evaluate(scope, target.value), _key(scope, target)
        if collection and (key or value):
            notes.facts.inserts.append(InsertFact(collection, key, value))
    elif isinstance(target, cst.Tuple | cst.List):
        _unpack(scope, target, value)


def _unpack(scope: Scope, target: cst.Tuple | cst.List, value: int) -> None:
    after_star = False
    for position, element in enumerate(target.elements):
        if type(element) is cst.StarredElement:
            after_star = True
            assign(scope, element.value, value)
        else:
            assign(scope, element.value, scope.notes.element(value, BY_ITERATION if after_star else position))


def _anything(scope: Scope, node: cst.CSTNode) -> int:
    """Slow, but right for every rare node, and for those that a later Python adds."""
    for field in dataclasses.fields(node):
        value = getattr(node, field.name)
        for child in value if isinstance(value, tuple | list) else [value]:
            if isinstance(child, cst.CSTNode):
                evaluate(scope, child)
    return NOTHING


def _constant(scope: Scope, node: cst.CSTNode) -> int:
    return NOTHING


def _name(scope: Scope, node: cst.Name) -> int:
    cell = scope.read(node.value)
    if cell not in scope.notes.variables:
        scope.mention(cell, node.value)
    return cell


def _attribute(scope: Scope, node: cst.Attribute) -> int:
    receiver, name = evaluate(scope, node.value), node.attr.value
    if name == "__class__":
        return scope.notes.converted(receiver, "type")
    if name == "path" and last_name(node.value) == "sys":
        scope.notes.facts.edits_sys_path = True
    cell = scope.notes.attribute(receiver, scope.mangled(name))
    scope.mention(cell, spelling(node))
    return cell


def _call(scope: Scope, node: cst.Call) -> int:
    callee = evaluate(scope, node.func)
    positional: list[int] = []
    by_keyword: dict[str, int] = {}
    positions_known = True
    for argument in node.args:
        cell = evaluate(scope, argument.value)
        if argument.keyword:
            if cell:
                by_keyword[argument.keyword.value] = cell
        elif argument.star:
            positions_known = False
        elif positions_known:
            positional.append(cell)
    result = scope.call(callee, positional, by_keyword, spelling(node.func))
    if idiom := idiom_for(node.func):
        return scope.notes.either([result, idiom(scope, Arguments(node.args, positional, by_keyword))])
    return result


def _key(scope: Scope, node: cst.Subscript) -> int:
    for part in node.slice:
        if type(part.slice) is cst.Slice:
            for bound in filter(None, (part.slice.lower, part.slice.upper, part.slice.step)):
                evaluate(scope, bound)
    keys = [evaluate(scope, index) for index in subscripts(node)]
    return scope.notes.either(keys)


def _subscript(scope: Scope, node: cst.Subscript) -> int:
    collection, key = evaluate(scope, node.value), _key(scope, node)
    if last_name(node.value) in UNIONS:
        return key
    match subscripts(node):
        case []:
            return collection
        case [cst.Integer(evaluated_value=position)] if position < _LONGEST_RECORD:
            return scope.notes.element(collection, position)
    return scope.notes.element(collection, BY_KEY)


def _elements(scope: Scope, node: cst.Tuple | cst.List | cst.Set) -> list[int]:
    return [evaluate(scope, element) for element in node.elements]


def _tuple(scope: Scope, node: cst.Tuple) -> int:
    if any(type(element) is cst.StarredElement for element in node.elements):
        return scope.notes.sequence(*_elements(scope, node))
    return scope.notes.record(_elements(scope, node))


def _sequence(scope: Scope, node: cst.List | cst.Set) -> int:
    items = _elements(scope, node)
    return scope.notes.sequence(*items) if any(items) or not items else NOTHING


def _dict(scope: Scope, node: cst.Dict) -> int:
    keys, values = [], []
    for element in node.elements:
        if type(element) is cst.DictElement:
            keys.append(evaluate(scope, element.key))
            values.append(evaluate(scope, element.value))
        else:
            values.append(scope.notes.element(evaluate(scope, element.value), BY_KEY))
    return scope.notes.mapping(keys, values) if any(keys) or any(values) or not values else NOTHING


def _comprehension(scope: Scope, node: cst.ListComp | cst.SetComp | cst.GeneratorExp | cst.DictComp) -> int:
    inner = ComprehensionScope(scope)
    clause: cst.CompFor | None = node.for_in
    while clause:
        # Only the first iterable belongs to the scope outside.
        iterable = evaluate(scope if clause is node.for_in else inner, clause.iter)
        assign(inner, clause.target, scope.iterate(iterable))
        for condition in clause.ifs:
            evaluate(inner, condition.test)
        clause = clause.inner_for_in
    if isinstance(node, cst.DictComp):
        result = scope.notes.mapping([evaluate(inner, node.key)], [evaluate(inner, node.value)])
    else:
        result = scope.notes.sequence(evaluate(inner, node.elt))
    inner.close()
    return result


def _lambda(scope: Scope, node: cst.Lambda) -> int:
    body = declare(scope, "", Kind.FUNCTION, node.params, evaluate)

    def read_body() -> None:
        scope.notes.assign(evaluate(body, node.body), body.function.result)
        body.close()

    scope.notes.postponed.append(read_body)
    return body.function.cell


def _walrus(scope: Scope, node: cst.NamedExpr) -> int:
    value = evaluate(scope, node.value)
    while isinstance(scope, ComprehensionScope):
        scope = scope.parent
    assign(scope, node.target, value)
    return value


def _yield(scope: Scope, node: cst.Yield) -> int:
    if isinstance(node.value, cst.From):
        value = scope.iterate(evaluate(scope, node.value.item))
    else:
        value = evaluate(scope, node.value) if node.value else NOTHING
    if isinstance(scope, FunctionScope):
        function = scope.function
        if not function.yields:
            function.yields = scope.notes.variable()
            scope.notes.assign(scope.notes.collection(function.yields, function.yields), function.result)
        scope.notes.assign(value, function.yields)
    return NOTHING


def _binary(scope: Scope, node: cst.BinaryOperation) -> int:
    operands = evaluate(scope, node.left), evaluate(scope, node.right)
    # Joining collections keeps their elements, and most overloaded operators give their operands' type.
    return NOTHING if type(node.operator) is cst.Modulo else scope.notes.either(operands)


def _boolean(scope: Scope, node: cst.BooleanOperation) -> int:
    left, right = evaluate(scope, node.left), evaluate(scope, node.right)
    return right if type(node.operator) is cst.And else scope.notes.either((left, right))


def _conditional(scope: Scope, node: cst.IfExp) -> int:
    evaluate(scope, node.test)
    return scope.notes.either((evaluate(scope, node.body), evaluate(scope, node.orelse)))


def _comparison(scope: Scope, node: cst.Comparison) -> int:
    evaluate(scope, node.left)
    for comparison in node.comparisons:
        evaluate(scope, comparison.comparator)
    return NOTHING


def _unary(scope: Scope, node: cst.UnaryOperation) -> int:
    evaluate(scope, node.expression)
    return NOTHING


def _formatted(scope: Scope, node: cst.FormattedString) -> int:
    for part in node.parts:
        if type(part) is cst.FormattedStringExpression:
            for inner in (part.expression, *(part.format_spec or ())):
                evaluate(scope, inner)
    return NOTHING


def _concatenated(scope: Scope, node: cst.ConcatenatedString) -> int:
    evaluate(scope, node.left)
    return evaluate(scope, node.right)


_LONGEST_RECORD = 1000
_READERS: dict[type, Callable[[Scope, Any], int]] = {
    **dict.fromkeys([cst.SimpleString, cst.Integer, cst.Float, cst.Imaginary, cst.Ellipsis], _constant),
    **dict.fromkeys([cst.ListComp, cst.SetComp, cst.GeneratorExp, cst.DictComp], _comprehension),
    **dict.fromkeys([cst.List, cst.Set], _sequence),
    cst.Attribute: _attribute,
    cst.Await: lambda scope, node: evaluate(scope, node.expression),
    cst.BinaryOperation: _binary,
    cst.BooleanOperation: _boolean,
    cst.Call: _call,
    cst.Comparison: _comparison,
    cst.ConcatenatedString: _concatenated,
    cst.Dict: _dict,
    cst.Element: lambda scope, node: evaluate(scope, node.value),
    cst.FormattedString: _formatted,
    cst.IfExp: _conditional,
    cst.Lambda: _lambda,
    cst.Name: _name,
    cst.NamedExpr: _walrus,
    cst.StarredElement: lambda scope, node: scope.notes.element(evaluate(scope, node.value)),
    cst.Subscript: _subscript,
    cst.Tuple: _tuple,
    cst.UnaryOperation: _unary,
    cst.Yield: _yield,
}
