"""Inlining one call: the helper's body, with the call's arguments and results, must be the original code."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from oneseam.project.target import Function
from oneseam.seam.accesses import accesses, local_names
from oneseam.seam.calls import HelperCall
from oneseam.seam.effects import JUMPS, Effects, Exit, Names
from oneseam.seam.model import RefusalCode, Refused
from oneseam.seam.operands import evaluation_order, is_self_contained
from oneseam.seam.selection import is_inert, is_plain_jump
from oneseam.seam.subject import Subject
from oneseam.seam.syntax import Definition, has_walrus, is_constant, is_none, names_spelt, same, walk

_NONE = ast.Constant(None)


def fail(node: object, reason: str) -> NoReturn:
    raise Refused(RefusalCode.NOT_PROVED, getattr(node, "lineno", 1), reason)


def _differs(node: object) -> NoReturn:
    fail(node, "with the helper inlined, this line is not what the function had")


@dataclass
class Departure:
    """One `return` of the helper, in the function's terms."""

    #: The function's own jump that it stands for, or None at the end of the block.
    jump: ast.stmt | None = None
    #: The caller carries on below the call, which must be where the jump would have led.
    falls_through: bool = True
    #: Variables that the caller gets back; gets as the value of their last assignment; has overwritten.
    carried: set[str] = field(default_factory=set)
    folded: set[str] = field(default_factory=set)
    clobbered: set[str] = field(default_factory=set)

    @property
    def way(self) -> Exit:
        return JUMPS[type(self.jump)] if self.jump else Exit.NEXT


class Inlining:
    """Walks the helper and the original side by side, learning which variable stands for which."""

    def __init__(
        self,
        subject: Subject,
        helper: Function,
        call: HelperCall,
        arguments: dict[str, ast.expr],
        variables: Names,
    ) -> None:
        self.subject, self.helper, self.call = subject, helper, call
        self.body = [statement for statement in helper.body if not is_inert(statement)]
        self.locals = local_names(helper, accesses(*helper.body))
        #: The function's name for each name in the helper.
        self.names = {
            parameter: argument.id
            for parameter, argument in arguments.items()
            if isinstance(argument, ast.Name) and argument.id in variables
        }
        self.passed = frozenset(self.names.values())
        self.operands = {name: value for name, value in arguments.items() if name not in self.names}
        self.departures: list[Departure] = []

    def expression(self, original: ast.expr) -> None:
        self._node(getattr(self.body[0], "value", None), original, tail=False)
        self._finish()

    def statements(self, original: Sequence[ast.stmt]) -> int:
        """Returns how many of the original statements the helper stands for."""
        count = self._run(self.body, original, tail=True)
        if Exit.NEXT in Effects(self.subject.flow.effects.may_suppress).of_run(self.body).exits:
            self._fall_off()
        self._finish()
        return count

    def _finish(self) -> None:
        if len(set(self.names.values())) != len(self.names):
            fail(self.call.call, "two names in the helper stand for one variable of the function")
        pending = [name for name, value in self.operands.items() if not is_constant(value)]
        spelt = [name for node in walk(self.body) for name in names_spelt(node)]
        if any(spelt.count(name) != 1 or not is_self_contained(self.operands[name]) for name in pending):
            fail(self.call.call, "an argument is not evaluated exactly once, as it was")
        for node in evaluation_order(self.subject.source, self.body[0]) if pending else ():
            name = node.id if isinstance(node, ast.Name) else ""
            if pending and name == pending[0]:
                del pending[0]
            elif not isinstance(node, ast.Constant) and self.names.get(name) not in self.passed:
                break
        if pending:
            fail(self.call.call, "an argument is evaluated earlier than it was")

    def _learn(self, ours: str, theirs: str, where: ast.AST) -> None:
        renamable = ours in self.locals and ours not in self.operands
        if self.names.setdefault(ours, theirs) != theirs or not (renamable or ours == theirs):
            _differs(where)

    def _run(self, ours: Sequence[ast.stmt], theirs: Sequence[ast.stmt], *, tail: bool) -> int:
        used = 0
        for statement in ours:
            original = theirs[used] if used < len(theirs) else None
            last = tail and statement is ours[-1]
            if isinstance(statement, ast.Return):
                used += self._return(statement, original, last=last, outermost=ours is self.body)
            else:
                self._node(statement, original or _differs(statement), tail=last)
                used += 1
        return used

    def _node(self, ours: object, theirs: object, *, tail: bool, nested: bool = False) -> None:
        if isinstance(ours, ast.Name) and ours.id in self.operands:
            if not (isinstance(ours.ctx, ast.Load) and same(self.operands[ours.id], theirs)):
                _differs(ours)
        elif not isinstance(ours, ast.AST) or type(ours) is not type(theirs):
            if not same(ours, theirs):
                _differs(ours if isinstance(ours, ast.AST) else self.helper)
        elif isinstance(ours, ast.Name) and isinstance(theirs, ast.Name):
            self._learn(ours.id, theirs.id, ours)
        else:
            for name in names_spelt(ours):
                if name in self.operands:
                    _differs(ours)
                self._learn(name, name, ours)
            for name in ours._fields:
                self._field(
                    ours, getattr(ours, name, None), getattr(theirs, name, None), tail=tail, nested=nested
                )

    def _field(self, owner: ast.AST, ours: object, theirs: object, *, tail: bool, nested: bool) -> None:
        nested = nested or isinstance(owner, Definition)
        if not (isinstance(ours, list) and isinstance(theirs, list)):
            if not isinstance(ours, ast.AST) and not same(ours, theirs):
                _differs(owner)
            self._node(ours, theirs, tail=False, nested=nested)
        elif ours and isinstance(ours[0], ast.stmt) and not nested:
            if self._run(ours, theirs, tail=tail and isinstance(owner, ast.If)) != len(theirs):
                _differs(ours[-1])
        elif len(ours) != len(theirs):
            _differs(owner)
        else:
            for mine, other in zip(ours, theirs, strict=True):
                self._node(mine, other, tail=False, nested=nested)

    def _return(self, ours: ast.Return, original: ast.stmt | None, *, last: bool, outermost: bool) -> int:
        """Returns how many of the original statements this `return` stands for: one, or none."""
        value = ours.value or _NONE
        if self.call.tail:
            if not isinstance(original, ast.Return):
                _differs(ours)
            self._node(value, original.value or _NONE, tail=False)
            self.departures.append(Departure(original, falls_through=False))
            return 1
        if last and self._is_folded(value):
            self._fold(ours, original)
            return 1
        departure, jump, result = self._answer(ours, value)
        if jump:
            if type(original) is not type(jump):
                _differs(ours)
            self._node(result, getattr(original, "value", None) or _NONE, tail=False)
            departure.jump, departure.falls_through = original, False
        elif original and is_plain_jump(original) and (not (last and outermost) or self._ends_with(original)):
            departure.jump = original
        elif not last:
            _differs(ours)
        return int(departure.jump is not None)

    def _ends_with(self, jump: ast.stmt) -> bool:
        """Whether a jump that shares a line with the block went into the helper with it."""
        before = self.subject.source.line(jump.lineno)[: jump.col_offset]
        return before.rstrip().endswith(";")

    def _fall_off(self) -> None:
        if self.call.tail:
            self.departures.append(Departure(falls_through=False))
        elif self._answer(self.helper, _NONE)[1]:
            fail(self.helper, "the caller jumps where the function carried on")

    def _is_folded(self, value: ast.expr) -> bool:
        """Whether `return value` does the work of a last assignment, and is more than a handing back."""
        targets = self.call.targets
        if not targets or not all(target in self.subject.identifiers for target in targets):
            return False
        parts = value.elts if self.call.unpacks and isinstance(value, ast.Tuple) else [value]
        handed = [self.names.get(part.id) if isinstance(part, ast.Name) else None for part in parts]
        placeholders = self.call.unpacks and all(
            name or is_none(part) for name, part in zip(handed, parts, strict=True)
        )
        return handed != list(targets) and not (placeholders and None in handed)

    def _fold(self, ours: ast.Return, original: ast.stmt | None) -> None:
        names = [ast.Name(target, ast.Store()) for target in self.call.targets]
        target = ast.Tuple([*names], ast.Store()) if self.call.unpacks else names[0]
        if not isinstance(original, ast.Assign | ast.AnnAssign):
            _differs(ours)
        if not same(original.targets if isinstance(original, ast.Assign) else [original.target], [target]):
            _differs(ours)
        self._node(ours.value or _NONE, original.value, tail=False)
        self.departures.append(Departure(folded=set(self.call.targets)))

    def _answer(self, ours: ast.AST, value: ast.expr) -> tuple[Departure, ast.stmt | None, ast.expr]:
        """What the caller makes of a returned value: its assignments, its jump, and what that returns."""
        targets = self.call.targets
        parts = value.elts if self.call.unpacks and isinstance(value, ast.Tuple) else [value]
        if self.call.unpacks and (len(parts) != len(targets) or not isinstance(value, ast.Tuple)):
            fail(ours, "the helper's result does not match what the caller unpacks")
        given = dict(zip(targets or [""], parts, strict=True))
        signals = {name: part for name, part in given.items() if name not in self.subject.identifiers}
        try:
            jump = self.call.jump_for(signals)
        except ValueError:
            fail(ours, "what the caller does with this result cannot be told")
        result = getattr(jump, "value", None) or _NONE
        returned = result.id if isinstance(result, ast.Name) else None
        if returned is not None and (returned not in signals or isinstance(signals[returned], ast.Starred)):
            fail(jump, "the caller returns something other than the helper's result")
        departure = Departure()
        for target, part in given.items():
            if target == returned:
                result = part
                if departure.carried and has_walrus(part):
                    _differs(ours)
            elif is_constant(part):
                departure.clobbered |= {target} - signals.keys()
            elif target not in signals and isinstance(part, ast.Name) and part.id in self.locals:
                self._node(part, ast.Name(target), tail=False)
                departure.carried.add(target)
            else:
                fail(ours, "the helper returns something that the function did not compute")
        self.departures.append(departure)
        return departure, jump, result
