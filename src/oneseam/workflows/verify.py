"""Verifying: the smoke runs again with the probe inside, and is compared with the tape call by call."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from oneseam.project.errors import BadInput, Stopped
from oneseam.project.root import Project
from oneseam.smoke.command import choose_smoke, localize
from oneseam.smoke.observe import Setup, observe
from oneseam.smoke.runner import SmokeRun
from oneseam.tape.compare import Comparison, compare
from oneseam.tape.matching import wanted_by
from oneseam.tape.model import Tape
from oneseam.tape.observation import Observation, marked_lines
from oneseam.tape.scrub import scrub_message
from oneseam.tape.statements import signature_of, source_digest
from oneseam.tape.store import read_tape, tape_path, tape_paths
from oneseam.tape.verdict import Colour, Drift, Verdict


@dataclass(frozen=True)
class Verification:
    verdict: Colour
    drifts: list[Drift]
    blind_spots: list[str]
    tapes: list[Verdict]


def verify(
    project: Project, target: str | None = None, *, quick: bool = False, smoke: Sequence[str] | None = None
) -> Verification:
    """Check one tape, or all. `smoke` stands in for the tape's own, where that cannot run as it is spelt."""
    with project.locked():
        tapes = [find_tape(project, target)] if target else [read_tape(path) for path in tape_paths(project)]
        if not tapes:
            raise Stopped("there is no tape to verify", hint="make one with `oneseam record`", code="no-tape")
        checks = [_Check(project, tape, {}, smoke) for tape in tapes]
        verdicts = [check.quickly() if quick else check.in_full() for check in checks]
    return Verification(
        "green" if all(verdict.verdict == "green" for verdict in verdicts) else "red",
        [drift for verdict in verdicts for drift in verdict.drifts],
        list(dict.fromkeys(spot for verdict in verdicts for spot in verdict.blind_spots)),
        verdicts,
    )


def verify_tape(
    project: Project,
    tape: Tape,
    *,
    overlay: Mapping[str, bytes] = {},
    watch: Sequence[str] = (),
    conditions: bool = False,
    lenient_overlay: bool = False,
) -> Verdict:
    """Check one tape, with `overlay` loaded in place of those files, and tell what ran in the compared calls.

    Each overlaid file must load, unless `lenient_overlay`; the target's and those in `watch` always must.
    """
    marked = list(dict.fromkeys([tape.function.path, *watch]))
    required = [*marked, *(() if lenient_overlay else overlay)]
    with project.locked():
        return _Check(project, tape, overlay, None, marked, required, conditions).in_full()


def find_tape(project: Project, text: str) -> Tape:
    """A target's tape, even if the function is gone."""
    if (
        "::" in text
        and (path := tape_path(project, text)).is_file()
        and (tape := read_tape(path)).target == text
    ):
        return tape
    from oneseam.project.lookup import resolve_target

    try:
        target = resolve_target(project, text)
    except BadInput:
        tapes = [read_tape(path) for path in tape_paths(project)]
        named = [tape for tape in tapes if text in (tape.target, tape.function.qualname, tape.function.name)]
        if len(named) != 1:
            raise
        return named[0]
    path = tape_path(project, target)
    if path.exists() and (tape := read_tape(path)).target == target:
        return tape
    raise Stopped(f"{target} has no tape", hint=f"make one with `oneseam record {target}`", code="no-tape")


@dataclass(frozen=True)
class _Check:
    project: Project
    tape: Tape
    overlay: Mapping[str, bytes]
    smoke: Sequence[str] | None
    marked: Sequence[str] = ()
    required: Sequence[str] = ()
    conditions: bool = False

    def in_full(self) -> Verdict:
        if drift := self._signature_drift():
            return self._verdict([drift], smoke_passed=False, notes=["The smoke was not run."])
        setup = self._setup()
        verdict = self._run(setup)
        kinds = {drift.kind for drift in verdict.drifts}
        if setup.readings and "smoke" in kinds and kinds <= {"smoke", "inputs"} and not verdict.timed_out:
            # A test that compares the clock with a file's time passes only while the readings are fresh.
            unserved = self._run(replace(setup, readings={}))
            if unserved.verdict == "green":
                return replace(
                    unserved, notes=[*unserved.notes, "The smoke passes only with the real clock."]
                )
        return verdict

    def quickly(self) -> Verdict:
        """A green verdict from the taped tests alone. Anything less is for the whole smoke to settle."""
        tests = list(self.tape.tallies)
        reason = "the tape has no pytest or unittest tests to pick"
        if (
            not self.tape.cases
            and not all(test.startswith("(") for test in tests)
            and not self._signature_drift()
        ):
            verdict = self._run(self._setup(), only_tests=tests)
            if verdict.verdict == "green":
                return replace(verdict, quick=True)
            reason = "the taped tests do not give the same calls by themselves"
        verdict = self.in_full()
        notes = [f"The whole smoke was run: {reason}."] if verdict.verdict == "green" else []
        return replace(verdict, notes=[*verdict.notes, *notes])

    def _source(self) -> bytes:
        path = self.tape.function.path
        if path in self.overlay:
            return self.overlay[path]
        return self.project.read(path) if (self.project.root / path).exists() else b""

    def _signature_drift(self) -> Drift | None:
        tape = self.tape
        if source_digest(self._source()) == tape.source_digest:
            return None
        try:
            now = signature_of(self._source(), tape.function)
        except BadInput as error:
            if error.code != "syntax":
                raise
            return Drift(
                tape.target, "signature", "source", "valid", scrub_message(error.message), error.hint
            )
        if now == tape.signature:
            return None
        return Drift(tape.target, "signature", "definition", tape.signature, scrub_message(now) or "gone")

    def _setup(self) -> Setup:
        tape, project = self.tape, self.project
        given = choose_smoke(project, self.smoke) if self.smoke else None
        argv = given or (localize(project, tape.smoke) if tape.smoke else [])
        wanted = wanted_by(tape.sample, tape.tallies)
        return Setup(
            tape.function,
            self._source(),
            tape.signature,
            argv,
            tape.cases,
            tape.pins,
            tape.choices,
            tape.merged,
            tape.readings,
            tape.reach,
            wanted,
        )

    def _run(self, setup: Setup, only_tests: Sequence[str] | None = None) -> Verdict:
        self.project.progress(f"verifying {setup.target}")
        run, seen = observe(
            self.project,
            setup,
            audit=self.tape.redacted,
            marked=self.marked,
            whole_files=True,
            conditions=self.conditions,
            overlay=self.overlay,
            only_tests=only_tests,
        )
        required = [setup.target.path, *self.required]
        run.require_own_copy(required)
        if run.passed:
            run.require_probe()
        comparison = compare(self.tape, seen)
        run = replace(run, secrets=comparison.secrets)
        drifts = [*comparison.drifts, *self._smoke_drifts(run, seen, required)]
        if run.passed and not comparison.drifts:
            run.require_loaded(required)
        verdict = self._verdict(drifts, run.passed, list(self._notes(run, comparison, bool(drifts))))
        marks = {mark for taken in comparison.compared for mark in taken.ran}
        branches = [mark for mark in marks if not isinstance(mark, str)]
        return replace(
            verdict,
            calls_in_full=len(comparison.compared),
            calls_by_checksum=comparison.by_checksum,
            blind_spots=list(
                dict.fromkeys([*verdict.blind_spots, *map(run.scrub, sorted(seen.blind_spots))])
            ),
            smoke_failure="" if run.passed else run.failure,
            timed_out=run.timed_out,
            lines_run={path: marked_lines(marks, number) for number, path in enumerate(self.marked)},
            branches_taken={
                path: frozenset((*site, way) for file, site, way in branches if file == number)
                for number, path in enumerate(self.marked)
            },
        )

    def _smoke_drifts(self, run: SmokeRun, seen: Observation, required: Sequence[str]) -> Iterator[Drift]:
        target = self.tape.target
        if not run.passed:
            yield Drift(
                target, "smoke", "exit code", "0", "ran out of time" if run.timed_out else str(run.status)
            )
        for trouble in sorted(seen.trouble):
            yield Drift(target, "smoke", "a call", "read whole", trouble)

    def _notes(self, run: SmokeRun, comparison: Comparison, drifted: bool) -> Iterator[str]:
        tape, python = self.tape, ", ".join(sorted(run.pythons))
        if drifted and source_digest(self._source()) == tape.source_digest:
            yield f"{tape.function.path} is as recorded: the cause is a callee, the smoke or the environment."
        if drifted and python not in ("", tape.python):
            yield f"The tape was recorded on Python {tape.python}, and this smoke ran on {python}."
        if comparison.new_tests:
            yield f"New tests or cases that call it, and are not on the tape: {comparison.new_tests:,}."

    def _verdict(self, drifts: list[Drift], smoke_passed: bool, notes: list[str]) -> Verdict:
        tape = self.tape
        colour: Colour = "red" if drifts else "green"
        return Verdict(
            tape.target,
            colour,
            drifts,
            smoke_passed,
            blind_spots=list(tape.blind_spots),
            choices=tape.choices,
            notes=notes,
        )
