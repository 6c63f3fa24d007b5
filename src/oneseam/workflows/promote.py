"""Move an extracted helper to another module: prove it, verify it, and write both files or neither."""

import keyword
import os
import posixpath
import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from oneseam.project.atomic import replace_source, require_writable
from oneseam.project.errors import BadInput, Stopped
from oneseam.project.lookup import relative_path, resolve_target
from oneseam.project.root import Project
from oneseam.project.target import Target, first_line, parse_source
from oneseam.seam.diff import unified_diff
from oneseam.seam.imports import module_path
from oneseam.seam.model import Refusal, RefusalCode, Refused
from oneseam.seam.modules import File
from oneseam.seam.move import move
from oneseam.seam.promote import prove_move
from oneseam.seam.source import read
from oneseam.seam.syntax import last_line
from oneseam.tape.store import read_tape, tape_paths
from oneseam.tape.verdict import Verdict
from oneseam.workflows.extract import require_clean
from oneseam.workflows.formatting import with_sorted_imports
from oneseam.workflows.moves import is_exported, require_safe_move
from oneseam.workflows.verify import verify_tape

_HINTS = {
    RefusalCode.NOT_MOVABLE: "only a plain module-level function can move",
    RefusalCode.MODULE_STATE: "pass that in as a parameter first, or leave the helper where it is",
}


@dataclass(frozen=True)
class Promotion:
    helper: Target
    destination: str
    diff: str
    verdict: Literal["green", "red"]
    #: One for each tape of a function in the helper's file.
    verifications: list[Verdict]
    written: bool


def promote(project: Project, helper: str, *, to: str, allow_dirty: bool = False) -> Promotion:
    with project.locked():
        function = resolve_target(project, helper)
        destination = _destination(project, function.path, to)
        exists = (project.root / destination).exists()
        before = {
            destination: project.read(destination) if exists else None,
            function.path: project.read(function.path),
        }
        parse_source(before[destination] or b"", destination)
        try:
            after = _planned(project, function, destination, before)
        except Refused as refused:
            refusal = refused.refusal
            raise Stopped(
                f"{function} cannot move: {refusal.reason} [{refusal.code}]",
                hint=_HINTS.get(refusal.code, "choose another module with --to"),
                code=refusal.code,
                refusal=refusal,
            ) from None
        for path in before:
            require_writable(project.root / path)
            if not allow_dirty:
                require_clean(project, path)
        verdicts = _verified(project, function, destination, after)
        green = all(verdict.verdict == "green" for verdict in verdicts)
        if green:
            _write_both(project, function.path, destination, before, after)
    diff = b"".join(unified_diff(path, before[path], after[path]) for path in sorted(after))
    return Promotion(
        function, destination, diff.decode(errors="replace"), "green" if green else "red", verdicts, green
    )


def _import_root(project: Project, path: str) -> str:
    """The folder that a file's dotted name starts from."""
    folder = posixpath.dirname(path)
    while folder and (project.root / folder / "__init__.py").exists():
        folder = posixpath.dirname(folder)
    return folder


def _dotted(project: Project, path: str) -> str:
    return posixpath.relpath(module_path(path), "/" + _import_root(project, path)).replace("/", ".")


def _file_of(project: Project, origin: str, dotted: str) -> str:
    """A bare name that is not a module yet goes beside the helper's file."""
    absolute = posixpath.join(_import_root(project, origin), *dotted.split("."))
    beside = absolute if "." in dotted else posixpath.join(posixpath.dirname(origin), dotted)
    choices = [f"{absolute}/__init__.py", f"{absolute}.py", f"{beside}/__init__.py"]
    return next((each for each in choices if os.path.isfile(project.root / each)), f"{beside}.py")


def _destination(project: Project, origin: str, text: str) -> str:
    path = relative_path(project, text) if text.endswith(".py") else _file_of(project, origin, text)
    parts = _dotted(project, path).split(".")
    typed = parts if text.endswith(".py") else text.split(".")
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in typed):
        raise BadInput(
            f"{text!r} cannot be imported",
            hint="MODULE is a dotted name such as billing.money, or a path such as billing/money.py",
        )
    if path == origin:
        raise BadInput(f"the helper is in {path} already", hint="name another module")
    if not (project.root / path).parent.is_dir():
        raise BadInput(
            f"there is no folder {posixpath.dirname(path)}", hint="make and commit the package first"
        )
    if parts[0] in sys.stdlib_module_names and len(parts) == 1:
        raise BadInput(
            f"{path} would clash with the standard library's {parts[0]}", hint="choose another name"
        )
    return path


def _spelling(project: Project, origin: File, destination: str) -> str:
    """Relative where the file's own imports are, and it can be; otherwise the dotted name."""
    dotted = _dotted(project, destination)
    package = posixpath.join(_import_root(project, destination), dotted.partition(".")[0]) + "/"
    can_be_relative = origin.path.startswith(package) or posixpath.dirname(origin.path) == posixpath.dirname(
        destination
    )
    if can_be_relative and any(each.module.startswith("/") for each in origin.imports):
        return module_path(destination)
    return dotted


def _planned(
    project: Project, helper: Target, destination: str, before: Mapping[str, bytes | None]
) -> dict[str, bytes]:
    origin, target = (File(path, read(before[path] or b"")) for path in (helper.path, destination))
    after = move(
        origin,
        helper.qualname,
        target,
        _spelling(project, origin, destination),
        lambda name: is_exported(project, helper.path, name),
    )
    tidied = {path: with_sorted_imports(project, path, before[path], data) for path, data in after.items()}
    after = after if isinstance(prove_move(before, tidied), Refusal) else tidied
    require_safe_move(project, before, after)
    return after


def _verified(project: Project, helper: Target, destination: str, after: dict[str, bytes]) -> list[Verdict]:
    tapes = [tape for tape in map(read_tape, tape_paths(project)) if tape.function.path == helper.path]
    record = f"record a function that calls it: `oneseam record {shlex.quote(helper.path)}::NAME -- SMOKE`"
    if not tapes:
        raise Stopped(f"no function in {helper.path} has a tape", hint=record, code="no-tape")
    project.progress(f"verifying the move of {helper.name}")
    verdicts = [verify_tape(project, tape, overlay=after, watch=[destination]) for tape in tapes]
    moved = File(destination, read(after[destination])).movable_function(helper.name)
    ran = {line for verdict in verdicts for line in verdict.lines_run.get(destination, ())}
    if all(verdict.verdict == "green" for verdict in verdicts) and ran.isdisjoint(
        range(first_line(moved), last_line(moved) + 1)
    ):
        raise Stopped(f"no call on a tape reaches {helper.name}", hint=record, code="not-reached")
    return verdicts


def _write_both(
    project: Project,
    origin: str,
    destination: str,
    before: Mapping[str, bytes | None],
    after: Mapping[str, bytes],
) -> None:
    """The destination goes first: if a kill falls between the two, the project still works."""
    file, was = project.root / destination, before[destination]
    replace_source(file, was=was, becomes=after[destination])
    try:
        replace_source(project.root / origin, was=before[origin], becomes=after[origin])
    except BaseException:
        if was is None:
            file.unlink()
        else:
            replace_source(file, was=after[destination], becomes=was)
        raise
