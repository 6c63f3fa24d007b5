"""The proof: inline the helper back, and require the original function and all of its meaning.

It reads both texts afresh with `ast` and takes nothing from the codemod, so it judges anyone's patch.
"""

import ast
from collections.abc import Callable, Sequence
from typing import TypeVar

from oneseam.project.errors import BadInput
from oneseam.seam.block import Block
from oneseam.seam.calls import HelperCall, call_at, call_in
from oneseam.seam.effects import Exit
from oneseam.seam.guards.every import require_safe
from oneseam.seam.inline import Departure, Inlining, fail
from oneseam.seam.model import ALONE, Refusal, RefusalCode, Refused, Surroundings
from oneseam.seam.patch import Patch
from oneseam.seam.resolution import require_same_in_caller, require_same_in_helper, resolution_of
from oneseam.seam.selection import is_inert
from oneseam.seam.source import read
from oneseam.seam.syntax import Definition, same

TOO_DEEP = Refusal(RefusalCode.UNREADABLE, 1, "the function is nested too deeply to analyse")
Proved = TypeVar("Proved")


def prove(
    before: bytes, after: bytes, qualname: str, helper: str, surroundings: Surroundings = ALONE
) -> Refusal | None:
    """None means that `after` is `before` with one helper extracted, and no other change."""
    return attempt(lambda: require_proof(Patch(read(before), read(after), qualname, helper, surroundings)))


def attempt(proving: Callable[[], Proved]) -> Proved | Refusal:
    """What cannot be read or analysed is not proved either."""
    try:
        return proving()
    except Refused as refused:
        return refused.refusal
    except BadInput as error:
        return Refusal(RefusalCode.NOT_PROVED, 1, error.message)
    except RecursionError:
        return TOO_DEEP


def require_proof(patch: Patch) -> None:
    patch.require_rest_unchanged()
    patch.require_plain_helper()
    comparison = _Comparison(patch)
    comparison.suite(patch.caller.function.body, patch.original.function.body)
    if not comparison.sites:
        fail(patch.helper.function, "the function does not call the helper")
    before, helper = resolution_of(patch.original), resolution_of(patch.helper)
    require_same_in_caller(before, resolution_of(patch.caller), patch.caller.function)
    for block, inlining in comparison.sites:
        require_safe([block])
        patch.require_right_home(block, inlining.call, inlining.names)
        require_same_in_helper(before, helper, inlining.names, block.scoped, patch.helper.function)
        _require_inputs(block, inlining)
        for departure in inlining.departures:
            _require_outputs(block, inlining, departure)


class _Comparison:
    """Walks the function before and after, which may differ only where it calls the helper."""

    def __init__(self, patch: Patch) -> None:
        self.patch = patch
        self.subject = patch.original
        self.name = patch.helper.function.name
        self.sites: list[tuple[Block, Inlining]] = []
        match [statement for statement in patch.helper.function.body if not is_inert(statement)]:
            case []:
                fail(patch.helper.function, "the helper does nothing")
            case body:
                self.is_expression = (
                    len(body) == 1 and isinstance(body[0], ast.Return) and bool(body[0].value)
                )

    def suite(self, after: Sequence[ast.stmt], before: Sequence[ast.stmt]) -> None:
        new, old = ([each for each in side if not is_inert(each)] for side in (after, before))
        while new and old:
            call = None if self.is_expression else call_at(new, self.name, self._is_fresh)
            if call:
                inlining = self._inlining(call, frozenset())
                count = inlining.statements(old)
                if not count:
                    fail(call.call, "the helper stands for none of the function's statements")
                moved = before[before.index(old[0]) : before.index(old[count - 1]) + 1]
                self.sites.append((Block(self.subject, moved), inlining))
            else:
                self._node(new[0], old[0], new[0])
            new, old = (new[call.length :], old[count:]) if call else (new[1:], old[1:])
        if new or old:
            fail((new or after or old)[-1 if old else 0], "a statement was added or dropped here")

    def _is_fresh(self, name: str) -> bool:
        return name not in self.subject.identifiers

    def _inlining(self, call: HelperCall, scoped: frozenset[str]) -> Inlining:
        variables = frozenset(self.subject.locals | self.subject.outer.keys() | scoped)
        return Inlining(self.subject, self.patch.helper.function, call, self.patch.arguments(call), variables)

    def _node(self, new: object, old: object, where: ast.AST) -> None:
        if isinstance(new, ast.expr) and isinstance(old, ast.expr) and self._is_site(new, old):
            return
        if isinstance(new, list) and isinstance(old, list):
            if any(isinstance(each, ast.stmt) for each in new + old):
                if not isinstance(where, Definition):
                    self.suite(new, old)
                    return
            elif len(new) == len(old):
                for one, other in zip(new, old, strict=True):
                    self._node(one, other, where)
                return
        elif isinstance(new, ast.AST) and type(new) is type(old):
            for name in new._fields:
                self._node(
                    getattr(new, name, None),
                    getattr(old, name, None),
                    new if hasattr(new, "lineno") else where,
                )
            return
        if not same(new, old):
            fail(where, "this line changed, and not by a call of the helper")

    def _is_site(self, new: ast.expr, old: ast.expr) -> bool:
        call = call_in(new, self.name) if self.is_expression else None
        # `await helper()` may be the old `await`, with a plain helper under it.
        if not call or (call.pause and not self.patch.pause) or same(new, old):
            return False
        block = Block(self.subject, [old])
        inlining = self._inlining(call, block.scoped)
        inlining.expression(old)
        self.sites.append((block, inlining))
        return True


def _require_inputs(block: Block, inlining: Inlining) -> None:
    own = {theirs for ours, theirs in inlining.names.items() if ours in inlining.locals}
    for name in sorted((own & set(block.inputs)) - inlining.passed):
        fail(inlining.call.call, f"the helper needs `{name}`, and is not given it")
    for name in sorted(inlining.passed):
        if not block.is_bound(name):
            fail(inlining.call.call, f"`{name}` may have no value yet, and passing it would raise")


def _require_outputs(block: Block, inlining: Inlining, departure: Departure) -> None:
    way, call = departure.way, inlining.call.call
    if departure.jump and departure.jump not in block.jumps:
        fail(departure.jump, "this jump stayed inside the block, and has become a return")
    if way not in block.exits:
        return
    # The end of the block and a jump can stand for each other where they lead to the same place.
    if departure.falls_through != (way is Exit.NEXT) and block.ending is not (
        way if departure.jump else Exit.RETURN
    ):
        fail(call, "the function would carry on from a different place")
    for name in sorted(block.carried[way] - departure.carried - departure.folded):
        fail(call, f"`{name}` is read later, and the helper does not hand it back")
    stale = block.written_after_jump if departure.jump else frozenset()
    in_hand = (block.in_hand(way, inlining.passed) & block.writes) - stale
    for name in sorted((departure.carried - in_hand) | (departure.folded & block.captured)):
        fail(call, f"the helper may not hold the value of `{name}` that it hands back")
    for name in sorted(departure.clobbered):
        if name in block.live(way) or name not in block.subject.locals:
            fail(call, f"`{name}` is overwritten with a placeholder, and is read later")
