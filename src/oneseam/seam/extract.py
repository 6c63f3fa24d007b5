"""One selection in, one proved edit out."""

import dataclasses

from oneseam.project.errors import BadInput
from oneseam.project.target import first_line
from oneseam.seam.block import Block
from oneseam.seam.complexity import complexity
from oneseam.seam.guards.every import require_safe
from oneseam.seam.homes import choose_home, require_free_name
from oneseam.seam.model import ALONE, Edit, Refusal, RefusalCode, Refused, Selection, Surroundings
from oneseam.seam.naming import helper_name
from oneseam.seam.patch import Patch
from oneseam.seam.proof import TOO_DEEP, require_proof
from oneseam.seam.repeats import Likeness, likeness_of
from oneseam.seam.rewrite import Rewrite
from oneseam.seam.selection import around, blocks_of, is_inert, selection_of, subject_at
from oneseam.seam.source import read
from oneseam.seam.subject import Subject
from oneseam.seam.syntax import last_line, statements_in

_ABOUT_THE_NAME = (RefusalCode.BAD_NAME, RefusalCode.NAME_TAKEN)
_NEARBY_TRIED = 60


def extract(
    source: bytes,
    qualname: str,
    selection: Selection,
    name: str | None = None,
    surroundings: Surroundings = ALONE,
) -> Edit | Refusal:
    subject = None
    try:
        subject = subject_at(read(source), qualname, selection)
        likeness = guarded(blocks_of(subject, selection))
        name = helper_name(likeness, surroundings) if name is None else name
        home = choose_home(likeness.blocks, name, surroundings)
        require_free_name(subject, name, home, surroundings)
        after = Rewrite(likeness, selection, name, home, surroundings).apply()
        return proved_edit(source, after, qualname, name, surroundings)
    except Refused as refused:
        if subject is None or refused.refusal.code in _ABOUT_THE_NAME:
            return refused.refusal
        return dataclasses.replace(refused.refusal, nearby=_nearby(subject, selection, surroundings))
    except RecursionError:
        return TOO_DEEP


def guarded(blocks: list[Block]) -> Likeness:
    require_safe(blocks)
    return likeness_of(blocks)


def proved_edit(before: bytes, after: bytes, qualname: str, name: str, surroundings: Surroundings) -> Edit:
    try:
        patch = Patch(read(before), read(after), qualname, name, surroundings)
    except BadInput as error:
        raise Refused(RefusalCode.NOT_PROVED, 1, f"the rewrite went wrong: {error.message}") from None
    require_proof(patch)
    helper, caller = patch.helper.function, patch.caller.function
    working = (each for each in statements_in(helper.body) if not is_inert(each))
    return Edit(
        source=after,
        helper=name,
        helper_lines=(first_line(helper), last_line(helper)),
        function_lines=(first_line(caller), last_line(caller)),
        statement_lines=tuple(dict.fromkeys(statement.lineno for statement in working)),
        complexity_before=complexity(patch.original.function),
        complexity_after=complexity(caller),
    )


def _nearby(subject: Subject, refused: Selection, surroundings: Surroundings) -> Selection | None:
    """The selection most like a refused one that no guard refuses."""
    for run in around(subject, refused)[:_NEARBY_TRIED]:
        selection = selection_of(Block(subject, run))
        try:
            [block] = guarded(blocks_of(subject, selection)).blocks
            choose_home([block], "", surroundings)
        except Refused:
            continue
        if block.lines != refused.lines or refused.expr is not None:
            return Selection(block.lines)
    return None
