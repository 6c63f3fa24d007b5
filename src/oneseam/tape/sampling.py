"""Which of a hot function's calls go on the tape in full, and how much of each."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from typing import TypeVar

from oneseam.probe.calls.tally import BY_ORDER, OUTSIDE
from oneseam.tape.matching import Wanted, wanted_calls
from oneseam.tape.observation import Mark, Observation, Place, Taken
from oneseam.tape.trees import spell

T = TypeVar("T")
SAMPLE_SIZE = 100
#: A smoke with no more calls than this is taken whole.
FEW_CALLS = 200
#: With no more calls than this, none is left out for being slow to read.
VERY_FEW_CALLS = 30
#: How many values a verify may read for the calls that it takes in full, and for all of the checksums.
SAMPLE_BUDGET, CHECKSUM_BUDGET = 60_000, 100_000
MAX_REACH = 5_000


def reach_for(calls: int) -> int:
    """How deep into each call's result and arguments the checksum goes."""
    reach = min(CHECKSUM_BUDGET // max(calls, 1), MAX_REACH)
    return reach if reach >= 4 else 0


def choose(survey: Observation) -> list[Place]:
    """Best first: calls that run something new, then round-robin over the distinct paths."""
    overflowing = {test for test in survey.tallies if survey.count(test, "overflows")} - {OUTSIDE}
    usable = {
        marks: [p for p in places if p.test not in overflowing] for marks, places in survey.paths.items()
    }
    paths = {marks: _spread(places) for marks, places in usable.items() if places}
    paths = dict(sorted(paths.items(), key=lambda path: path[1]))
    covered: set[Mark] = set()
    first = []
    for marks in sorted(paths, key=len, reverse=True):
        if not covered.issuperset(marks):
            covered.update(marks)
            first.append(paths[marks][0])
    rounds = itertools.zip_longest(*_interleaved(list(paths.values())))
    rest = (place for places in rounds for place in places if place)
    return list(dict.fromkeys([*first, *rest]))[: max(SAMPLE_SIZE, len(first))]


def wanted_from(survey: Observation, chosen: Sequence[Place]) -> Wanted:
    """By key and by position too: it is not known yet whether the keys hold from run to run."""
    keys: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for place in chosen:
        keys[place.test] += [(place.key, place.nth), (BY_ORDER, place.position)]
    calls = {test: survey.calls(test) for test in survey.tallies}
    return wanted_calls(keys, calls if sum(calls.values()) <= FEW_CALLS else {})


def affordable(survey: Observation, capture: Observation, chosen: Sequence[Place]) -> list[Taken]:
    """The captured calls that are worth reading at every verify, best first, each with what it ran."""
    marks = {place: marks for marks, places in survey.paths.items() for place in places}
    by_key = {(place.test, place.key, place.nth): ran for place, ran in marks.items()}
    by_order = {(place.test, place.position): ran for place, ran in marks.items()}

    def with_marks(each: Taken) -> Taken:
        test, position, key, nth = astuple(each.place)
        return replace(each, ran=by_key.get((test, key, nth)) or by_order.get((test, position), frozenset()))

    taken, calls = list(map(with_marks, capture.taken)), sum(map(survey.calls, survey.tallies))
    if calls <= VERY_FEW_CALLS:
        return taken
    # Where a secret is named is where a verify learns it.
    naming = [each for each in taken if capture.secrets and '"$redacted"' in spell(each.seen)]
    needed = list(dict.fromkeys([*_covering(taken), *naming]))
    rank = {(place.test, place.position): number for number, place in enumerate(chosen)}
    others = [each for each in taken if each not in needed]
    others.sort(key=lambda each: rank.get((each.place.test, each.place.position), len(rank)))
    budget = SAMPLE_BUDGET + calls // 5 - sum(each.cost for each in needed)
    # The dearest go first, so that one huge call does not crowd out many small ones.
    costs = sorted(each.cost for each in others)
    fitting = [
        cost for cost, total in zip(costs, itertools.accumulate(costs), strict=True) if total <= budget
    ]
    slots = Counter(fitting or costs[:3])
    for each in others:
        slots[each.cost] -= 1
        if slots[each.cost] >= 0:
            needed.append(each)
    return needed


def _covering(taken: Sequence[Taken]) -> list[Taken]:
    """For each statement and each way of each condition, the cheapest call that ran it."""
    covered: set[Mark] = set()
    needed = []
    for each in sorted(taken, key=lambda each: each.cost):
        if not covered.issuperset(each.ran):
            covered |= each.ran
            needed.append(each)
    return needed


def _spread(places: Sequence[Place]) -> list[Place]:
    """New arguments before repeats, new tests before the same, and far apart before neighbours."""
    spread = list(_interleaved(sorted(places)))
    distinct = {place.key: place for place in reversed(spread)}
    tests = {place.test: place for place in reversed(spread)}
    return sorted(
        spread, key=lambda place: (distinct[place.key] is not place, tests[place.test] is not place)
    )


def _interleaved(items: Sequence[T]) -> Iterator[T]:
    """The first, the middle one, the quarters, and so on."""
    return (items[index] for index in sorted(range(len(items)), key=lambda index: f"{index:032b}"[::-1]))
