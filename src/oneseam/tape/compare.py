"""Holding one run of the smoke against a tape."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from oneseam.tape.calls import comparable
from oneseam.tape.drifts import call_differences, drift_of
from oneseam.tape.loosen import loosen
from oneseam.tape.matching import match
from oneseam.tape.model import Call, Tally, Tape
from oneseam.tape.observation import Observation, Taken
from oneseam.tape.scrub import REDACTED, Scrubber
from oneseam.tape.showing import show_arguments
from oneseam.tape.trees import Seen, differences
from oneseam.tape.verdict import Drift, DriftKind

_SUM_KINDS: dict[str, DriftKind] = {"inputs": "inputs", "results": "value", "effects": "mutation"}


@dataclass(frozen=True)
class Comparison:
    drifts: list[Drift]
    #: The calls that were compared in full.
    compared: list[Taken]
    by_checksum: int
    #: Tests that call the target now, and are not on the tape.
    new_tests: int
    secrets: frozenset[str]


def compare(tape: Tape, run: Observation) -> Comparison:
    return _Comparer(tape, run).compare()


class _Comparer:
    def __init__(self, tape: Tape, run: Observation) -> None:
        self._tape, self._run = tape, run
        self._ledger = tape.choices.ledger()
        self._scrubber = Scrubber({*run.secrets, *(self._revealed() if tape.redacted else ())})
        # Something that only this machine holds secret must not turn a clean tape red.
        self._for_comparing = self._scrubber if tape.redacted else Scrubber(())

    def compare(self) -> Comparison:
        tape, run = self._tape, self._run
        partners = match(tape.sample, run.taken, tape.tallies, self._distance)
        compared = [partner for partner in partners if partner]
        spare = sorted(set(run.taken).difference(compared), key=lambda taken: taken.place)
        drifts = []
        for call, partner in zip(tape.sample, partners, strict=True):
            if drift := self._drift(call, partner) if partner else self._missing(call, spare):
                drifts.append(drift)
        drifted = {drift.test for drift in drifts}
        for test, tally in tape.tallies.items():
            if test not in drifted and (drift := next(self._tally_drifts(test, tally, spare), None)):
                drifts.append(drift)
        in_full = Counter(call.test for call in tape.sample)
        summed = [(test, tally) for test, tally in tape.tallies.items() if tally.results or tally.effects]
        by_checksum = sum(max(run.calls(test) - in_full[test], 0) for test, _ in summed)
        return Comparison(
            drifts, compared, by_checksum, len(set(run.tallies) - set(tape.tallies)), self._scrubber.secrets
        )

    def _revealed(self) -> Iterator[str]:
        """What the arguments hold where the tape's are redacted: a drifted run may never get to name it."""
        tape = self._tape
        partners = match(tape.sample, self._run.taken, tape.tallies, lambda call, taken: 0)
        for call, partner in zip(tape.sample, partners, strict=True):
            for each in differences(call.seen["args"], partner.seen["args"]) if partner else ():
                if isinstance(each.old, str) and isinstance(each.new, str) and each.old.count(REDACTED) == 1:
                    before, _, after = each.old.partition(REDACTED)
                    if each.new.startswith(before) and each.new.endswith(after):
                        yield each.new.removeprefix(before).removesuffix(after)

    def _now(self, call: Call, taken: Taken, scrubber: Scrubber) -> Seen:
        return loosen(comparable(taken.seen, scrubber, self._ledger), call.volatile)

    def _distance(self, call: Call, taken: Taken) -> int:
        return len(call_differences(call.seen, self._now(call, taken, self._for_comparing)))

    def _drift(self, call: Call, taken: Taken) -> Drift | None:
        if not self._distance(call, taken):
            return None
        drift = drift_of(call, self._now(call, taken, self._scrubber), self._tape.function.name)
        return drift or Drift(call.test, "value", "a secret", REDACTED, REDACTED)

    def _missing(self, call: Call, spare: list[Taken]) -> Drift:
        """If the test made some other call in its place, say how the arguments differ."""
        other = next((taken for taken in spare if taken.place.test == call.test), None)
        if other:
            spare.remove(other)
            if drift := self._drift(call, other):
                return drift
        cause = "the smoke changed, or an earlier call drifted"
        if not self._run.calls(call.test):
            cause = "the test is gone, was skipped, or no longer reaches the target"
        return Drift(call.test, "inputs", "call", self._shown(call.seen), "never made", cause)

    def _tally_drifts(self, test: str, tally: Tally, spare: list[Taken]) -> Iterator[Drift]:
        calls = self._run.calls(test)
        if tally.calls is not None and calls != tally.calls:
            drift = Drift(
                test, "inputs", "number of calls", str(tally.calls), str(calls), "the smoke changed"
            )
            extra = next((taken for taken in spare if taken.place.test == test), None)
            yield replace(drift, call=self._shown(self._scrubber.tree(extra.seen))) if extra else drift
        for name, kind in _SUM_KINDS.items():
            now = self._run.checksum(test, "paired" if name == "results" and tally.keyed else name)
            if (then := getattr(tally, name)) and then != now:
                cause = f"somewhere in its {calls:,} calls, outside those that the tape holds in full"
                yield Drift(test, kind, f"checksum of {name}", then, now, cause)

    def _shown(self, seen: Seen) -> str:
        return f"{self._tape.function.name}({show_arguments(seen['args'])})"
