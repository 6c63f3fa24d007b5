"""Blocks, branches and definitions: the order in which bindings are made."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import libcst as cst

from oneseam.graph.facts import NOTHING, ClassFact, FileFacts, Kind
from oneseam.graph.reader import assignments, imports
from oneseam.graph.reader.annotations import promised
from oneseam.graph.reader.expressions import assign, evaluate
from oneseam.graph.reader.notes import Notes
from oneseam.graph.reader.patterns import read_pattern
from oneseam.graph.reader.scopes import Bindings, ClassScope, FunctionScope, ModuleScope, Scope
from oneseam.graph.reader.signatures import declare
from oneseam.graph.reader.spelling import last_name, spelling

_ACCESSORS = ("setter", "getter", "deleter")


def read_module(module: cst.Module) -> FileFacts:
    notes = Notes()
    scope = ModuleScope(notes)
    _block(scope, module)
    scope.close()
    notes.facts.names = scope.live
    while notes.postponed:
        notes.postponed.popleft()()
    return notes.facts


def _block(scope: Scope, node: Any) -> None:
    for statement in node.body:
        if reader := _READERS.get(type(statement)):
            reader(scope, statement)


@contextlib.contextmanager
def _alternatives(scope: Scope) -> Iterator[list[Bindings]]:
    """Collects the bindings at the end of each branch, and goes on with all of them."""
    was_conditional, scope.conditional = scope.conditional, True
    ends: list[Bindings] = []
    yield ends
    scope.conditional = was_conditional
    if ends:
        scope.merge(ends)


def _branch(scope: Scope, body: cst.BaseSuite, ends: list[Bindings]) -> None:
    _block(scope, body)
    last: cst.CSTNode = body.body[-1] if body.body else body
    if type(last) is cst.SimpleStatementLine:
        last = last.body[-1]
    if type(last) not in (cst.Return, cst.Raise):
        ends.append(scope.live)


def _if(scope: Scope, node: cst.If) -> None:
    clause: cst.If | cst.Else | None = node
    with _alternatives(scope) as ends:
        while isinstance(clause, cst.If):
            evaluate(scope, clause.test)
            if type(clause.test) is cst.Comparison and last_name(clause.test.left) == "__name__":
                scope.notes.facts.is_script = True
            otherwise, was_eager = dict(scope.live), scope.eager
            scope.eager = was_eager and last_name(clause.test) != "TYPE_CHECKING"
            _branch(scope, clause.body, ends)
            scope.live, scope.eager, clause = otherwise, was_eager, clause.orelse
        if clause:
            _branch(scope, clause.body, ends)
        else:
            ends.append(scope.live)


def _loop(scope: Scope, node: cst.For | cst.While) -> None:
    outer_entry, before = scope.loop_entry, dict(scope.live)
    if isinstance(node, cst.For):
        assign(scope, node.target, scope.notes.element(evaluate(scope, node.iter)))
    else:
        evaluate(scope, node.test)
    scope.loop_entry = dict(scope.live)
    _block(scope, node.body)
    scope.loop_entry = outer_entry
    scope.merge([scope.live, before])
    if node.orelse:
        broken_out = dict(scope.live)
        _block(scope, node.orelse.body)
        scope.merge([scope.live, broken_out])


def _try(scope: Scope, node: cst.Try | cst.TryStar) -> None:
    before = dict(scope.live)
    with _alternatives(scope) as ends:
        _block(scope, node.body)
        finished = dict(scope.live)
        scope.merge([before, finished])
        interrupted = scope.live
        for handler in node.handlers:
            scope.live = dict(interrupted)
            if handler.type:
                evaluate(scope, handler.type)
                if handler.name:
                    assign(scope, handler.name.name, promised(scope, handler.type))
            _branch(scope, handler.body, ends)
        scope.live = finished
        if node.orelse:
            _block(scope, node.orelse.body)
        ends.append(scope.live)
    if node.finalbody:
        _block(scope, node.finalbody.body)


def _with(scope: Scope, node: cst.With) -> None:
    protocol = ("__aenter__", "__aexit__") if node.asynchronous else ("__enter__", "__exit__")
    for item in node.items:
        manager = evaluate(scope, item.item)
        where = spelling(item.item.func if isinstance(item.item, cst.Call) else item.item)
        entered, _ = (scope.call(scope.notes.attribute(manager, name), [], {}, where) for name in protocol)
        if item.asname:
            assign(scope, item.asname.name, entered)
    _block(scope, node.body)


def _match(scope: Scope, node: cst.Match) -> None:
    subject = evaluate(scope, node.subject)
    before = scope.live
    with _alternatives(scope) as ends:
        for case in node.cases:
            scope.live = dict(before)
            shown = read_pattern(scope, case.pattern, subject)
            if shown and isinstance(node.subject, cst.Name) and node.subject.value in before:
                scope.live[node.subject.value] = shown
            if case.guard:
                evaluate(scope, case.guard)
            _branch(scope, case.body, ends)
        ends.append(before)


def _kind(scope: Scope, node: cst.FunctionDef) -> Kind:
    if not isinstance(scope, ClassScope):
        return Kind.FUNCTION
    for decorator in node.decorators:
        used = decorator.decorator
        name = last_name(used.func if isinstance(used, cst.Call) else used)
        if name.lower().endswith(("property", "reify", "attribute")) or name in _ACCESSORS:
            return Kind.PROPERTY
        if name == "staticmethod":
            return Kind.STATIC_METHOD
        if name == "classmethod":
            return Kind.CLASS_METHOD
    implicit = node.name.value in ("__new__", "__init_subclass__", "__class_getitem__")
    return Kind.CLASS_METHOD if implicit else Kind.METHOD


def _decorate(scope: Scope, decorators: Sequence[cst.Decorator], defined: int) -> list[int]:
    """What each decorator gives. The name itself goes on meaning the definition."""
    return [
        scope.call(evaluate(scope, used), [defined], {}, spelling(used))
        for used in (decorator.decorator for decorator in decorators)
        if not (isinstance(used, cst.Attribute) and used.attr.value in _ACCESSORS)
    ]


def _function(scope: Scope, node: cst.FunctionDef) -> None:
    name, kind = node.name.value, _kind(scope, node)
    body = declare(scope, name, kind, node.params, evaluate)
    function = body.function
    function.wrappers = [cell for cell in _decorate(scope, node.decorators, function.cell) if cell]
    if node.returns:
        scope.notes.assign(promised(scope, node.returns.annotation), function.result)
    # A setter adds to the property, whose getter gives its type.
    earlier = scope.live.get(name, NOTHING) if kind is Kind.PROPERTY else NOTHING
    scope.bind(name, scope.notes.either([earlier, function.cell]))
    scope.notes.postponed.append(lambda: _function_body(body, node))


def _function_body(scope: FunctionScope, node: cst.FunctionDef) -> None:
    _block(scope, node.body)
    scope.close()


def _class(scope: Scope, node: cst.ClassDef) -> None:
    bases = []
    for base in (argument.value for argument in node.bases):
        bases.append(evaluate(scope, base))
        if isinstance(base, cst.Call) and last_name(base.func) == "with_metaclass":
            bases += [evaluate(scope, argument.value) for argument in base.args[1:]]
    for keyword in node.keywords:
        evaluate(scope, keyword.value)
    classes = scope.notes.facts.classes
    fact = ClassFact(scope.prefix + node.name.value, scope.notes.cell(), bases)
    body = ClassScope(scope)
    body.class_index, body.prefix = len(classes), fact.qualname + "."
    classes.append(fact)
    _decorate(scope, node.decorators, fact.cell)
    _block(body, node.body)
    body.close()
    fact.names = {body.mangled(name): cell for name, cell in body.live.items()}
    fact.fields = list(body.declared)
    scope.bind(node.name.value, fact.cell)


_READERS: dict[type, Callable[[Scope, Any], None]] = {
    cst.AnnAssign: assignments.read_annotated,
    cst.Assert: assignments.read_assert,
    cst.Assign: assignments.read_assign,
    cst.AugAssign: assignments.read_augmented,
    cst.ClassDef: _class,
    cst.Del: assignments.read_delete,
    cst.Expr: assignments.read_expression,
    cst.For: _loop,
    cst.FunctionDef: _function,
    cst.Global: assignments.read_global,
    cst.If: _if,
    cst.Import: imports.read_import,
    cst.ImportFrom: imports.read_import_from,
    cst.Match: _match,
    cst.Nonlocal: assignments.read_nonlocal,
    cst.Raise: assignments.read_raise,
    cst.Return: assignments.read_return,
    cst.SimpleStatementLine: _block,
    cst.Try: _try,
    cst.TryStar: _try,
    cst.TypeAlias: assignments.read_type_alias,
    cst.While: _loop,
    cst.With: _with,
}
