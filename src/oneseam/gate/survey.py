"""Reads a patch, without running anything, into the steps that it takes and the rules that those break."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from oneseam.gate.evidence import Evidence
from oneseam.gate.guarded import Guards
from oneseam.gate.outline import FileEdit, Key, compare_file
from oneseam.gate.patch import Patch
from oneseam.gate.rule import Rule
from oneseam.gate.shape import SPLIT, Step, budget_rule, file_problems, step_for, step_problems
from oneseam.project.errors import BadInput
from oneseam.project.target import Target
from oneseam.seam.model import Refusal, Refused, Surroundings
from oneseam.seam.promote import Moved, prove_move


@dataclass
class Survey:
    rules: list[Rule] = field(default_factory=list)
    #: The steps that a tape guards, each with that tape's target.
    steps: list[tuple[Step, Target]] = field(default_factory=list)


@dataclass(frozen=True)
class Surveyor:
    patch: Patch
    evidence: Evidence
    guards: Guards
    budget: int
    surroundings: Callable[[Step], Surroundings]
    #: Raises `Refused` for a move that is unsafe in the project as a whole.
    require_safe_move: Callable[[Mapping[str, bytes | None], Mapping[str, bytes]], Moved]

    def whole_patch(self) -> Survey:
        """The whole patch must be one step."""
        files = [path for path in self.patch.changes if path not in self.evidence.attachments]
        python = [path for path in files if path in self.patch.python_changes()]
        if not python:
            return Survey([Rule("one-step", "pass", "no Python code changed")])
        if len(files) == len(python) == 2 and (move := self._move(python)):
            return move
        survey = Survey()
        if len(files) > 1:
            seen = f"{len(files)} files changed: {', '.join(files[:6])}{', ...' * (len(files) > 6)}"
            survey.rules.append(Rule("one-step", "fail", seen, SPLIT))
        for edit in self._edits(python, survey):
            survey.rules += [Rule("one-step", "fail", text, SPLIT, edit.path) for text in file_problems(edit)]
            for key in edit.after.outermost(edit.changed):
                self._add_step(survey, step_for(edit, key))
        return survey if survey.rules else Survey([Rule("one-step", "pass", "only blank lines changed")])

    def taped_functions(self) -> Survey:
        """Only what a tape guards is held to the rules."""
        python = list(self.patch.python_changes())
        if len(python) == 2 and (move := self._move(python)):
            return move
        survey = Survey()
        for edit in self._edits(python, Survey()):
            guarded = [key for key in edit.changed if self.guards.tape_for(Target.of(edit.path, key[0]))]
            for key in edit.after.outermost(guarded):
                self._add_step(survey, step_for(edit, key))
            survey.rules += self._lost_helpers(edit.path, edit.before.outermost(edit.removed, among=guarded))
            for name in {name for name, nth in edit.added if nth}:
                if self.guards.tape_for(Target.of(edit.path, name)):
                    seen = f"{name} is taped, and now defined once more"
                    survey.rules.append(Rule("one-step", "fail", seen, "keep the one definition", edit.path))
        owners = [owner for _, owner in survey.steps]
        for owner in sorted({owner for owner in owners if owners.count(owner) > 1}):
            seen = f"more than one function of {owner} and its helpers changed"
            survey.rules.append(Rule("one-step", "fail", seen, SPLIT, owner.path))
        return survey if survey.rules else Survey([Rule("one-step", "pass", "no taped function changed")])

    def _edits(self, paths: list[str], survey: Survey) -> Iterator[FileEdit]:
        for path in paths:
            change = self.patch.changes[path]
            if change.before is None or change.after is None:
                seen = f"{path} is {'new' if change.before is None else 'deleted'}"
                survey.rules.append(Rule("one-step", "fail", seen, SPLIT, path))
            try:
                if change.before is not None:
                    yield compare_file(path, change.before, change.after or b"")
            except BadInput as error:
                survey.rules.append(Rule("one-step", "fail", error.message, error.hint, path))

    def _add_step(self, survey: Survey, step: Step) -> None:
        target = step.target
        place = target.path, step.new.lineno
        owner = self.guards.tape_for(target)
        if owner:
            survey.steps.append((step, owner))
            survey.rules.append(Rule("taped", "pass", f"{target} is guarded by the tape of {owner.qualname}"))
        else:
            remedy = (
                f"set the patch aside, run `oneseam record {shlex.quote(target)} -- SMOKE`, and bring it back"
            )
            survey.rules.append(Rule("taped", "fail", f"{target} has no tape", remedy, *place))
        intended = owner in self.evidence.replaced
        taken = self.surroundings(step).family_names if step.helpers else ()
        problems = list(step_problems(step, taken, may_change_signature=intended))
        helper = f", with the new helper {step.helpers[0][0]}" if step.helpers else ""
        survey.rules += [Rule("one-step", "fail", text, SPLIT, *place) for text in problems]
        if not problems:
            survey.rules.append(Rule("one-step", "pass", f"{target} changed{helper}; its signature is kept"))
        survey.rules.append(budget_rule(step, self.budget))

    def _lost_helpers(self, path: str, removed: list[Key]) -> Iterator[Rule]:
        for name, _ in removed:
            if owner := self.guards.tape_for(Target.of(path, name)):
                seen = f"{name} is gone, and the tape of {owner} guards it"
                yield Rule("one-step", "fail", seen, "restore it, or move it in a patch of its own", path)

    def _move(self, paths: list[str]) -> Survey | None:
        changes = {path: self.patch.changes[path] for path in paths}
        after = {path: change.after for path, change in changes.items() if change.after is not None}
        if len(after) < len(paths):
            return None
        before = {path: change.before for path, change in changes.items()}
        if isinstance(prove_move(before, after), Refusal):
            return None
        try:
            moved = self.require_safe_move(before, after)
        except Refused as refused:
            return Survey([Rule("one-step", "fail", str(refused), "make the move with `oneseam promote`")])
        helper = Target.of(moved.source, moved.helper)
        rules = [Rule("one-step", "pass", f"{helper} moved, unchanged, to {moved.destination}")]
        if owner := self.guards.tape_for(helper):
            return Survey(
                [*rules, Rule("taped", "pass", f"{helper} is guarded by the tape of {owner.qualname}")]
            )
        return Survey(
            [*rules, Rule("taped", "fail", f"{helper} has no tape", "record its caller first", helper.path)]
        )
