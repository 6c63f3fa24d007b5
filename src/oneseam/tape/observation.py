"""What the probe saw in one run of the smoke, from all of its processes together."""

import marshal
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from oneseam.probe.values.secrecy import shaped_secrets
from oneseam.tape.scrub import Scrubber
from oneseam.tape.trees import Tree

#: The parts of a test's checksum.
SUMS = ("inputs", "results", "paired", "effects")
#: A statement's mark is "file-number line"; a condition's is the file's number, its site and its truth.
Mark = str | tuple[int, tuple[int, int, int, int], bool]


@dataclass(frozen=True, order=True)
class Place:
    """Which call of the run this is."""

    test: str
    position: int
    key: int
    nth: int


@dataclass(frozen=True, eq=False)
class Taken:
    place: Place
    seen: dict[str, Tree]
    ran: frozenset[Mark]
    #: How many values it took to read it.
    cost: int
    #: Whether other threads were alive.
    crowded: bool


@dataclass
class Observation:
    #: By test: "calls", "overflows" of the stack, and each of SUMS.
    tallies: dict[str, dict[str, int]] = field(default_factory=dict)
    taken: list[Taken] = field(default_factory=list)
    #: From a survey: the marks of each path through the target, and some calls that took it.
    paths: dict[frozenset[Mark], list[Place]] = field(default_factory=dict)
    readings: dict[str, dict[str, list[int]]] = field(default_factory=dict)
    blind_spots: set[str] = field(default_factory=set)
    hazards: set[str] = field(default_factory=set)
    #: Why some call could not be read.
    trouble: set[str] = field(default_factory=set)
    secrets: set[str] = field(default_factory=set)
    #: From an audit: by test and checksum, the text that went into it.
    sketched: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    @property
    def is_racy(self) -> bool:
        """Whether many calls ran beside other threads, which may share what they saw."""
        return sum(taken.crowded for taken in self.taken) * 10 > len(self.taken)

    def checksum(self, test: str, part: str) -> str:
        return f"{self.count(test, part) % 0xFFFFFFFB:08x}"

    def calls(self, test: str) -> int:
        return self.count(test, "calls")

    def count(self, test: str, part: str) -> int:
        return self.tallies.get(test, {}).get(part, 0)


def marked_lines(marks: Iterable[Mark], file_number: int) -> frozenset[int]:
    prefix = f"{file_number} "
    return frozenset(
        int(mark[len(prefix) :]) for mark in marks if isinstance(mark, str) and mark.startswith(prefix)
    )


def gather(reports: Sequence[dict[str, Any]]) -> Observation:
    seen = Observation()
    owners: dict[str, str] = {}
    for report in sorted(reports, key=lambda report: report["worker"]):
        # Every pytest-xdist worker repeats the imports and the shared fixtures. One worker's are enough.
        tests = {tally["test"] for tally in report["tallies"]}
        shared = {test for test in tests if test.startswith(("(import", "(fixture")) and report["worker"]}
        repeated = {test for test in shared if owners.setdefault(test, report["worker"]) != report["worker"]}
        _add(seen, report, tests - repeated)
    seen.taken.sort(key=lambda taken: taken.place)
    encoded = [text for report in reports for text in report["texts"]]
    seen.secrets |= shaped_secrets([*encoded, *set().union(*seen.sketched.values()), *seen.tallies])
    return seen


def scrubber_for(observations: Iterable[Observation]) -> Scrubber:
    return Scrubber({secret for seen in observations for secret in seen.secrets})


def _add(seen: Observation, report: dict[str, Any], tests: set[str]) -> None:
    for tally in report["tallies"]:
        if tally["test"] in tests:
            total = seen.tallies.setdefault(tally["test"], dict.fromkeys(("calls", "overflows", *SUMS), 0))
            for part in total:
                total[part] += tally[part]
            for part, texts in tally["texts"].items():
                seen.sketched.setdefault((tally["test"], part), []).extend(texts)
    for call in report["taken"]:
        if call["test"] in tests:
            place = Place(call["test"], call["position"], call["key"], call["nth"])
            seen.taken.append(
                Taken(
                    place,
                    marshal.loads(call["seen"]),
                    frozenset(call["ran"]),
                    call["values"],
                    call["crowded"],
                )
            )
    for marks, calls in report["paths"]:
        seen.paths.setdefault(frozenset(marks), []).extend(Place(*call) for call in calls if call[0] in tests)
    for test, clock, readings in report["readings"]:
        # Of several processes' or threads' readings, the longest: each of them will be served the same.
        known = seen.readings.setdefault(test, {})
        known[clock] = max(known.get(clock, []), readings, key=len)
    seen.blind_spots |= report["blind_spots"]
    seen.hazards |= report["hazards"]
    seen.trouble |= report["trouble"]
    seen.secrets |= report["secrets"]
