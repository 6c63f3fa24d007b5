"""Which call of a later run is which call of the tape."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from oneseam.probe.calls.tally import BY_ORDER, UNORDERED
from oneseam.tape.model import Call, Tally
from oneseam.tape.observation import Place, Taken

#: Off the main thread, calls with one key come in any order, so this many are taken to choose among.
ALIKE = 25
#: In a test that is taken whole, a few calls beyond the expected ones are taken too, to report them.
SPARE = 3
Wanted = dict[str, dict[str, Any]]


def key_of(place: Place, tally: Tally) -> tuple[str, int]:
    """A call's key and ordinal, as the tape spells them."""
    ordinal = 0 if place.test == UNORDERED else place.nth if tally.keyed else place.position
    return f"{place.key:08x}" if tally.keyed else "", ordinal


def wanted_calls(keys: Mapping[str, Sequence[tuple[int, int]]], whole: Mapping[str, int]) -> Wanted:
    """The probe's plan: by test, the calls with these keys and ordinals, or all of so many."""
    wanted: Wanted = {test: {"first": calls + SPARE} for test, calls in whole.items()}
    for test, calls in keys.items():
        if test == UNORDERED:
            calls = [(key, nth) for key, _ in calls if key != BY_ORDER for nth in range(ALIKE)]
        wanted.setdefault(test, {"calls": list(calls)})
    return wanted


def wanted_by(sample: Sequence[Call], tallies: Mapping[str, Tally]) -> Wanted:
    keys = defaultdict(list)
    for call in sample:
        keys[call.test].append((int(call.key, 16) if call.key else BY_ORDER, call.nth))
    whole = {
        test: calls
        for test, taped in keys.items()
        if (calls := tallies[test].calls) == len(taped)
        or (calls and test == UNORDERED and not tallies[test].keyed)
    }
    return wanted_calls(keys, whole)


def match(
    sample: Sequence[Call],
    taken: Sequence[Taken],
    tallies: Mapping[str, Tally],
    distance: Callable[[Call, Taken], int],
) -> list[Taken | None]:
    """A partner for each call of the sample. Among several with its key, the one most like it."""
    candidates = defaultdict(list)
    for each in taken:
        if tally := tallies.get(each.place.test):
            candidates[each.place.test, *key_of(each.place, tally)].append(each)
    groups = [candidates[call.test, call.key, call.nth] for call in sample]
    contested = [group for group in groups if len(group) > 1]
    partners: list[Taken | None] = [None] * len(sample)
    # Exact partners first, or a drifted call could take another's.
    for index, (call, group) in enumerate(zip(sample, groups, strict=True)) if contested else ():
        if partner := next((each for each in group if not distance(call, each)), None):
            partners[index] = partner
            group.remove(partner)
    for index, (call, group) in enumerate(zip(sample, groups, strict=True)):
        if group and not partners[index]:
            partner = min(group, key=lambda each: distance(call, each)) if group[1:] else group[0]
            partners[index] = partner
            group.remove(partner)
    return partners
