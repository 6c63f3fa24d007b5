"""The proof of a move: one function leaves its module unchanged, and an import takes its place."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from oneseam.project.target import Function
from oneseam.seam.imports import all_imports, names_file
from oneseam.seam.inline import fail
from oneseam.seam.model import Refusal, RefusalCode, Refused
from oneseam.seam.modules import LAZY_ANNOTATIONS, File, Needs, Step
from oneseam.seam.proof import attempt
from oneseam.seam.source import read
from oneseam.seam.syntax import same, statements_in


@dataclass(frozen=True)
class Moved:
    helper: str
    source: str
    destination: str
    #: Imports that only the helper used, which left with it.
    dropped_imports: tuple[str, ...] = ()


def prove_move(before: Mapping[str, bytes | None], after: Mapping[str, bytes]) -> Refusal | Moved:
    return attempt(lambda: require_move(before, after))


def require_move(before: Mapping[str, bytes | None], after: Mapping[str, bytes]) -> Moved:
    old = {path: File(path, read(before.get(path) or b"")) for path in after}
    new = {path: File(path, read(data)) for path, data in after.items()}
    left = [(path, name) for path in old for name in _functions(old[path]) - _functions(new[path])]
    if len(after) != 2 or before.keys() - after.keys() or len(left) != 1:
        fail(None, "the patch is not a move of one function between two files")
    [(origin, name)] = left
    [destination] = after.keys() - {origin}
    function = old[origin].movable_function(name)
    needs = old[origin].needs_of(function, destination)
    _require_no_cycle(origin, new[destination])
    _require_room(old[destination], name, needs)
    _require_arrival(old[origin], old[destination], new[destination], function, needs)
    dropped = _require_departure(old[origin], new[origin], function, needs, destination)
    return Moved(name, origin, destination, dropped)


def _functions(file: File) -> set[str]:
    return {statement.name for statement in file.body if isinstance(statement, Function)}


def _require_no_cycle(origin: str, destination: File) -> None:
    path = destination.path
    for imported in all_imports(statements_in(destination.body), path):
        if imported.loads(origin, importer=path) or imported.loads(path, importer=path):
            raise Refused(RefusalCode.IMPORT_CYCLE, 1, f"{path} and {origin} would import each other")


def _require_room(file: File, helper: str, needs: Needs) -> None:
    """Each name must mean there what it meant at home, and take nothing's place."""
    for name in sorted({helper, *needs.builtins, *(each.name for each in needs.imports)}):
        theirs = file.imports_of(name)
        ours = {each.meaning for each in needs.imports if each.name == name}
        displaces = not theirs and name not in needs.builtins and file.uses(name)
        if theirs is None or displaces or not {each.meaning for each in theirs} <= ours:
            raise Refused(RefusalCode.NAME_TAKEN, 1, f"`{name}` may mean something else in {file.path}")


def _require_arrival(origin: File, old: File, new: File, function: Function, needs: Needs) -> None:
    steps = new.steps
    arrived = next((each for each in new.body if same(each, function)), None)
    if arrived is None:
        fail(function, f"{function.name} is not in {new.path} as it was")
    if not set(needs.imports) <= set(steps[: steps.index(arrived)]):
        fail(arrived, f"{new.path} lacks an import that {function.name} needs")
    added: list[Step] = [arrived, *(each for each in needs.imports if each not in old.imports)]
    if not old.body:
        added += new.body[: new.is_documented]
        added += [each for each in origin.imports if each == LAZY_ANNOTATIONS]
    _require_same(old, old.steps, new, [step for step in steps if step not in added])


def _require_departure(
    old: File, new: File, function: Function, needs: Needs, destination: str
) -> tuple[str, ...]:
    """Returns the imported names that left too."""
    name = function.name
    added = [each for each in new.imports if each.name == name]
    if len(added) != 1 or added[0].member != name or not names_file(added[0].module, destination, new.path):
        fail(None, f"{new.path} does not import {name} from {destination}")
    dropped = [each for each in needs.imports if each not in new.imports and not new.uses(each.name)]
    kept = [step for step in old.steps if step is not function and step not in dropped]
    _require_same(old, kept, new, [step for step in new.steps if step not in added])
    if _statements_before(new, added[0]) > _statements_before(old, function):
        fail(None, f"{new.path} imports {name} later than it defined it")
    return tuple(each.name for each in dropped)


def _statements_before(file: File, step: Step) -> int:
    steps = file.steps
    return sum(isinstance(each, ast.stmt) for each in steps[: steps.index(step)])


def _require_same(old: File, old_steps: Sequence[Step], new: File, new_steps: Sequence[Step]) -> None:
    if not same([*old_steps], [*new_steps]) or (old.body and old.is_documented != new.is_documented):
        fail(None, f"{new.path} changes in more than the move needs")
