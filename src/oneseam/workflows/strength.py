"""`strength`: which small faults in the target its tape would catch."""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

from oneseam.graph.build import build_graph
from oneseam.project.errors import BadInput, Stopped
from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.report.hazards import HARMFUL, hazards_near
from oneseam.report.strength.faults import faults_in
from oneseam.report.strength.results import Outcome, Strength, keep, strength_of
from oneseam.seam.source import read
from oneseam.smoke.command import PYTHON, localize, portable, require_smoke
from oneseam.tape.model import Tape
from oneseam.workflows.default_target import default_target
from oneseam.workflows.seams import tape_of
from oneseam.workflows.strength_copy import Copy
from oneseam.workflows.strength_trials import try_faults

_EFFECTS = {
    "deletes": "delete files",
    "writes-outside": "write outside the root and the temporary folders",
    "network": "use the network",
    "processes": "start processes",
}


def strength(
    project: Project,
    target: str | None = None,
    *,
    smoke: Sequence[str] | None = None,
    limit: int = 100,
    jobs: int = 1,
) -> Strength:
    """Try at most `limit` faults (0 for all), `jobs` at once. Where there is no tape, a copy records one."""
    with (
        project.locked(),
        tempfile.TemporaryDirectory(prefix="oneseam-", ignore_cleanup_errors=True) as folder,
    ):
        function = default_target(project, target, smoke)
        source = read(project.read(function.path))
        _refuse_harmful_code(project, function)
        tape = tape_of(project, function)
        if tape:
            _refuse_harmful_calls(tape)
        copy = Copy.of(project, Path(folder), _smoke_for(project, tape, smoke))
        # The built-in smoke imports the target from the root that it runs in, and has no heat.
        lines_run = None if tape and tape.cases else copy.rehearse(function)
        if not tape:
            tape = copy.record(function)
            _refuse_harmful_calls(tape)

        faults = faults_in(source, function.qualname)
        reached = [
            n for n, fault in enumerate(faults) if lines_run is None or fault.statement_line in lines_run
        ]
        # Seeded, so that two runs can be compared; uniform, so that the shares hold for all the faults.
        chosen = sorted(random.Random(0).sample(reached, limit)) if 0 < limit < len(reached) else reached
        outcomes: dict[int, Outcome] = dict.fromkeys(sorted({*range(len(faults))} - {*reached}), "unreached")
        results = try_faults(copy, tape, source, [faults[number] for number in chosen], jobs)
        outcomes.update(zip(chosen, results, strict=True))
        keep(project, tape, source.data, len(faults), outcomes)
    return strength_of(function, faults, outcomes)


def _smoke_for(project: Project, tape: Tape | None, given: Sequence[str] | None) -> list[str]:
    if not tape:
        return require_smoke(project, given)
    if not given:
        return localize(project, tape.smoke or [PYTHON])
    argv = require_smoke(project, given)
    if tuple(portable(project, argv)) != tape.smoke:
        raise BadInput(
            f"the tape of {tape.target} was recorded with another smoke",
            hint="leave out the smoke to measure that tape, or replace it with `oneseam record --update`",
        )
    return argv


def _refuse_harmful_code(project: Project, target: Target) -> None:
    """A fault can open a branch that no call on the tape took, so the text is read as well."""
    for hazard in hazards_near(project, build_graph(project), target):
        if hazard.kind in HARMFUL:
            place = f"{Target(hazard.target).path}:{hazard.line}"
            raise _harmful(f"{target} may {_EFFECTS[hazard.kind]}: {hazard.code} at {place}")


def _refuse_harmful_calls(tape: Tape) -> None:
    if tape.effects:
        deeds = " and ".join(_EFFECTS.get(effect, effect) for effect in tape.effects)
        raise _harmful(f"calls of {tape.target} {deeds}")


def _harmful(finding: str) -> Stopped:
    return Stopped(
        f"{finding}. A fault there could do harm outside the copy, so none was tried",
        hint="extract the part that only computes, and measure that helper",
        code="harmful",
    )
