"""What differs between two tapes of one target."""

from collections.abc import Callable, Iterator

from oneseam.tape.drifts import drift_of
from oneseam.tape.model import Call, Tape
from oneseam.tape.showing import show_arguments
from oneseam.tape.verdict import Drift, DriftKind

#: Each with the name that a person knows it by.
_HEADER_FIELDS = {
    "signature": "definition",
    "smoke": "command",
    "cases": "folder of cases",
    "choices": "choices",
    "blind_spots": "blind spots",
}
_MEASURES: dict[str, Callable[[Tape], int]] = {
    "all calls": lambda tape: tape.calls,
    "percent of statements run": lambda tape: (
        100 * tape.statements.count("+") // (len(tape.statements.split()) or 1)
    ),
}


def tape_changes(old: Tape, new: Tape) -> list[Drift]:
    """Old → new: the header, the calls that both hold, and then each other test whose calls differ."""
    changes = list(_header_changes(old, new))
    name = old.function.name
    unmatched = list(new.sample)
    for call in old.sample:
        same = [other for other in unmatched if _key(other) == _key(call)]
        drifts = [(drift_of(call, other.seen, name), other) for other in same]
        if drifts:
            drift, other = min(drifts, key=lambda pair: pair[0].more + 1 if pair[0] else 0)
            unmatched.remove(other)
            changes += [drift] if drift and _differs(call, other) else []
        elif _is_whole(new, call.test):
            shown = f"{name}({show_arguments(call.seen['args'])})"
            changes.append(Drift(call.test, "inputs", "call", shown, "no longer made"))
    for call in unmatched:
        if _is_whole(old, call.test):
            shown = f"{name}({show_arguments(call.seen['args'])})"
            changes.append(Drift(call.test, "inputs", "call", "not made", shown))
    told = {change.test for change in changes}
    return [*changes, *(change for change in _tally_changes(old, new) if change.test not in told)]


def _key(call: Call) -> tuple[str, str, int]:
    return call.test, call.key, call.nth


def _differs(old: Call, new: Call) -> bool:
    """Either tape may hold just a digest where the other holds the value."""
    return bool(drift_of(new, old.seen, ""))


def _is_whole(tape: Tape, test: str) -> bool:
    tally = tape.tallies.get(test)
    return not tally or tally.calls == sum(call.test == test for call in tape.sample)


def _header_changes(old: Tape, new: Tape) -> Iterator[Drift]:
    for what, measure in _MEASURES.items():
        if measure(new) < measure(old):
            then, now = f"{measure(old):,}", f"{measure(new):,}"
            yield Drift(old.target, "inputs", what, then, now, "the new tape is weaker")
    for field, name in _HEADER_FIELDS.items():
        before, after = getattr(old, field), getattr(new, field)
        if before != after:
            kind: DriftKind = "signature" if field == "signature" else "smoke"
            yield Drift(old.target, kind, name, str(before), str(after))


def _tally_changes(old: Tape, new: Tape) -> Iterator[Drift]:
    for test in old.tallies | new.tallies:
        before, after = old.tallies.get(test), new.tallies.get(test)
        counts = [tally.calls if tally else 0 for tally in (before, after)]
        if counts[0] != counts[1] or not before or not after:
            yield Drift(test, "inputs", "number of calls", str(counts[0]), str(counts[1]))
            continue
        for part in ("inputs", "results", "effects") if old.reach == new.reach else ("inputs",):
            then, now = getattr(before, part), getattr(after, part)
            if then and now and then != now:
                yield Drift(test, "inputs" if part == "inputs" else "value", f"checksum of {part}", then, now)
                break
