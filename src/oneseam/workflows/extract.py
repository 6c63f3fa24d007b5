"""Extract one helper: prove it, verify it as an overlay, and only then write it."""

import contextlib
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from oneseam.project.atomic import replace_source, require_writable
from oneseam.project.errors import BadInput, Stopped
from oneseam.project.git import is_dirty
from oneseam.project.lookup import relative_path
from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.seam.diff import unified_diff
from oneseam.seam.extract import extract as extract_from
from oneseam.seam.model import Edit, Refusal, RefusalCode, Selection
from oneseam.seam.source import read
from oneseam.workflows.default_target import default_target
from oneseam.workflows.formatting import formatted
from oneseam.workflows.surroundings import surroundings

if TYPE_CHECKING:
    from oneseam.tape.verdict import Verdict


@dataclass(frozen=True)
class Preview:
    """A proved extract that no tape has seen. `patch` is in the file's own encoding."""

    target: Target
    before: bytes
    edit: Edit
    patch: bytes

    @property
    def diff(self) -> str:
        return self.patch.decode(read(self.before).encoding, "replace")


@dataclass(frozen=True)
class Extraction:
    target: Target
    helper: str
    diff: str
    verdict: Literal["green", "red"]
    verification: "Verdict"
    #: The first line of each statement in the helper, and those of them that the compared calls ran.
    moved_lines: tuple[int, ...]
    moved_lines_run: tuple[int, ...]
    complexity_before: int
    complexity_after: int
    written: bool


def preview(
    project: Project,
    target: str | None = None,
    *,
    seam: int | None = None,
    lines: tuple[int, int] | None = None,
    expr: str | None = None,
    name: str | None = None,
) -> Preview:
    """Prove an extract and make its patch, with no need of a tape. Nothing is written."""
    if seam is not None and (lines or expr is not None):
        raise BadInput("--seam cannot be used with --lines or --expr", hint="give one or the other")
    if expr is not None and not lines:
        raise BadInput("--expr needs --lines", hint="add the lines that the expression is on, as --lines A-B")
    function = _function_named(project, target)
    source = project.read(function.path)
    around = surroundings(project, function, source)
    for selection in [Selection(lines, expr)] if lines else _listed(project, function, seam):
        outcome = extract_from(source, function.qualname, selection, name, around)
        # Only where the codemod itself falls short is the next seam worth a try.
        if isinstance(outcome, Edit) or outcome.code not in (RefusalCode.NOT_PROVED, RefusalCode.UNREADABLE):
            break
    if isinstance(outcome, Refusal):
        raise _stop_for(outcome, function)
    edit = formatted(project, function, source, outcome, around)
    return Preview(function, source, edit, unified_diff(function.path, source, edit.source))


def extract(
    project: Project,
    target: str | None = None,
    *,
    seam: int | None = None,
    lines: tuple[int, int] | None = None,
    expr: str | None = None,
    name: str | None = None,
    allow_dirty: bool = False,
    smoke: Sequence[str] | None = None,
) -> Extraction:
    from oneseam.workflows.seams import tape_of
    from oneseam.workflows.verify import verify_tape

    with project.locked():
        function = default_target(project, target, smoke)
        planned = preview(project, function, seam=seam, lines=lines, expr=expr, name=name)
        edit, path = planned.edit, function.path
        tape = tape_of(project, function)
        if tape is None:
            raise Stopped(
                f"{function} has no tape to verify an extract against",
                hint=f"run `oneseam record {shlex.quote(function)} -- SMOKE`, or preview with --diff",
                code="no-tape",
            )
        require_writable(project.root / path)
        if not allow_dirty:
            require_clean(project, path)
        project.progress(f"verifying {edit.helper} against the tape")
        verdict = verify_tape(project, tape, overlay={path: edit.source})
        ran = verdict.lines_run.get(path, frozenset())
        moved_lines_run = tuple(line for line in edit.statement_lines if line in ran)
        green = verdict.verdict == "green"
        if green and not moved_lines_run:
            raise Stopped(
                f"no call on the tape reaches {edit.helper}, so the tape cannot vouch for it",
                hint="choose a seam that `oneseam seams` lists, or widen the smoke and record again",
                code="not-reached",
            )
        if green:
            replace_source(project.root / path, was=planned.before, becomes=edit.source)
    return Extraction(
        target=function,
        helper=edit.helper,
        diff=planned.diff,
        verdict=verdict.verdict,
        verification=verdict,
        moved_lines=edit.statement_lines,
        moved_lines_run=moved_lines_run,
        complexity_before=edit.complexity_before,
        complexity_after=edit.complexity_after,
        written=green,
    )


def _function_named(project: Project, text: str | None) -> Target:
    """A full name is looked up in the tree that the extract needs anyway, which saves a parse."""
    path, _, qualname = (text or "").rpartition("::")
    with contextlib.suppress(BadInput, ValueError):
        target = Target.of(relative_path(project, path), qualname)
        if path and any(name == qualname for name, _ in read(project.read(target.path)).functions):
            return target
    return default_target(project, text)


def require_clean(project: Project, path: str) -> None:
    if is_dirty(project.root, path):
        raise Stopped(
            f"{path} has uncommitted changes, and it is one helper a commit",
            hint="commit or stash them first, or pass --allow-dirty",
            code="dirty",
        )


def _listed(project: Project, target: Target, number: int | None) -> list[Selection]:
    """The seam with this number or, with none, those that oneseam may choose by itself, best first."""
    from oneseam.workflows.seams import seams

    listed = seams(project, target).seams
    command = f"`oneseam seams {shlex.quote(target)} --refused`"
    if number is not None and listed:
        if not 1 <= number <= len(listed):
            raise BadInput(f"there is no seam {number}", hint=f"{target} has seams 1 to {len(listed)}")
        return [listed[number - 1].selection]
    if chosen := [seam.selection for seam in listed if not seam.does_io]:
        return chosen
    if listed:
        message, hint = "only seams that do I/O", f"choose one with --seam N; {command} lists them"
    else:
        message, hint = "no seam worth extracting", f"{command} shows why; --lines A-B selects any block"
    raise Stopped(f"{target} has {message}", hint=f"{hint}. Any tape is kept", code="no-seam")


def _stop_for(refusal: Refusal, target: Target) -> Stopped:
    if refusal.code in (RefusalCode.BAD_NAME, RefusalCode.NAME_TAKEN):
        hint = "choose another with --name"
    elif refusal.nearby:
        hint = f"--lines {refusal.nearby} is close by, and safe"
    else:
        hint = f"`oneseam seams {shlex.quote(target)}` lists what is safe"
    message = f"{target.path}:{refusal.line}: {refusal.reason} [{refusal.code}]"
    return Stopped(message, hint=hint, code=refusal.code, target=target, refusal=refusal)
