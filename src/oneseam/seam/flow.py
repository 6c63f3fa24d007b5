"""At each statement of a function: which variables are bound, and which may still be read."""

import ast
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oneseam.project.target import Function
from oneseam.seam.effects import NONE, Effect, Effects, Exit, Names
from oneseam.seam.syntax import Definition, Loop, Try, With, parameters, suites

#: The names that may be read after leaving by each way.
Live = Mapping[Exit, Names]


class Bound(NamedTuple):
    surely: Names
    maybe: Names

    def after(self, effect: Effect) -> "Bound":
        surely = (self.surely - effect.unbinds) | effect.exits.get(Exit.NEXT, NONE)
        return Bound(surely, self.maybe | effect.writes)


def _live_before(effect: Effect, live: Live) -> Names:
    return effect.reads.union(live[Exit.RAISE], *(live[way] - bound for way, bound in effect.exits.items()))


def _own_suites(statement: ast.stmt) -> list[list[ast.stmt]]:
    return [] if isinstance(statement, Definition) else suites(statement)


class Flow:
    def __init__(self, function: Function, effects: Effects) -> None:
        self.effects = effects
        self.suites: list[list[ast.stmt]] = []
        self.bound_before: dict[ast.stmt, Bound] = {}
        self.live_after: dict[ast.stmt, Live] = {}
        #: Statements after which comes the end of the function (RETURN) or of a loop's round (CONTINUE).
        self.endings: dict[ast.stmt, Exit] = {}
        given = frozenset(parameter.arg for parameter in parameters(function))
        self._forward(function.body, Bound(given, given), Exit.RETURN)
        self._backward(function.body, dict.fromkeys(Exit, NONE))

    def _forward(self, suite: list[ast.stmt], bound: Bound, ending: Exit | None) -> None:
        self.suites.append(suite)
        if ending:
            self.endings[suite[-1]] = ending
        for statement in suite:
            self.bound_before[statement] = bound
            effect = self.effects.of(statement)
            for inner in _own_suites(statement):
                entered = bound.after(self.effects.entries[inner[0]])
                self._forward(inner, entered, self._ending(statement, inner))
            bound = bound.after(effect)

    def _ending(self, owner: ast.stmt, suite: list[ast.stmt]) -> Exit | None:
        if isinstance(owner, Loop) and suite is owner.body:
            return Exit.CONTINUE
        if isinstance(owner, Try) and (suite is owner.finalbody or (suite is owner.body and owner.orelse)):
            return None
        return self.endings.get(owner)

    def _backward(self, suite: Sequence[ast.stmt], live: Live) -> Names:
        """Returns what is live at the start of the suite."""
        for statement in reversed(suite):
            self.live_after[statement] = live
            self._backward_inside(statement, live)
            live = {**live, Exit.NEXT: _live_before(self.effects.of(statement), live)}
        return live[Exit.NEXT]

    def _backward_inside(self, statement: ast.stmt, live: Live) -> None:
        if isinstance(statement, Loop):
            top = _live_before(self.effects.rounds[statement], live)
            inside = {**live, Exit.NEXT: top, Exit.CONTINUE: top, Exit.BREAK: live[Exit.NEXT]}
            self._backward(statement.body, inside)
            self._backward(statement.orelse, live)
        elif isinstance(statement, Try):
            self._backward_try(statement, live)
        elif isinstance(statement, With) and self.effects.may_suppress(statement):
            self._backward(statement.body, {**live, Exit.RAISE: live[Exit.RAISE] | live[Exit.NEXT]})
        else:
            for suite in _own_suites(statement):
                self._backward(suite, live)

    def _backward_try(self, statement: Try, live: Live) -> None:
        if statement.finalbody:
            self._backward(statement.finalbody, {**live, Exit.NEXT: NONE.union(*live.values())})
            cleanup = self.effects.of_run(statement.finalbody)
            live = {way: _live_before(cleanup, {**live, Exit.NEXT: names}) for way, names in live.items()}
        caught = _live_before(self.effects.handling[statement], live)
        several = {way: names | caught for way, names in live.items()}
        for handler in statement.handlers:
            self._backward(handler.body, several if isinstance(statement, ast.TryStar) else live)
        succeeded = self._backward(statement.orelse, live)
        self._backward(statement.body, {**live, Exit.NEXT: succeeded, Exit.RAISE: caught})
