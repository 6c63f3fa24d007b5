"""What `def` and `class` do in the scope around them."""

import contextlib
from collections.abc import Iterator

import libcst as cst

from oneseam.graph.facts import NOTHING, ClassFact, Kind
from oneseam.graph.reader.annotations import promised
from oneseam.graph.reader.expressions import evaluate
from oneseam.graph.reader.scopes import ClassScope, FunctionScope, Scope
from oneseam.graph.reader.signatures import declare
from oneseam.graph.reader.spelling import called, last_name, spelling

_ACCESSORS = ("setter", "getter", "deleter")
#: How the names of property decorators end: `cached_property`, `hybrid_property`, `lazy_attribute`.
_PROPERTY_ENDINGS = ("property", "reify", "attribute")
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")


def define_function(scope: Scope, node: cst.FunctionDef) -> FunctionScope:
    """Gives the scope in which to read the body."""
    name = node.name.value
    decorators = [last_name(called(decorator.decorator)) for decorator in node.decorators]
    kind = _method_kind(name, decorators) if isinstance(scope, ClassScope) else Kind.FUNCTION
    body = declare(scope, name, kind, node.params, evaluate)
    function = body.function
    function.wrappers = [cell for cell in _decorate(scope, node, function.cell) if cell]
    function.is_fixture = "fixture" in decorators
    if node.returns:
        scope.notes.assign(promised(scope, node.returns.annotation), function.result)
    # A setter adds to the property, whose getter gives its type.
    earlier = scope.live.get(name, NOTHING) if kind is Kind.PROPERTY else NOTHING
    scope.bind(name, scope.notes.either([earlier, function.cell]))
    return body


def _method_kind(name: str, decorators: list[str]) -> Kind:
    if any(used.lower().endswith(_PROPERTY_ENDINGS) or used in _ACCESSORS for used in decorators):
        return Kind.PROPERTY
    if "classmethod" in decorators or name in _IMPLICIT_CLASS_METHODS:
        return Kind.CLASS_METHOD
    return Kind.STATIC_METHOD if "staticmethod" in decorators else Kind.METHOD


def _decorate(scope: Scope, node: cst.FunctionDef | cst.ClassDef, defined: int) -> list[int]:
    """What each decorator gives. The name itself goes on meaning the definition."""
    return [
        scope.call(evaluate(scope, used), [defined], {}, spelling(called(used)))
        for used in (decorator.decorator for decorator in node.decorators)
        if not (isinstance(used, cst.Attribute) and used.attr.value in _ACCESSORS)
    ]


@contextlib.contextmanager
def defining_class(scope: Scope, node: cst.ClassDef) -> Iterator[ClassScope]:
    notes = scope.notes
    fact = ClassFact(scope.qualified(node.name.value), notes.cell(), list(_bases(scope, node)))
    for keyword in node.keywords:
        evaluate(scope, keyword.value)
    _decorate(scope, node, fact.cell)
    body = ClassScope(scope)
    body.class_index, body.prefix = len(notes.facts.classes), fact.qualname + "."
    notes.facts.classes.append(fact)
    yield body
    body.close()
    fact.names = {body.mangled(name): cell for name, cell in body.live.items()}
    fact.fields = list(body.declared)
    if any(last_name(base.value).endswith(("Enum", "Flag", "Choices")) for base in node.bases):
        for member in notes.variables.intersection(body.live.values()):
            notes.assign(notes.converted(fact.cell, "instance"), member)
    scope.bind(node.name.value, fact.cell)


def _bases(scope: Scope, node: cst.ClassDef) -> Iterator[int]:
    for base in (argument.value for argument in node.bases):
        yield evaluate(scope, base)
        if isinstance(base, cst.Call) and last_name(base.func) == "with_metaclass":
            yield from (evaluate(scope, argument.value) for argument in base.args[1:])
