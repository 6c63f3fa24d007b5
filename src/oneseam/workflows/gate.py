"""Judge anyone's patch by the method's rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from oneseam.gate.evidence import Evidence, gather_evidence
from oneseam.gate.guarded import Guards
from oneseam.gate.patch import Patch, read_patch
from oneseam.gate.rule import Rule
from oneseam.gate.survey import Surveyor
from oneseam.project.files import is_test, source_files
from oneseam.project.lookup import resolve_target
from oneseam.project.root import Project
from oneseam.tape.changes import tape_changes
from oneseam.tape.store import tape_paths
from oneseam.tape.verdict import Colour, Drift, Verdict
from oneseam.workflows.gate_trial import Trial
from oneseam.workflows.moves import require_safe_move


@dataclass(frozen=True)
class Judgement:
    verdict: Colour
    rules: list[Rule]
    #: The merge base's commit.
    base: str
    #: Each tape's verdict on the patch.
    tapes: list[Verdict]
    #: For each target that was recorded again on purpose, what changed.
    behaviour_changes: dict[str, list[Drift]]


def gate(
    project: Project,
    *,
    base: str = "HEAD",
    taped_only: bool = False,
    intended: Sequence[str] = (),
    timeout: float | None = None,
) -> Judgement:
    """Judge the working tree against its merge base with `base`, under that commit's settings."""
    patch = read_patch(project.root, base)
    project = project.configured(patch.on_base("pyproject.toml") or b"", timeout)
    tape_files = [path.relative_to(project.root).as_posix() for path in tape_paths(project)]
    evidence = gather_evidence(patch, tape_files, [resolve_target(project, text) for text in intended])

    trial = Trial(project, patch, evidence)
    code = [path for path in source_files(project) if not is_test(path)]
    guards = Guards(evidence.tapes.keys(), code, patch.on_base)
    surveyor = Surveyor(
        patch,
        evidence,
        guards,
        project.settings.max_changed_lines,
        trial.surroundings,
        partial(require_safe_move, project),
    )
    survey = surveyor.taped_functions() if taped_only else surveyor.whole_patch()
    rules = [*evidence.rules, *survey.rules]
    if _touches_what_runs(patch, evidence):
        with project.locked():
            rules += trial.run(survey)
    else:
        rules.append(Rule("tapes", "skip", "the patch touches no Python, tape or setting"))

    changes = {target: tape_changes(old, evidence.tapes[target]) for target, old in evidence.replaced.items()}
    verdict: Colour = "red" if any(rule.decision == "fail" for rule in rules) else "green"
    return Judgement(verdict, rules, patch.base, list(trial.on_patch.values()), changes)


def _touches_what_runs(patch: Patch, evidence: Evidence) -> bool:
    return bool(patch.python_changes() or evidence.attachments or evidence.failures)
