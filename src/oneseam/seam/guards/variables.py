"""What passes into and out of the helper must be all that the two functions share."""

from collections.abc import Iterator

from oneseam.seam.accesses import BINDING, Mode
from oneseam.seam.block import Block
from oneseam.seam.effects import Exit
from oneseam.seam.model import Refusal
from oneseam.seam.model import RefusalCode as Code
from oneseam.seam.syntax import parameters


def shares_a_variable(block: Block) -> Iterator[Refusal]:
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


def binds_late(block: Block) -> Iterator[Refusal]:
    if not block.captured:
        return
    subject = block.subject
    changing = subject.written_from(block.first, skipping=block.span) & subject.locals | block.scoped
    changing |= {name for name, outer in subject.outer.items() if outer.rebound}
    for name in sorted(block.captured & changing):
        reason = f"a closure made here would no longer see `{name}` change"
        yield Refusal(Code.LATE_BINDING, block.line_of(name), reason)


def assigns_in_expression(block: Block) -> Iterator[Refusal]:
    for name in sorted(block.effect.writes) if block.expression else ():
        elsewhere = name in block.bound.maybe or block.is_used_outside(name)
        if elsewhere or name not in block.subject.locals:
            reason = f"`{name} :=` would assign the helper's variable, not the function's"
            yield Refusal(Code.WALRUS, block.line_of(name, Mode.WRITE), reason)


def deletes_a_variable(block: Block) -> Iterator[Refusal]:
    for access in block.accesses:
        if access.mode is Mode.DELETE and access.name in block.needed & block.bound.maybe:
            reason = f"`del {access.name}` would leave the function's own variable in place"
            yield Refusal(Code.DELETES_VARIABLE, block.subject.line_of(access.node), reason)


def is_seen_halfway(block: Block) -> Iterator[Refusal]:
    early = block.effect.early_writes & block.writes
    for name in sorted(early & block.watched):
        reason = f"a closure could read `{name}` before the helper has handed it back"
        yield Refusal(Code.CLOSURE_READS, block.line_of(name, Mode.WRITE), reason)
    for name in sorted(early & block.live(Exit.RAISE)):
        reason = f"if a later line raises, `{name}` is still read, and the helper's value would be lost"
        yield Refusal(Code.SEEN_AFTER_EXCEPTION, block.line_of(name, Mode.WRITE), reason)


def hands_back_unbound(block: Block) -> Iterator[Refusal]:
    given = frozenset(filter(block.is_bound, block.inputs))
    for way, names in block.carried.items():
        for name in sorted(names - block.in_hand(way, given)):
            reason = f"`{name}` is read later, but may have no value for the helper to return"
            yield Refusal(Code.UNBOUND_OUTPUT, block.line_of(name, Mode.WRITE), reason)


def takes_unbound(block: Block) -> Iterator[Refusal]:
    for name in block.inputs:
        if not block.is_bound(name):
            reason = f"`{name}` may have no value yet, and passing it would raise"
            yield Refusal(Code.UNBOUND_INPUT, block.line_of(name), reason)


def takes_a_declaration(block: Block) -> Iterator[Refusal]:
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


def is_changed_by_finally(block: Block) -> Iterator[Refusal]:
    for way, names in block.carried.items():
        for name in sorted(names & block.written_after_jump) if way is not Exit.NEXT else ():
            reason = f"a `finally` assigns `{name}` after the helper would have read it to return it"
            yield Refusal(Code.CHANGED_BY_FINALLY, block.line_of(name, Mode.WRITE), reason)
