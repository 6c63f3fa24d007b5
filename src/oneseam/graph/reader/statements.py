"""Blocks and branches: the order in which bindings are made."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import libcst as cst

from oneseam.graph.facts import FileFacts
from oneseam.graph.reader import assignments, imports
from oneseam.graph.reader.annotations import promised
from oneseam.graph.reader.definitions import define_function, defining_class
from oneseam.graph.reader.expressions import assign, evaluate
from oneseam.graph.reader.notes import Notes
from oneseam.graph.reader.patterns import read_pattern
from oneseam.graph.reader.scopes import Bindings, ModuleScope, Scope
from oneseam.graph.reader.spelling import called, last_name, spelling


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
        assign(scope, node.target, scope.iterate(evaluate(scope, node.iter)))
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
        where = spelling(called(item.item))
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


def _function(scope: Scope, node: cst.FunctionDef) -> None:
    body = define_function(scope, node)

    def read_body() -> None:
        _block(body, node.body)
        body.close()

    scope.notes.postponed.append(read_body)


def _class(scope: Scope, node: cst.ClassDef) -> None:
    with defining_class(scope, node) as body:
        _block(body, node.body)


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
