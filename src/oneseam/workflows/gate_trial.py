"""The gate's rules that need the smoke: every tape is green, and each step is proved or fully taped."""

import shlex
from collections.abc import Iterator, Mapping

from oneseam.gate.evidence import Evidence
from oneseam.gate.patch import Patch
from oneseam.gate.reach import changed_units, gaps, same_code
from oneseam.gate.rule import Rule
from oneseam.gate.shape import Step
from oneseam.gate.survey import Survey
from oneseam.project.errors import OneseamError
from oneseam.project.root import Project
from oneseam.seam.model import Surroundings
from oneseam.seam.proof import prove
from oneseam.tape.verdict import Verdict
from oneseam.workflows.surroundings import surroundings
from oneseam.workflows.verify import verify_tape

REVERT = "revert the code until it is green; a tape is never changed to fit"
PROVE_OR_TAPE = "move the code unchanged, so that the proof holds, or first tape calls that get there"
SHOWN_GAPS = 10


class Trial:
    def __init__(self, project: Project, patch: Patch, evidence: Evidence) -> None:
        self._project = project
        self._patch = patch
        self._evidence = evidence
        #: By target, for the tapes that could be checked.
        self.on_patch: dict[str, Verdict] = {}
        self._on_base: dict[str, Verdict] = {}
        self._surroundings: dict[str, Surroundings] = {}

    def surroundings(self, step: Step) -> Surroundings:
        if step.target not in self._surroundings:
            self._surroundings[step.target] = surroundings(
                self._project, step.target, step.edit.before.source
            )
        return self._surroundings[step.target]

    def run(self, survey: Survey) -> Iterator[Rule]:
        doubts = [(step, owner, self._doubt(step)) for step, owner in survey.steps]
        # Conditions cost time to watch, so only a step with no proof asks for them.
        watched: dict[str, str] = {owner: step.edit.path for step, owner, doubt in doubts if doubt}
        for target in self._evidence.tapes:
            yield self._check(target, watched.get(target), self.on_patch, {})
            if target in self._evidence.new:
                yield self._check_on_base(target, watched.get(target))
        for step, owner, doubt in doubts:
            if not doubt:
                yield Rule(
                    "proved-or-taped", "pass", f"proved: the code of {step.target} only moved, if at all"
                )
            elif owner in self._evidence.replaced:
                yield Rule("proved-or-taped", "skip", f"{owner} changes its behaviour on purpose")
            else:
                yield from self._fully_taped(step, owner, doubt)

    def _doubt(self, step: Step) -> str:
        """Why the step is not proved, or "" if it is."""
        if same_code(step):
            return ""
        if len(step.helpers) != 1:
            return "it is not the extract of one helper"
        after = step.edit.after.source
        helper = step.new_helpers[0].name
        refusal = prove(step.alone_before(), after, step.key[0], helper, self.surroundings(step))
        return refusal.reason if refusal else ""

    def _check(
        self, target: str, watch: str | None, verdicts: dict[str, Verdict], overlay: Mapping[str, bytes]
    ) -> Rule:
        tape = self._evidence.tapes[target]
        place = tape.function.path
        try:
            verdict = verdicts[target] = verify_tape(
                self._project,
                tape,
                overlay=overlay,
                watch=[watch] if watch else [],
                conditions=bool(watch),
                lenient_overlay=True,
            )
        except OneseamError as error:
            return Rule("tapes", "fail", f"{target} could not be checked: {error.message}", error.hint, place)
        if verdict.verdict == "green":
            calls = verdict.calls_in_full + verdict.calls_by_checksum
            return Rule("tapes", "pass", f"{target} is green on {calls:,} calls")
        why = verdict.drifts[0].line if verdict.drifts else "the smoke failed"
        return Rule("tapes", "fail", f"{target} is red: {why}", REVERT, place)

    def _check_on_base(self, target: str, watch: str | None) -> Rule:
        tape = self._evidence.tapes[target]
        overlay = self._patch.base_overlay()
        smoke = f"the cases in {tape.cases}" if tape.cases else f"`{shlex.join(tape.smoke)}`"
        if overlay:
            found = self._check(target, watch, self._on_base, overlay)
            if found.decision == "fail":
                seen = f"on the base's code, {found.observation}; its smoke is {smoke}"
                return Rule("base", "fail", seen, "record it before the change, not after", found.path)
        elif target not in self.on_patch or self.on_patch[target].verdict == "red":
            return Rule("base", "skip", f"the tape of {target} is not green; its smoke is {smoke}")
        return Rule("base", "pass", f"the tape of {target} is green on the base's code; its smoke is {smoke}")

    def _fully_taped(self, step: Step, owner: str, doubt: str) -> Iterator[Rule]:
        name, path, unproved = "proved-or-taped", step.edit.path, f"no proof ({doubt})"
        after = self.on_patch.get(owner)
        if not after or after.verdict == "red":
            yield Rule(name, "skip", f"{unproved}, and the tape is not green")
            return
        if after.blind_spots:
            seen = f"{unproved}, and the tape has blind spots: {'; '.join(after.blind_spots[:3])}"
            yield Rule(name, "fail", seen, "move the code unchanged, so that the proof holds", path)
            return
        if (
            owner not in self._evidence.new
            and (on_base := self._check_on_base(owner, path)).decision == "fail"
        ):
            yield on_base
        before = self._on_base.get(owner)
        if not before or before.verdict == "red":
            yield Rule(
                name, "fail", f"{unproved}, and the tape is not green on the base", PROVE_OR_TAPE, path
            )
            return
        old, new = changed_units(step)
        missed = [
            (f"line {gap.line}{side}: {gap.what}", gap.line if verdict is after else step.new.lineno)
            for side, units, functions, verdict in [
                ("", new, [step.new, *step.new_helpers], after),
                (" of the base", old, [step.old], before),
            ]
            for gap in gaps(
                units, functions, verdict.lines_run.get(path, ()), verdict.branches_taken.get(path, ())
            )
        ]
        if not missed:
            seen = (
                f"{unproved}; {after.calls_in_full:,} taped calls run every changed line, and each changed "
                "condition both ways. Other inputs could still differ"
            )
            yield Rule(name, "pass", seen)
            return
        yield Rule(name, "fail", f"{unproved}, and the tape misses part of the change", PROVE_OR_TAPE, path)
        yield from (Rule(name, "fail", seen, "", path, line) for seen, line in missed[:SHOWN_GAPS])
