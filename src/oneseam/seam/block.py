"""One piece of a function, and what would have to pass between the two if it became a helper."""

import ast
from functools import cached_property
from typing import Literal

from oneseam.project.target import first_line
from oneseam.seam.accesses import Mode, accesses, consumed_by, loop_variables
from oneseam.seam.effects import JUMPS, NONE, Effect, Exit, Names, evaluation, outcomes
from oneseam.seam.flow import Bound
from oneseam.seam.marks import Kind, Mark, inner_scope, loop_of, marks_of
from oneseam.seam.subject import Subject
from oneseam.seam.syntax import Comprehension, Nodes, Try, last_line, parameters

Pause = Literal["", "await", "yield from"]


class Block:
    """A run of sibling statements, or one expression."""

    def __init__(self, subject: Subject, nodes: Nodes, effect: Effect | None = None) -> None:
        self.subject = subject
        self.nodes = nodes
        self.span = subject.span(nodes)
        self.statements = [node for node in nodes if isinstance(node, ast.stmt)]
        self.expression = nodes[0] if isinstance(nodes[0], ast.expr) else None
        self.first, self.last = subject.statement_of(nodes[0]), subject.statement_of(nodes[-1])
        self.lines = (
            self.expression.lineno if self.expression else first_line(self.first),
            last_line(nodes[-1]),
        )
        flow = subject.flow
        if self.expression:
            self.effect = evaluation(self.expression)
            self.accesses = accesses(self.expression, consumed=consumed_by(subject.parents[self.expression]))
            self.scoped, self.bound = _around(subject, self.expression)
            self.ending = None
        else:
            self.effect = effect or flow.effects.of_run(self.statements)
            self.accesses = subject.accesses_in(self.span)
            self.scoped, self.bound = NONE, flow.bound_before[self.first]
            self.ending = flow.endings.get(self.last)
        self.writes = self.effect.writes & subject.locals
        self.marks = [mark for mark in marks_of(subject) if mark.number in self.span]

    def holds(self, node: ast.AST | None) -> bool:
        return node is not None and self.subject.numbers[node] in self.span

    def marked(self, *kinds: Kind) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind in kinds]

    def line_of(self, name: str, *modes: Mode) -> int:
        """Where the block first touches a variable in one of these ways."""
        touching = (a for a in self.accesses if a.name == name and (not modes or a.mode in modes))
        return next((self.subject.line_of(access.node) for access in touching), self.lines[0])

    @cached_property
    def pauses(self) -> set[Kind]:
        """AWAIT and YIELD, where they pause the code around the block."""
        found = self.marked(Kind.AWAIT, Kind.YIELD)
        return {mark.kind for mark in found if not self.holds(inner_scope(self.subject, mark.node))}

    @property
    def pause(self) -> Pause:
        return "yield from" if Kind.YIELD in self.pauses else "await" if self.pauses else ""

    @cached_property
    def jumps(self) -> list[ast.AST]:
        """The `return`, `break` and `continue` statements that leave the block."""
        found = (mark.node for mark in self.marked(Kind.JUMP))
        return [jump for jump in found if not self.holds(loop_of(self.subject, jump))]

    @cached_property
    def exits(self) -> list[Exit]:
        ways = {JUMPS[type(jump)] for jump in self.jumps} | self.effect.exits.keys()
        return [way for way in Exit if way in ways]

    def is_used_outside(self, name: str) -> bool:
        return not all(self.holds(access.node) for access in self.subject.accesses_to[name])

    @cached_property
    def watched(self) -> Names:
        """Variables of closures that are made elsewhere and may exist while the block runs."""
        subject = self.subject
        if not subject.closures:
            return NONE
        horizon = subject.span([subject.outermost_loop(self.first) or self.last]).stop
        numbered = ((subject.number_of(access), access.name) for access in subject.closures)
        return frozenset(name for number, name in numbered if number < horizon and number not in self.span)

    @cached_property
    def captured(self) -> Names:
        """Variables of closures that the block makes."""
        return frozenset(access.name for access in self.accesses if access.deferred)

    def live(self, way: Exit) -> Names:
        after = self.subject.flow.live_after[self.last]
        return after[way] | after[Exit.RAISE] | self.watched

    @cached_property
    def carried(self) -> dict[Exit, Names]:
        """What the helper must hand back on each way out."""
        return {way: NONE if self.expression else self.writes & self.live(way) for way in self.exits}

    @cached_property
    def needed(self) -> Names:
        """Variables whose value from before the block may be read in it, or pass through it."""
        through = (names - self.effect.exits.get(way, NONE) for way, names in self.carried.items())
        variables = self.subject.locals | self.subject.outer.keys() | self.scoped
        return (self.effect.reads & variables).union(*through)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        # A variable that the block binds, and that nothing has bound yet, starts unbound in the helper too.
        names = self.needed - (self.writes - self.bound.maybe)
        declared = [parameter.arg for parameter in parameters(self.subject.function)]
        order = [*declared, *(access.name for access in self.accesses)]
        return tuple(sorted(names, key=order.index))

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        order = [access.name for access in self.accesses if access.mode is not Mode.READ]
        return tuple(sorted(NONE.union(*self.carried.values()), key=order.index))

    def is_bound(self, name: str) -> bool:
        """Whether reading it at the start of the block is sure to succeed."""
        outer = self.subject.outer.get(name)
        return name in self.bound.surely or (outer is not None and outer.bound)

    def in_hand(self, way: Exit, given: Names) -> Names:
        """What a helper that was given these variables is sure to hold when it leaves this way."""
        return self.effect.exits.get(way, NONE) | (given - self.effect.unbinds)

    @cached_property
    def written_after_jump(self) -> Names:
        """What a `finally` in the block assigns once a jump has begun."""
        cleanups = (
            self.subject.flow.effects.of_run(parent.finalbody)
            for jump in self.jumps
            for parent, child in self.subject.ancestry(jump)
            if isinstance(parent, Try) and self.holds(parent) and child not in parent.finalbody
        )
        return NONE.union(*(cleanup.writes for cleanup in cleanups))


def _around(subject: Subject, expression: ast.expr) -> tuple[Names, Bound]:
    """The variables of the lambdas and comprehensions around an expression, and all that is bound there."""
    statement = subject.statement_of(expression)
    effect = subject.flow.effects.of(statement)
    surely = set(subject.flow.bound_before[statement].surely - effect.unbinds)
    scoped: set[str] = set()
    iterable_of = None
    for parent, child in subject.ancestry(expression):
        if isinstance(parent, ast.comprehension) and child is parent.iter:
            iterable_of = parent
        elif isinstance(parent, Comprehension) and parent.generators[0] is not iterable_of:
            scoped |= loop_variables(parent)
            surely -= loop_variables(parent)
            made = parent.generators.index(iterable_of) if iterable_of is child else None
            if isinstance(child, ast.comprehension) and made is None:
                made = parent.generators.index(child) + 1
            targets = accesses(*(generator.target for generator in parent.generators[:made]))
            surely |= {access.name for access in targets if access.mode is Mode.WRITE}
        elif isinstance(parent, ast.Lambda) and child is parent.body:
            scoped |= {parameter.arg for parameter in parameters(parent)}
            scoped |= {access.name for access in accesses(child) if access.mode is Mode.WRITE}
            surely |= {parameter.arg for parameter in parameters(parent)}
        elif parent is not statement:
            surely |= _bound_on_the_way(parent, child)
        else:
            break
    if any(isinstance(parent, ast.Lambda | ast.GeneratorExp) for parent, _ in subject.ancestry(expression)):
        surely -= subject.flow.effects.of_run(subject.function.body).unbinds - scoped
    maybe = subject.flow.bound_before[statement].maybe | scoped
    if statement in subject.flow.effects.rounds:
        maybe |= effect.writes
    return frozenset(scoped), Bound(frozenset(surely), maybe)


def _bound_on_the_way(parent: ast.AST, child: ast.AST) -> Names:
    """What a condition or a pattern has bound by the time that this part of it is evaluated."""
    match parent:
        case ast.BoolOp() if isinstance(child, ast.expr):
            earlier = parent.values[: parent.values.index(child)]
            effects = [outcomes(operand)[isinstance(parent.op, ast.Or)] for operand in earlier]
        case ast.IfExp() if child is not parent.test:
            effects = [outcomes(parent.test)[child is parent.orelse]]
        case ast.match_case() if child is parent.guard:
            return frozenset(access.name for access in accesses(parent.pattern) if access.mode is Mode.WRITE)
        case _:
            effects = []
    return NONE.union(*(effect.exits.get(Exit.NEXT, NONE) for effect in effects))
