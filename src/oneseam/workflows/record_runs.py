"""The runs of the smoke that make a tape.

A survey notes each call's key and path, a capture takes the sample, and a repeat finds what is volatile.
"""

from dataclasses import replace

import msgspec

from oneseam.probe.calls.tally import UNORDERED
from oneseam.project.errors import Stopped
from oneseam.project.root import Project
from oneseam.smoke.command import portable
from oneseam.smoke.observe import Setup, observe
from oneseam.tape.assembly import Assembly
from oneseam.tape.model import FORMAT, Header, Tape
from oneseam.tape.observation import Observation, Place
from oneseam.tape.sampling import affordable, choose, reach_for, wanted_from
from oneseam.tape.statements import source_digest, spell_statements
from oneseam.tape.store import MAX_TAPE_BYTES, spell_tape

MAX_REPEATS = 4
MAX_READINGS = 5000


class _StartOver(Exception):
    def __init__(self, setup: Setup) -> None:
        self.setup = setup


def make_tape(project: Project, setup: Setup) -> Tape:
    """Each new start pins less or merges more tests, so there are only a few."""
    while True:
        try:
            return _Recorder(project, setup).make_tape()
        except _StartOver as again:
            setup = again.setup


class _Recorder:
    def __init__(self, project: Project, setup: Setup) -> None:
        self._project = project
        self._first_setup = self._setup = setup
        self._python = ""

    def make_tape(self) -> Tape:
        survey = self._run("surveying the calls", survey=True)
        if not survey.tallies:
            raise Stopped(
                f"the smoke never calls {self._setup.target}",
                hint="pick a smoke that does, or use --cases; code that a JIT compiles is never seen",
                code="too-few-calls",
            )
        chosen = choose(survey)
        self._setup = replace(
            self._setup,
            readings=_needed_readings(survey),
            reach=reach_for(sum(map(survey.calls, survey.tallies))),
            wanted=wanted_from(survey, chosen),
        )
        assembly = self._capture(survey, chosen)
        tape = assembly.tape(self._header(survey), dict(self._setup.readings))
        setup = self._setup
        statements = spell_statements(setup.source, setup.target, assembly.lines_run(tape))
        tape = msgspec.structs.replace(tape, statements=statements)
        self._require_fit_to_write(tape, assembly)
        return tape

    def _capture(self, survey: Observation, chosen: list[Place]) -> Assembly:
        capture = self._run("capturing calls", capture=True)
        capture.taken = affordable(survey, capture, chosen)
        self._setup = replace(self._setup, wanted=wanted_from(survey, [each.place for each in capture.taken]))
        runs = [capture]
        unsteady: frozenset[object] = frozenset()
        for _ in range(MAX_REPEATS):
            runs.append(self._run("repeating, to find what is volatile"))
            assembly = Assembly(survey, runs, self._setup.choices)
            self._merge_unusable_ids(assembly, [survey, *runs])
            if assembly.unsteady == unsteady:
                break
            unsteady = assembly.unsteady
        return assembly

    def _run(self, step: str, *, survey: bool = False, capture: bool = False) -> Observation:
        setup = self._setup
        self._project.progress(step)
        marked = [setup.target.path] if survey else []
        run, seen = observe(
            self._project, setup, survey=survey, audit=capture, marked=marked, conditions=True
        )
        if not run.passed and (setup.readings or not run.timed_out) and setup.pins:
            raise _StartOver(replace(self._first_setup, pins=_fewer_pins(setup), readings={}))
        run.require_passed()
        run.require_loaded([setup.target.path])
        self._python = ", ".join(sorted(run.pythons))
        if seen.trouble:
            raise Stopped(
                f"a call cannot be read whole: {'; '.join(sorted(seen.trouble))}",
                hint="pass smaller values, or map the type to a function of yours in [tool.oneseam.adapters]",
                code="unreadable",
            )
        return seen

    def _merge_unusable_ids(self, assembly: Assembly, runs: list[Observation]) -> None:
        """A parametrized test's ids can hold a secret, or a time. Its cases then count as one test."""
        unusable = {
            test.partition("[")[0]
            for test in assembly.tallies
            if "[" in test and (assembly.scrubber.finds(test) or not all(run.calls(test) for run in runs))
        }
        if not unusable.issubset(self._setup.merged):
            raise _StartOver(replace(self._first_setup, merged=sorted({*self._setup.merged, *unusable})))

    def _header(self, survey: Observation) -> Header:
        setup = self._setup
        return Header(
            format=FORMAT,
            target=str(setup.target),
            signature=setup.signature,
            smoke=tuple(portable(self._project, setup.argv)),
            cases=setup.cases,
            python=self._python,
            source_digest=source_digest(setup.source),
            calls=sum(map(survey.calls, survey.tallies)),
            reach=setup.reach,
            choices=setup.choices,
            pins=tuple(setup.pins),
            merged=tuple(setup.merged),
        )

    def _require_fit_to_write(self, tape: Tape, assembly: Assembly) -> None:
        data, target = spell_tape(tape), self._setup.target
        if self._project.read(target.path) != self._setup.source:
            message = f"{target.path} changed while it was being recorded"
            raise Stopped(message, hint="run the command again", code="changed-meanwhile")
        # Values are clean by now. A password such as "invalid" is in a test's name only by chance.
        names = " ".join([tape.signature, *tape.smoke, *tape.tallies, *tape.readings])
        if any(not found.replace("_", "").isalpha() for found in assembly.scrubber.finds(names)):
            raise Stopped(
                "a secret is in the signature, the smoke's command or a test's name, which a tape keeps",
                hint="take it out of there, or use a made-up value that appears nowhere else",
                code="secret",
            )
        if len(data) > MAX_TAPE_BYTES:
            message = f"the tape would be over the limit of {MAX_TAPE_BYTES:,} bytes"
            raise Stopped(message, hint="pick a smoke with fewer tests", code="too-large")


def _fewer_pins(setup: Setup) -> list[str]:
    """A test may compare the clock with a file's time, or need two processes to draw different numbers."""
    if UNORDERED in setup.readings:
        return [pin for pin in setup.pins if pin != "thread-clock"]
    return [pin for pin in setup.pins if "clock" not in pin] if setup.readings else []


def _needed_readings(survey: Observation) -> dict[str, dict[str, list[int]]]:
    """Those of the tests that reach the target and of what they share, cut short if there are very many."""
    needed = {
        test: clocks
        for test, clocks in survey.readings.items()
        if clocks and (test in survey.tallies or (test[:1] in ("", "(") and test != UNORDERED))
    }
    lengths = [len(readings) for clocks in needed.values() for readings in clocks.values()]
    longest = max(lengths, default=0)
    while longest > 1 and sum(min(length, longest) for length in lengths) > MAX_READINGS:
        longest //= 2
    return {
        test: {clock: each[:longest] for clock, each in clocks.items()} for test, clocks in needed.items()
    }
