"""The rules on a patch's form: one function, one helper, the signature frozen, and few lines."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from oneseam.gate.outline import FileEdit, Key, structure
from oneseam.gate.rule import Rule
from oneseam.project.target import Function, Target

SPLIT = "keep one step in this patch, and make the rest a patch of its own"
PLAIN_DECORATORS = ("staticmethod", "classmethod")


@dataclass(frozen=True)
class Step:
    """One changed function, with the new functions that it calls."""

    edit: FileEdit
    key: Key
    helpers: list[Key]

    @property
    def target(self) -> Target:
        return Target.of(self.edit.path, self.key[0])

    @property
    def old(self) -> Function:
        return self.edit.before.functions[self.key]

    @property
    def new(self) -> Function:
        return self.edit.after.functions[self.key]

    @property
    def new_helpers(self) -> list[Function]:
        return [self.edit.after.functions[key] for key in self.helpers]

    def alone_before(self) -> bytes:
        """The patch's file with just this step taken back, so that the proof can look past feature work."""
        before, after = self.edit.before, self.edit.after
        if not any(file_problems(self.edit)):
            return before.source
        lines = after.source.splitlines(keepends=True)
        span = before.span(self.key)
        pieces: dict[Key, list[bytes]] = {key: [] for key in self.helpers}
        pieces |= {self.key: before.source.splitlines(keepends=True)[span.start - 1 : span.stop - 1]}
        for key in sorted(pieces, key=lambda key: -after.span(key).start):
            place = after.span(key)
            lines[place.start - 1 : place.stop - 1] = [line.rstrip(b"\r\n") + b"\n" for line in pieces[key]]
        return b"".join(lines)


def step_for(edit: FileEdit, key: Key) -> Step:
    helpers: list[Key] = []
    pending = [key]
    beside = edit.after.outermost(edit.added, among=[key])
    while pending:
        used = names_used(edit.after.functions[pending.pop()])
        found = [new for new in beside if new not in helpers and edit.after.functions[new].name in used]
        helpers += found
        pending += found
    return Step(edit, key, helpers)


def names_used(node: ast.AST) -> set[str]:
    return {
        part.id if isinstance(part, ast.Name) else part.attr
        for part in ast.walk(node)
        if isinstance(part, ast.Name | ast.Attribute)
    }


def file_problems(edit: FileEdit) -> Iterator[str]:
    """What, in a whole file, goes beyond one step."""
    changed = edit.after.outermost(edit.changed)
    if len(changed) > 1:
        yield f"{len(changed)} functions changed: {_names(changed)}"
    if removed := edit.before.outermost(edit.removed, among=changed):
        yield f"removed or renamed: {_names(removed)}"
    elif edit.rest_changed:
        yield "the module changed outside its functions"
    called = {helper for key in changed for helper in step_for(edit, key).helpers}
    if unused := [key for key in edit.after.outermost(edit.added, among=changed) if key not in called]:
        yield f"new, and not called by a changed function: {_names(unused)}"


def step_problems(step: Step, taken: Collection[str], *, may_change_signature: bool) -> Iterator[str]:
    """`taken` has the names that the function's class family uses in other files."""
    if _signature(step.old) != _signature(step.new) and not may_change_signature:
        yield f"the signature or the decorators of {step.key[0]} changed"
    nested = _nested_names(step.new) - _nested_names(step.old)
    if len(step.helpers) + len(nested) > 1:
        yield f"more than one new helper: {', '.join([*(name for name, _ in step.helpers), *sorted(nested)])}"
    for helper in step.new_helpers:
        if helper.name in taken or helper.name in _identifiers(step.edit.before.tree):
            yield f"the helper's name, {helper.name}, is in use already"
        elif re.fullmatch("__.*__", helper.name):
            yield f"Python itself may call a helper named {helper.name}"
        if _acts_when_defined(helper):
            yield f"defining {helper.name} runs code: it has a decorator, or a call in its signature"


def budget_rule(step: Step, budget: int) -> Rule:
    """A line that is on both sides, however it is indented, has only moved."""
    before, after = step.edit.before, step.edit.after
    old = Counter(line.strip() for line in before.text(before.span(step.key)))
    new = Counter(line.strip() for key in (step.key, *step.helpers) for line in after.text(after.span(key)))
    added, deleted = (new - old).total(), (old - new).total()
    seen = f"{added} added and {deleted} deleted, besides lines that only moved; the budget is {budget}"
    if max(added, deleted) > budget:
        return Rule("budget", "fail", seen, SPLIT, step.edit.path, step.new.lineno)
    return Rule("budget", "pass", seen)


def _names(keys: list[Key]) -> str:
    return ", ".join(name for name, _ in keys)


def _signature(function: Function) -> list[object]:
    parts = ("args", "returns", "decorator_list", "type_params")
    return [type(function), *structure([getattr(function, part, None) for part in parts])]


def _nested_names(function: Function) -> set[str]:
    return {node.name for node in ast.walk(function) if isinstance(node, Function)}


def _identifiers(tree: ast.Module) -> set[str]:
    """Every name in the module, and every string that `getattr` could take for one."""
    return {value for node in ast.walk(tree) for _, value in ast.iter_fields(node) if isinstance(value, str)}


def _acts_when_defined(helper: Function) -> bool:
    header = [helper.args, *filter(None, [helper.returns])]
    return any(getattr(node, "id", None) not in PLAIN_DECORATORS for node in helper.decorator_list) or any(
        isinstance(node, ast.Call | ast.NamedExpr) for part in header for node in ast.walk(part)
    )
