"""Puts a tape together from a survey, a capture and its repeats."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import asdict, replace

from oneseam.probe.calls.tally import OUTSIDE, UNORDERED
from oneseam.probe.paths import values_at
from oneseam.probe.shapes import meanings
from oneseam.project.errors import BadInput, Stopped
from oneseam.tape.blind_spots import blind_spots, redacted_paths
from oneseam.tape.calls import changes_in, comparable, stored
from oneseam.tape.loosen import loosen
from oneseam.tape.matching import key_of, match
from oneseam.tape.model import MIN_CALLS, Call, Choices, Header, Tally, Tape
from oneseam.tape.observation import Observation, Place, Taken, marked_lines, scrubber_for
from oneseam.tape.store import spell_tape
from oneseam.tape.tallying import Tallying
from oneseam.tape.trees import Seen, Tree, differences, spell
from oneseam.tape.volatility import has_steady_outcome, volatile_paths

#: Values are cut down, room by room, until the tape has its usual size. Calls go only past its largest.
ROOMS = (4000, 1200, 400, 150)
USUAL_BYTES, LARGEST_BYTES = 90_000, 245_000
#: How far apart two calls are for each argument that differs as a whole; any other difference counts 1.
OTHER_ARGUMENT = 1000


@dataclass(frozen=True)
class _Kept:
    """A call that came in every run, loosened but not cut down."""

    call: Call
    taken: Taken

    def cut_down(self, room: int) -> Call:
        seen = stored(self.call.seen, room)
        is_whole = spell(seen.get("after")) == spell(self.call.seen.get("after"))
        return replace(self.call, seen=seen, changes={} if is_whole else self._changes)

    @cached_property
    def redacted(self) -> set[str]:
        return redacted_paths(self.call.seen)

    @cached_property
    def _changes(self) -> dict[str, Tree]:
        return changes_in(self.call.seen)


class Assembly:
    def __init__(self, survey: Observation, runs: Sequence[Observation], choices: Choices) -> None:
        self._survey, self._runs, self._choices = survey, runs, choices
        self.scrubber = scrubber_for([survey, *runs])
        self._ledger = choices.ledger()
        self._seen: dict[Taken, Seen] = {}
        self._tallying = Tallying(survey, runs, choices, self.scrubber)
        self.tallies = self._tallying.tallies()
        self._kept = self._steady_calls()

    @property
    def unsteady(self) -> frozenset[object]:
        """All that was found to vary. While another repeat adds to it, there may be more."""
        paths = {(kept.taken.place, *item) for kept in self._kept for item in kept.call.volatile.items()}
        # Threads can agree twice by luck.
        return frozenset({*paths, *self._tallying.varying, *["racy"] * self._runs[0].is_racy})

    def tape(self, header: Header, readings: dict[str, dict[str, list[int]]]) -> Tape:
        self._require_worth_taping()
        ranked = self._kept
        bare = Tape(**asdict(header), tallies={}, sample=[], readings=readings)
        for room in ROOMS:
            tape = self._filled(bare, ranked, room)
            if len(spell_tape(tape)) <= USUAL_BYTES:
                return tape
        while len(spell_tape(tape)) > LARGEST_BYTES and len(ranked) > 4 * MIN_CALLS:
            ranked = ranked[: len(ranked) * 3 // 4]
            tape = self._filled(bare, ranked, ROOMS[-1])
        return tape

    def lines_run(self, tape: Tape) -> frozenset[int]:
        taped = {(call.test, call.key, call.nth) for call in tape.sample}
        kept = [each for each in self._kept if (each.call.test, each.call.key, each.call.nth) in taped]
        return marked_lines({mark for each in kept for mark in each.taken.ran}, 0)

    def _comparable(self, taken: Taken) -> Seen:
        if taken not in self._seen:
            self._seen[taken] = comparable(taken.seen, self.scrubber, self._ledger)
        return self._seen[taken]

    def _steady_calls(self) -> list[_Kept]:
        capture, *repeats = self._runs
        firsts = [taken for taken in capture.taken if self._can_be_found_again(taken.place)]
        calls = [
            Call(each.place.test, *key_of(each.place, self.tallies[each.place.test]), self._comparable(each))
            for each in firsts
        ]

        def distance(call: Call, taken: Taken) -> int:
            # What an argument holds can race. Another argument altogether means another call.
            paths = (difference.path for difference in differences(call.seen, self._comparable(taken)))
            return sum(OTHER_ARGUMENT if path[:-1] == ("args",) else 1 for path in paths)

        partners = [match(calls, repeat.taken, self.tallies, distance) for repeat in repeats]
        rows = [row for row in zip(calls, firsts, *partners, strict=True) if all(row)]
        volatile = volatile_paths(
            [[self._comparable(taken) for taken in row[1:]] for row in rows], racy=capture.is_racy
        )
        return [
            _Kept(replace(call, seen=loosen(call.seen, paths), volatile=paths), first)
            for (call, first, *_), paths in zip(rows, volatile, strict=True)
        ]

    def _can_be_found_again(self, place: Place) -> bool:
        tally = self.tallies[place.test]
        if self._tallying.overflows(place.test) and place.test != OUTSIDE:
            return False
        if tally.calls is None:
            return tally.keyed and not place.nth and bool(self._survey.calls(place.test))
        whole = sum(taken.place.test == UNORDERED for taken in self._runs[0].taken) == tally.calls
        return tally.keyed or place.test != UNORDERED or whole

    def _require_worth_taping(self) -> None:
        calls = [kept.call for kept in self._kept]
        for text in (*self._choices.stable, *self._choices.volatile):
            if calls and not any(values_at(call.seen, path) for call in calls for path in meanings(text)):
                hint = "paths start in the result, as in `lines.tax`, or at a parameter or a section"
                raise BadInput(f"no call has anything at the path {text}", hint=hint, code="bad-path")
        hollow = [call for call in calls if call.volatile and not has_steady_outcome(call.seen)]
        if hollow and len(hollow) == len(calls) and not self._choices.shape_only:
            raise Stopped(
                "the whole outcome differs from run to run, so there is nothing to hold the code to",
                hint="make the smoke steady (seed it, or pass the value in), or record with --shape-only",
                code="volatile",
            )
        distinct = len({(kept.taken.place.key, spell(kept.call.seen)) for kept in self._kept})
        if distinct < MIN_CALLS:
            made = sum(map(self._survey.calls, self._survey.tallies))
            raise Stopped(
                f"a tape needs {MIN_CALLS} distinct calls that come in every run, and the smoke gives "
                f"{distinct} (of {made:,} in all)",
                hint="add calls with other arguments to the smoke, or write some as files for --cases",
                code="too-few-calls",
            )

    def _filled(self, bare: Tape, kept: Sequence[_Kept], room: int) -> Tape:
        in_full = Counter(each.call.test for each in kept)
        tallies = {
            test: Tally(tally.calls, keyed=tally.keyed) if tally.calls == in_full[test] else tally
            for test, tally in self.tallies.items()
        }
        sample = [each.cut_down(room) for each in sorted(kept, key=_tape_order)]
        redacted = {path for each in kept for path in each.redacted}
        beyond = {self.scrubber.text(spot) for run in self._runs for spot in run.blind_spots}
        return replace(
            bare,
            sample=sample,
            tallies=tallies,
            redacted=bool(redacted),
            effects=tuple(sorted({hazard for run in self._runs for hazard in run.hazards})),
            blind_spots=(*blind_spots(self._choices, sample, tallies, redacted), *sorted(beyond)),
        )


def _tape_order(kept: _Kept) -> tuple[str, int, str]:
    call = kept.call
    if call.test == UNORDERED:
        return call.test, 0, spell(call.seen)
    return call.test, kept.taken.place.position, call.key
