"""One run of the smoke with the recorder inside."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from msgspec.structs import astuple

from oneseam.probe.paths import parse_path
from oneseam.project.errors import BadInput
from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.smoke.cases import CASES_PROGRAM, cases_plan
from oneseam.smoke.command import PYTHON, localize
from oneseam.smoke.runner import SmokeRun, run_smoke
from oneseam.tape.matching import Wanted
from oneseam.tape.model import Choices
from oneseam.tape.observation import Observation, gather


@dataclass(frozen=True)
class Setup:
    """What all of one tape's runs have in common."""

    target: Target
    #: The target's file, as the smoke will load it.
    source: bytes
    signature: str
    argv: Sequence[str]
    cases: str | None
    pins: Sequence[str]
    choices: Choices
    merged: Sequence[str] = ()
    readings: Mapping[str, dict[str, list[int]]] = field(default_factory=dict)
    reach: int = 0
    wanted: Wanted = field(default_factory=dict)


def observe(
    project: Project,
    setup: Setup,
    *,
    survey: bool = False,
    audit: bool = False,
    marked: Sequence[str] = (),
    whole_files: bool = False,
    conditions: bool = False,
    overlay: Mapping[str, bytes] = {},
    only_tests: Sequence[str] | None = None,
) -> tuple[SmokeRun, Observation]:
    """`marked` files tell what ran: in the target alone, or in `whole_files`. `audit` looks for secrets."""
    target = setup.target
    plan = {
        "target": str(target),
        "signature": setup.signature,
        "cases": cases_plan(project, setup.cases, target, setup.source) if setup.cases else None,
        "choices": None if setup.choices == Choices() else astuple(setup.choices),
        "pins": list(setup.pins),
        "merged": set(setup.merged),
        "readings": dict(setup.readings),
        "reach": setup.reach,
        "wanted": setup.wanted,
        "survey": survey,
        "audit": audit,
        "marked": [str(path) for path in marked],
        "whole_files": whole_files,
        "conditions": conditions,
        "only_tests": None if only_tests is None else list(only_tests),
        "adapters": project.settings.adapters,
        "redact": [checked_path(text, "the `redact` setting") for text in project.settings.redact],
        "debug": bool(os.environ.get("ONESEAM_DEBUG")),
    }
    argv = [*localize(project, [PYTHON]), "-c", CASES_PROGRAM] if setup.cases else setup.argv
    run = run_smoke(project, argv, job="recorder", plan=plan, watch=[target.path, *marked], overlay=overlay)
    seen = gather(run.reports)
    if run.lost:
        seen.blind_spots.add("calls in a process that was killed")
    return replace(run, secrets=frozenset(seen.secrets)), seen


def checked_path(text: str, where: str) -> str:
    try:
        parse_path(text)
    except ValueError as error:
        hint = 'a path is like lines.tax, lines[0].tax, totals.*.net or headers["content.type"]'
        raise BadInput(f"in {where}, {error}", hint=hint, code="bad-path") from None
    return text
