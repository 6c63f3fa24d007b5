"""What each statement does to the variables, in a form that adds up over any run of statements."""

import ast
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from oneseam.seam.accesses import Mode, accesses
from oneseam.seam.syntax import Comprehension, Loop, Try, With, children

Names = frozenset[str]
NONE: Names = frozenset()


class Exit(Enum):
    NEXT = "next"
    RETURN = "return"
    BREAK = "break"
    CONTINUE = "continue"
    RAISE = "raise"


JUMPS: dict[type[ast.AST], Exit] = {
    ast.Return: Exit.RETURN,
    ast.Break: Exit.BREAK,
    ast.Continue: Exit.CONTINUE,
}


class Effect(NamedTuple):
    #: Each way out, bar an exception, with the names that are surely bound on that way.
    exits: Mapping[Exit, Names]
    #: Names whose earlier value may be read.
    reads: Names = NONE
    writes: Names = NONE
    unbinds: Names = NONE
    #: Writes after which something may still raise, or run other code.
    early_writes: Names = NONE
    raises: bool = False

    def then(self, later: "Effect") -> "Effect":
        bound = self.exits.get(Exit.NEXT, NONE)
        kept = bound - later.unbinds
        exits = dict(self.exits)
        exits.pop(Exit.NEXT, None)
        for way, names in later.exits.items():
            if way is not Exit.NEXT or way in self.exits:
                _meet(exits, way, kept | names)
        return Effect(
            exits,
            self.reads | (later.reads - bound),
            self.writes | later.writes,
            self.unbinds | later.unbinds,
            (self.writes if later.raises else self.early_writes) | later.early_writes,
            self.raises or later.raises,
        )

    def otherwise(self, other: "Effect") -> "Effect":
        exits = dict(self.exits)
        for way, names in other.exits.items():
            _meet(exits, way, names)
        return Effect(
            exits,
            self.reads | other.reads,
            self.writes | other.writes,
            self.unbinds | other.unbinds,
            self.early_writes | other.early_writes,
            self.raises or other.raises,
        )

    def partly(self) -> "Effect":
        """Any part of it, any number of times."""
        return self._replace(exits={Exit.NEXT: NONE}, early_writes=self.writes, raises=True)

    def redirected(self, ways: Mapping[Exit, Exit | None]) -> "Effect":
        exits: dict[Exit, Names] = {}
        for way, names in self.exits.items():
            if new := ways.get(way, way):
                _meet(exits, new, names)
        return self._replace(exits=exits)

    def finally_(self, cleanup: "Effect") -> "Effect":
        """The cleanup runs on every way out, and after an exception at any point."""
        ways = [
            self._replace(exits={Exit.NEXT: names}).then(cleanup).redirected({Exit.NEXT: way})
            for way, names in self.exits.items()
        ]
        failed = self.partly().then(cleanup).redirected({Exit.NEXT: None})
        return functools.reduce(Effect.otherwise, ways, failed)


def _meet(exits: dict[Exit, Names], way: Exit, names: Names) -> None:
    exits[way] = exits[way] & names if way in exits else names


NOTHING = Effect({Exit.NEXT: NONE})
_RUNS_CODE = NOTHING._replace(raises=True)
_UNREACHABLE = Effect({})


def _surely_assigned(node: ast.AST) -> set[str]:
    """The walrus targets that no short circuit can skip."""
    found: set[str] = set()
    pending = [node]
    while pending:
        match part := pending.pop():
            case ast.NamedExpr():
                found.add(part.target.id)
                pending.append(part.value)
            case ast.BoolOp(values=[first, *_]) | ast.IfExp(test=first):
                pending.append(first)
            case ast.Compare():
                pending += [part.left, part.comparators[0]]
            case _ if not isinstance(part, Comprehension | ast.Lambda | ast.stmt):
                pending += children(part)
    return found


def _touching(node: ast.AST | None, *, binds: bool) -> Effect:
    """The effect of evaluating an expression or, if it `binds`, of a target or a simple statement."""
    if node is None or isinstance(node, ast.Constant):
        return NOTHING
    found = accesses(node)
    reads = frozenset(a.name for a in found if a.mode in (Mode.READ, Mode.DELETE))
    unbinds = frozenset(a.name for a in found if a.mode is Mode.DELETE)
    written = [a for a in found if a.mode is Mode.WRITE]
    writes = frozenset(a.name for a in written) | unbinds
    bound = _surely_assigned(node) if written else set()
    if binds and written:
        walruses = {part.target for part in ast.walk(node) if isinstance(part, ast.NamedExpr)}
        bound |= {a.name for a in written if a.node not in walruses}
    plain = binds and isinstance(node, ast.Name)
    return Effect({Exit.NEXT: frozenset(bound)}, reads, writes, unbinds, NONE if plain else writes, not plain)


def _target(node: ast.AST | None) -> Effect:
    effect = _touching(node, binds=True)
    # Unpacking is over before the first of several plain names is bound.
    if isinstance(node, ast.Tuple | ast.List) and all(isinstance(part, ast.Name) for part in node.elts):
        return effect._replace(early_writes=NONE)
    return effect


def outcomes(test: ast.expr) -> tuple[Effect, Effect]:
    """The effect of a condition where it is true, and where it is false."""
    match test:
        case ast.UnaryOp(op=ast.Not()):
            return outcomes(test.operand)[::-1]
        case ast.BoolOp():
            step = 1 if isinstance(test.op, ast.And) else -1
            going_on, decided = NOTHING, _UNREACHABLE
            for operand in test.values:
                goes_on, decides = outcomes(operand)[::step]
                going_on, decided = going_on.then(goes_on), decided.otherwise(going_on.then(decides))
            return (going_on, decided) if step == 1 else (decided, going_on)
    effect = _touching(test, binds=False)
    return effect, effect


def evaluation(value: ast.expr | None) -> Effect:
    if isinstance(value, ast.BoolOp):
        return Effect.otherwise(*outcomes(value))
    return _touching(value, binds=False)


def _in_turn(effects: Iterable[Effect]) -> Effect:
    return functools.reduce(Effect.then, effects, NOTHING)


class Effects:
    """The effects of one function's statements, each worked out once."""

    def __init__(self, may_suppress: Callable[[With], bool]) -> None:
        self.may_suppress = may_suppress
        self._known: dict[ast.stmt, Effect] = {}
        #: By a suite's first statement: what happens between the start of its owner and the suite.
        self.entries: dict[ast.stmt, Effect] = {}
        #: By loop: the effect from the top of a round to the end of the loop.
        self.rounds: dict[ast.stmt, Effect] = {}
        #: By try statement: the effect from an exception to the end of the handlers.
        self.handling: dict[ast.stmt, Effect] = {}

    def of(self, statement: ast.stmt) -> Effect:
        if statement not in self._known:
            self._known[statement] = self._work_out(statement)
        return self._known[statement]

    def of_run(self, statements: Sequence[ast.stmt]) -> Effect:
        return _in_turn([self.of(statement) for statement in statements])

    def _enter(self, entry: Effect, suite: Sequence[ast.stmt]) -> Effect:
        if suite:
            self.entries[suite[0]] = entry
        return entry.then(self.of_run(suite))

    def _work_out(self, node: ast.stmt) -> Effect:
        match node:
            case ast.Assign():
                return _in_turn([evaluation(node.value), *map(_target, node.targets)])
            case ast.AnnAssign(value=ast.expr() as value):
                return _in_turn([evaluation(node.annotation), evaluation(value), _target(node.target)])
            case ast.AugAssign(target=ast.Name(id=name)):
                operands = _RUNS_CODE._replace(reads=frozenset([name])).then(evaluation(node.value))
                return _in_turn([operands, _RUNS_CODE, _target(node.target)])
            case ast.Return() | ast.Break() | ast.Continue():
                return evaluation(getattr(node, "value", None)).redirected({Exit.NEXT: JUMPS[type(node)]})
            case ast.Raise():
                return _touching(node, binds=False).redirected({Exit.NEXT: None})
            case ast.Expr():
                return evaluation(node.value)
            case ast.Pass() | ast.Global() | ast.Nonlocal():
                return NOTHING
            case ast.If():
                true, false = outcomes(node.test)
                return self._enter(true, node.body).otherwise(self._enter(false, node.orelse))
            case ast.For() | ast.AsyncFor() | ast.While():
                return self._loop(node)
            case ast.With() | ast.AsyncWith():
                return self._with(node)
            case ast.Try() | ast.TryStar():
                return self._try(node)
            case ast.Match():
                return self._match(node)
        return _touching(node, binds=True)

    def _loop(self, loop: Loop) -> Effect:
        if isinstance(loop, ast.While):
            start, (again, done) = NOTHING, outcomes(loop.test)
            endless = isinstance(loop.test, ast.Constant) and bool(loop.test.value)
        else:
            start, again, done = evaluation(loop.iter), _RUNS_CODE.then(_target(loop.target)), _RUNS_CODE
            endless = False
        earlier = again.then(self.of_run(loop.body)).partly()
        leaving = self._enter(earlier.then(again), loop.body)
        leaving = leaving.redirected({Exit.NEXT: None, Exit.CONTINUE: None, Exit.BREAK: Exit.NEXT})
        ending = self._enter(earlier.then(done), loop.orelse)
        self.rounds[loop] = leaving.otherwise(ending.redirected({Exit.NEXT: None}) if endless else ending)
        for suite in filter(None, (loop.body, loop.orelse)):
            self.entries[suite[0]] = start.then(self.entries[suite[0]])
        return start.then(self.rounds[loop])

    def _with(self, statement: With) -> Effect:
        first, *others = (
            evaluation(item.context_expr).then(_target(item.optional_vars)) for item in statement.items
        )
        whole = self._enter(_in_turn([first, *others]), statement.body).finally_(_RUNS_CODE)
        if not self.may_suppress(statement):
            return whole
        return whole.otherwise(first.then(_in_turn([*others, self.of_run(statement.body)]).partly()))

    def _try(self, statement: Try) -> Effect:
        body = self._enter(NOTHING, statement.body)
        self._enter(body, statement.orelse)
        failed, handling = body.partly(), _UNREACHABLE
        for handler in statement.handlers:
            name = frozenset([handler.name] if handler.name else [])
            entry = evaluation(handler.type).then(Effect({Exit.NEXT: name}, writes=name))
            self._enter(failed.then(entry), handler.body)
            handled = entry.then(self.of_run(handler.body))
            if name:
                handled = handled.finally_(NOTHING._replace(writes=name, unbinds=name))
            handling = handling.otherwise(handled)
            # Several `except*` handlers can run, one after another.
            failed = failed.then(
                (handled if isinstance(statement, ast.TryStar) else evaluation(handler.type)).partly()
            )
        if isinstance(statement, ast.TryStar):
            handling = handling.then(handling.partly())
        self.handling[statement] = handling
        whole = body.then(self.of_run(statement.orelse)).otherwise(failed.then(handling))
        if not statement.finalbody:
            return whole
        self._enter(whole.partly(), statement.finalbody)
        return whole.finally_(self.of_run(statement.finalbody))

    def _match(self, statement: ast.Match) -> Effect:
        unmatched, whole = evaluation(statement.subject), _UNREACHABLE
        for case in statement.cases:
            entry = _target(case.pattern).then(outcomes(case.guard)[0] if case.guard else NOTHING)
            whole = whole.otherwise(self._enter(unmatched.then(entry), case.body))
            unmatched = unmatched.then(entry.partly())
        last = statement.cases[-1]
        return whole if _matches_all(last.pattern) and not last.guard else whole.otherwise(unmatched)


def _matches_all(pattern: ast.pattern) -> bool:
    return isinstance(pattern, ast.MatchAs) and (not pattern.pattern or _matches_all(pattern.pattern))
