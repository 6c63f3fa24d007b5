"""Every reason why a block cannot become a helper that behaves exactly as it did."""

import ast
import re
from collections.abc import Callable, Iterator

from oneseam.seam.accesses import BINDING, Mode
from oneseam.seam.block import Block
from oneseam.seam.effects import Exit, may_suppress
from oneseam.seam.lifetime import changes_a_lifetime
from oneseam.seam.marks import Kind, inner_scope, marks_of
from oneseam.seam.model import Refusal
from oneseam.seam.model import RefusalCode as Code
from oneseam.seam.syntax import Definition, Jump, Try, With, last_name, parameters, walk

Refusals = Iterator[Refusal]
_ECHO = re.compile(r"[\s)]*=")
_COMPILERS = {"jit", "njit", "vectorize", "guvectorize", "cfunc", "stencil", "script", "kernel"}
_PREDICATES = {
    *("all", "any", "bool", "callable", "hasattr", "isinstance", "issubclass", "len"),
    *("startswith", "endswith", "isdigit", "isalpha", "isalnum", "isspace", "islower", "isupper"),
}


def is_not_a_value(block: Block) -> Refusals:
    node = block.expression
    if node is None:
        return
    parent = block.subject.parents[node]
    sliced = isinstance(node, ast.Tuple) and any(isinstance(part, ast.Slice) for part in node.elts)
    unevaluated = any(
        isinstance(above, ast.pattern)
        or below in (getattr(above, "annotation", None), getattr(above, "returns", None))
        or type(above).__name__ in ("TypeAlias", "TypeVar")
        for above, below in block.subject.ancestry(node)
    )
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        yield Refusal(Code.NOT_A_VALUE, node.lineno, "it is assigned to or deleted here, not read")
    elif isinstance(node, ast.Starred | ast.Slice | ast.FormattedValue) or sliced or unevaluated:
        yield Refusal(Code.NOT_A_VALUE, node.lineno, "a call cannot stand in its place")
    elif (
        isinstance(parent, ast.JoinedStr)
        or node is getattr(parent, "format_spec", None)
        or _is_echoed(block, node)
    ):
        yield Refusal(Code.NOT_A_VALUE, node.lineno, "it is part of an f-string's text")


def _is_echoed(block: Block, node: ast.expr) -> bool:
    """`f"{a + b = }"` prints its own source."""
    source = block.subject.source
    fields = (above for above, _ in block.subject.ancestry(node) if isinstance(above, ast.FormattedValue))
    return any(_ECHO.match(source.text, source.extent(field.value)[1]) for field in fields)


def is_compiled(block: Block) -> Refusals:
    subject = block.subject
    for scope in [*subject.scopes, subject.function]:
        for decorator in scope.decorator_list:
            if last_name(decorator) in _COMPILERS:
                reason = f"@{last_name(decorator)} compiles the function, and would not compile a helper"
                yield Refusal(Code.COMPILED, decorator.lineno, reason)


def reads_locals(block: Block) -> Refusals:
    for mark in marks_of(block.subject):
        if mark.kind is Kind.LOCALS and (mark.number in block.span or block.statements or block.writes):
            reason = f"`{last_name(mark.node)}` sees the function's variables by name, and they would change"
            yield Refusal(Code.READS_LOCALS, block.subject.line_of(mark.node), reason)


def reads_frame(block: Block) -> Refusals:
    subject = block.subject
    # A handler sees the helper's frame too, in the traceback of what the block raised.
    tries = {
        above
        for above, below in subject.ancestry(block.nodes[0])
        if isinstance(above, Try) and below in above.body
    }
    for mark in marks_of(subject):
        if mark.kind is not Kind.FRAME:
            continue
        handles = any(
            above in tries and isinstance(below, ast.ExceptHandler)
            for above, below in subject.ancestry(mark.node)
        )
        if (
            not (handles and not isinstance(mark.node, ast.Call | ast.keyword))
            and mark.number not in block.span
        ):
            continue
        what = last_name(mark.node) or getattr(mark.node, "arg", "")
        reason = f"`{what}` depends on the call stack, to which a helper adds a frame"
        yield Refusal(Code.READS_FRAME, block.subject.line_of(mark.node), reason)


def renames_a_definition(block: Block) -> Refusals:
    for access in block.accesses:
        if isinstance(access.node, Definition) and "__qualname__" in map(last_name, block.subject.nodes):
            reason = f"the `__qualname__` of `{access.name}` would name the helper"
            yield Refusal(Code.READS_FRAME, access.node.lineno, reason)


def shares_a_variable(block: Block) -> Refusals:
    subject = block.subject
    for access in block.accesses:
        name = access.name
        if name in block.scoped:
            continue
        if name in subject.outer:
            outer = subject.outer[name]
            shared = outer.shared or (outer.rebound and bool(block.pause))
        else:
            shared = name in subject.shared and (name in block.bound.maybe or block.is_used_outside(name))
        if shared:
            reason = f"`{name}` is shared with another function, and the helper would have only a copy"
            yield Refusal(Code.SHARED_VARIABLE, subject.line_of(access.node), reason)


def binds_late(block: Block) -> Refusals:
    if not block.captured:
        return
    subject = block.subject
    changing = subject.written_from(block.first, skipping=block.span) & subject.locals | block.scoped
    changing |= {name for name, outer in subject.outer.items() if outer.rebound}
    for name in sorted(block.captured & changing):
        reason = f"a closure made here would no longer see `{name}` change"
        yield Refusal(Code.LATE_BINDING, block.line_of(name), reason)


def assigns_in_expression(block: Block) -> Refusals:
    for name in sorted(block.effect.writes) if block.expression else ():
        elsewhere = name in block.bound.maybe or block.is_used_outside(name)
        if elsewhere or name not in block.subject.locals:
            reason = f"`{name} :=` would assign the helper's variable, not the function's"
            yield Refusal(Code.WALRUS, block.line_of(name, Mode.WRITE), reason)


def deletes_a_variable(block: Block) -> Refusals:
    for access in block.accesses:
        if access.mode is Mode.DELETE and access.name in block.needed & block.bound.maybe:
            reason = f"`del {access.name}` would leave the function's own variable in place"
            yield Refusal(Code.DELETES_VARIABLE, block.subject.line_of(access.node), reason)


def is_seen_halfway(block: Block) -> Refusals:
    early = block.effect.early_writes & block.writes
    for name in sorted(early & block.watched):
        reason = f"a closure could read `{name}` before the helper has handed it back"
        yield Refusal(Code.CLOSURE_READS, block.line_of(name, Mode.WRITE), reason)
    for name in sorted(early & block.live(Exit.RAISE)):
        reason = f"if a later line raises, `{name}` is still read, and the helper's value would be lost"
        yield Refusal(Code.SEEN_AFTER_EXCEPTION, block.line_of(name, Mode.WRITE), reason)


def hands_back_unbound(block: Block) -> Refusals:
    given = frozenset(filter(block.is_bound, block.inputs))
    for way, names in block.carried.items():
        for name in sorted(names - block.in_hand(way, given)):
            reason = f"`{name}` is read later, but may have no value for the helper to return"
            yield Refusal(Code.UNBOUND_OUTPUT, block.line_of(name, Mode.WRITE), reason)


def takes_unbound(block: Block) -> Refusals:
    for name in block.inputs:
        if not block.is_bound(name):
            reason = f"`{name}` may have no value yet, and passing it would raise"
            yield Refusal(Code.UNBOUND_INPUT, block.line_of(name), reason)


def takes_a_declaration(block: Block) -> Refusals:
    """It is the binding or the `global` that says which variable a name is, wherever it stands."""
    subject = block.subject
    kept = {*block.outputs, *block.scoped, *(parameter.arg for parameter in parameters(subject.function))}
    declared = {access.name for access in block.accesses if access.mode is not Mode.READ} - kept
    for name in sorted(declared):
        modes = {
            access.mode
            for access in subject.accesses_to[name]
            if subject.numbers[access.node] not in block.span
        }
        binds = not modes.isdisjoint(BINDING)
        if (modes and not binds) if name in subject.locals else (binds and Mode.GLOBAL not in modes):
            reason = (
                f"without these lines, `{name}` would be a different variable in the rest of the function"
            )
            yield Refusal(Code.TAKES_DECLARATION, block.line_of(name), reason)


def is_changed_by_finally(block: Block) -> Refusals:
    for way, names in block.carried.items():
        for name in sorted(names & block.written_after_jump) if way is not Exit.NEXT else ():
            reason = f"a `finally` assigns `{name}` after the helper would have read it to return it"
            yield Refusal(Code.CHANGED_BY_FINALLY, block.line_of(name, Mode.WRITE), reason)


def _tests_a_part(node: ast.expr) -> bool:
    """Whether its result may be an object whose truth it has already asked for."""
    match node:
        case ast.BoolOp():
            return not all(map(_is_plain_truth, node.values[:-1])) or _tests_a_part(node.values[-1])
        case ast.IfExp():
            return _tests_a_part(node.body) or _tests_a_part(node.orelse)
    return False


def _is_plain_truth(node: ast.expr) -> bool:
    match node:
        case ast.BoolOp():
            return all(map(_is_plain_truth, node.values))
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Constant():
            return True
    return isinstance(node, ast.Call) and last_name(node) in _PREDICATES


def is_condition(block: Block) -> bool:
    """Whether the code around an expression asks for its truth."""
    for parent, child in block.subject.ancestry(block.nodes[0]):
        if child in (getattr(parent, "test", None), getattr(parent, "guard", None)):
            return True
        if isinstance(parent, ast.BoolOp) and child is not parent.values[-1]:
            return True
        if not isinstance(parent, ast.IfExp | ast.BoolOp):
            negated = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not)
            return negated or child in getattr(parent, "ifs", ())
    return False


def tests_truth_twice(block: Block) -> Refusals:
    if block.expression and _tests_a_part(block.expression) and is_condition(block):
        reason = "an operand's `__bool__` would run in the helper, and again on its result"
        yield Refusal(Code.TRUTH_TESTED_TWICE, block.lines[0], reason)


def _catches(statement: ast.AST) -> set[str]:
    """The exceptions that a statement may stop, by name."""
    if isinstance(statement, With) and may_suppress(statement):
        return {"Exception", *map(last_name, walk(statement.items))}
    caught: set[str] = set()
    for handler in statement.handlers if isinstance(statement, Try) else ():
        caught.update(map(last_name, walk([handler.type])) if handler.type else ["BaseException"])
    return caught


def cannot_delegate(block: Block) -> Refusals:
    if Kind.YIELD not in block.pauses:
        return
    subject, pause = block.subject, block.marked(Kind.YIELD)[0].node
    line = subject.line_of(pause)
    if isinstance(subject.function, ast.AsyncFunctionDef) or inner_scope(subject, block.nodes[0]):
        yield Refusal(Code.CANNOT_DELEGATE, line, "`yield from` cannot stand in for a `yield` here")
    for node in walk(block.nodes):
        stops_closing = _catches(node) & {"GeneratorExit", "BaseException"}
        if stops_closing or any(
            isinstance(part, Jump | ast.Yield) for part in walk(getattr(node, "finalbody", ()))
        ):
            reason = "it can stop a `close()`, which `yield from` would carry on with"
            yield Refusal(Code.CANNOT_DELEGATE, subject.line_of(node), reason)


def loses_stop_iteration(block: Block) -> Refusals:
    if not block.pause:
        return
    advances = not {"next", "send", "__next__", "StopIteration"}.isdisjoint(map(last_name, walk(block.nodes)))
    telling = {"StopIteration", "RuntimeError", *(["Exception", "BaseException"] if advances else [])}
    for parent, child in block.subject.ancestry(block.nodes[0]):
        if isinstance(parent, Try | With) and child in parent.body and _catches(parent) & telling:
            reason = "a StopIteration would leave the helper as a RuntimeError, and this line can tell"
            yield Refusal(Code.STOP_ITERATION, parent.lineno, reason)


GUARDS: tuple[Callable[[Block], Refusals], ...] = (
    is_not_a_value,
    is_compiled,
    reads_locals,
    reads_frame,
    renames_a_definition,
    shares_a_variable,
    binds_late,
    assigns_in_expression,
    deletes_a_variable,
    is_seen_halfway,
    is_changed_by_finally,
    hands_back_unbound,
    takes_unbound,
    takes_a_declaration,
    tests_truth_twice,
    cannot_delegate,
    loses_stop_iteration,
    changes_a_lifetime,
)


def first_refusal(block: Block) -> Refusal | None:
    return next((refusal for guard in GUARDS for refusal in guard(block)), None)
