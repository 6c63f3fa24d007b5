"""The proof of a move: one function leaves its module unchanged, and an import takes its place."""

import ast
import builtins
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from oneseam.project.target import Function
from oneseam.seam.accesses import Mode, accesses
from oneseam.seam.homes import calls_nothing
from oneseam.seam.imports import Imported, all_imports, imports_in, names_file
from oneseam.seam.marks import Kind, marks_of
from oneseam.seam.model import Refusal, RefusalCode, Refused
from oneseam.seam.proof import refusal_of
from oneseam.seam.source import Source, read
from oneseam.seam.subject import subject_of
from oneseam.seam.syntax import is_string, last_name, same, statements_in, walk

LAZY_ANNOTATIONS = Imported("annotations", "__future__", "annotations")
_OF_THE_MODULE = {"globals", "eval", "exec", "__name__", "__doc__", "__package__", "__spec__", "__loader__"}


@dataclass(frozen=True)
class Moved:
    helper: str
    source: str
    destination: str
    #: Imports that only the helper used, which left with it.
    dropped_imports: tuple[str, ...] = ()


class File(NamedTuple):
    path: str
    source: Source

    @property
    def body(self) -> list[ast.stmt]:
        return self.source.tree.body

    @property
    def imports(self) -> list[Imported]:
        return all_imports(self.body, self.path)

    @property
    def steps(self) -> list[Imported | ast.stmt]:
        """What the module does as it loads, with each imported name as a step of its own."""
        steps: list[Imported | ast.stmt] = []
        for statement in self.body:
            steps.extend(imports_in(statement, self.path) or (statement,))
        return steps

    def uses(self, name: str) -> bool:
        """Whether its code, or a string such as one in `__all__`, may mean this module-level name."""
        strings = (node.value for node in walk(self.body) if isinstance(node, ast.Constant))
        if any(
            isinstance(text, str)
            and name in text.replace("[", " ").replace(".", " ").replace("]", " ").split()
            and len(text) < 80
            for text in strings
        ):
            return True
        return any(access.name == name and access.mode is Mode.READ for access in accesses(*self.body))


def _refuse(code: RefusalCode, node: object, reason: str) -> NoReturn:
    raise Refused(code, getattr(node, "lineno", 1), reason)


def movable_function(file: File, name: str) -> Function:
    match file.source.bindings.get(name, []):
        case [ast.FunctionDef() | ast.AsyncFunctionDef() as function] if function in file.body:
            if calls_nothing(function):
                return function
            _refuse(
                RefusalCode.NOT_MOVABLE, function, f"defining {name} runs code, which would run elsewhere"
            )
    _refuse(
        RefusalCode.NOT_MOVABLE,
        None,
        f"{name} is not a function that {file.path} defines once, at its top level",
    )


def needs_of(file: File, function: Function, destination: str) -> tuple[list[Imported], set[str]]:
    """The imports and the builtins that a function relies on. Anything else ties it to its module."""
    for node in walk(function.body):
        if isinstance(node, ast.Global):
            _refuse(RefusalCode.MODULE_STATE, node, f"it assigns the module's `{node.names[0]}`")
        if getattr(node, "level", 0) and posixpath.dirname(destination) != posixpath.dirname(file.path):
            _refuse(RefusalCode.MODULE_STATE, node, "its relative import would mean something else there")
    for mark in marks_of(subject_of(file.source, function)):
        if mark.kind is Kind.FRAME and last_name(mark.node):
            _refuse(RefusalCode.MODULE_STATE, mark.node, "it inspects its own frame")
    imports, built_in = [], set()
    for access in accesses(function):
        name, binders = access.name, file.source.bindings.get(access.name, [])
        if name == function.name:
            continue
        if binders and all(each in file.body and imports_in(each, file.path) for each in binders):
            imports += [each for each in all_imports(binders, file.path) if each.name == name]
        elif (
            not binders
            and hasattr(builtins, name)
            and name not in _OF_THE_MODULE
            and "*" not in file.source.imports
        ):
            built_in.add(name)
        else:
            _refuse(RefusalCode.MODULE_STATE, access.node, f"it uses `{name}`, which belongs to {file.path}")
    return sorted(set(imports), key=file.imports.index), built_in


def prove_move(before: Mapping[str, bytes | None], after: Mapping[str, bytes]) -> Refusal | Moved:
    moves: list[Moved] = []
    return refusal_of(lambda: moves.append(_require_move(before, after))) or moves[0]


def _require_move(before: Mapping[str, bytes | None], after: Mapping[str, bytes]) -> Moved:
    old = {path: File(path, read(before.get(path) or b"")) for path in after}
    new = {path: File(path, read(data)) for path, data in after.items()}
    left = [(path, name) for path in old for name in _functions(old[path]) - _functions(new[path])]
    if len(after) != 2 or before.keys() - after.keys() or len(left) != 1:
        _refuse(RefusalCode.NOT_PROVED, None, "the patch is not a move of one function between two files")
    [(origin, name)] = left
    [destination] = after.keys() - {origin}
    function = movable_function(old[origin], name)
    imports, built_in = needs_of(old[origin], function, destination)
    _require_arrival(old[origin], old[destination], new[destination], function, imports, built_in)
    dropped = _require_departure(old[origin], new[origin], function, imports, destination)
    return Moved(name, origin, destination, dropped)


def _functions(file: File) -> set[str]:
    return {statement.name for statement in file.body if isinstance(statement, Function)}


def _require_same_steps(old: Sequence[object], new: Sequence[object], path: str) -> None:
    if len(old) != len(new) or not all(map(same, old, new)):
        _refuse(RefusalCode.NOT_PROVED, None, f"{path} changes in more than the move needs")


def _require_departure(
    old: File, new: File, function: Function, needed: list[Imported], destination: str
) -> tuple[str, ...]:
    name = function.name
    added = [each for each in new.imports if each.name == name]
    if len(added) != 1 or added[0].member != name or not names_file(added[0].module, destination, new.path):
        _refuse(RefusalCode.NOT_PROVED, None, f"{new.path} does not import {name} from {destination}")
    dropped = [each for each in needed if each not in new.imports and not new.uses(each.name)]
    kept = [step for step in old.steps if step is not function and step not in dropped]
    _require_same_steps(kept, [step for step in new.steps if step != added[0]], new.path)
    # Whatever runs before the import must have run before the definition too.
    earlier = new.steps[: new.steps.index(added[0])]
    ran_before = sum(isinstance(step, ast.stmt) for step in old.steps[: old.steps.index(function)])
    if sum(isinstance(step, ast.stmt) for step in earlier) > ran_before or is_string(
        old.body[0]
    ) != is_string(new.body[0]):
        _refuse(RefusalCode.NOT_PROVED, None, f"{name} is imported in the wrong place in {new.path}")
    return tuple(each.name for each in dropped)


def _require_arrival(
    origin: File, old: File, new: File, function: Function, needed: list[Imported], built_in: set[str]
) -> None:
    arrived = next((each for each in new.body if same(each, function)), None)
    if arrived is None:
        _refuse(RefusalCode.NOT_PROVED, function, f"{function.name} is not in {new.path} as it was")
    for imported in all_imports(statements_in(new.body), new.path):
        if imported.loads(origin.path, importer=new.path) or imported.loads(new.path, importer=new.path):
            _refuse(RefusalCode.IMPORT_CYCLE, None, f"{new.path} and {origin.path} would import each other")
    added = [each for each in needed if each not in old.imports]
    for name in {function.name, *built_in, *(each.name for each in needed)}:
        binders = old.source.bindings.get(name, [])
        foreign = [
            each
            for each in binders
            if not (theirs := [i for i in imports_in(each, old.path) if i.name == name])
            or any(i not in needed and (i.member or i.renamed) for i in theirs)
        ]
        newly_bound = not binders and name not in built_in and old.uses(name)
        if foreign or newly_bound or "*" in old.source.imports:
            _refuse(RefusalCode.NAME_TAKEN, None, f"`{name}` may mean something else in {new.path}")
    first_steps = new.steps[: new.steps.index(arrived)]
    if any(each not in first_steps for each in needed):
        _refuse(RefusalCode.NOT_PROVED, arrived, f"{new.path} lacks an import that {function.name} needs")
    if not old.body:
        added += [LAZY_ANNOTATIONS] * (LAZY_ANNOTATIONS in origin.imports)
    rest = [step for step in new.steps if step is not arrived and step not in added]
    if rest and not old.body and isinstance(rest[0], ast.stmt) and is_string(rest[0]):
        del rest[0]
    _require_same_steps(old.steps, rest, new.path)
    if old.body and is_string(old.body[0]) != is_string(new.body[0]):
        _refuse(RefusalCode.NOT_PROVED, None, f"{new.path} loses its docstring")
