"""From lines and text to the nodes that they select."""

import ast
import copy
import warnings
from collections.abc import Iterator, Sequence

from oneseam.project.errors import BadInput
from oneseam.project.target import Function, first_line
from oneseam.seam.block import Block
from oneseam.seam.model import RefusalCode, Refused, Selection
from oneseam.seam.source import Source
from oneseam.seam.subject import Subject, subject_of
from oneseam.seam.syntax import is_none, is_string, last_line, same, walk


def definitions_of(source: Source, qualname: str) -> list[Function]:
    found = [function for name, function in source.functions if name == qualname]
    if not found:
        raise BadInput(f"the file has no function {qualname}", hint="name one that it defines")
    return found


def subject_at(source: Source, qualname: str, selection: Selection) -> Subject:
    """Overloads and setters share a name; the lines tell them apart."""
    start, end = selection.lines
    candidates = definitions_of(source, qualname)
    for function in candidates:
        if start <= last_line(function) and first_line(function) <= end:
            return subject_of(source, function)
    where = ", ".join(f"{function.lineno}-{last_line(function)}" for function in candidates)
    raise Refused(RefusalCode.NOTHING_SELECTED, start, f"{qualname} is on lines {where}, not {selection}")


def blocks_of(subject: Subject, selection: Selection) -> list[Block]:
    """One block for each place that the helper would replace, in source order."""
    blocks = []
    for part in (selection, *selection.repeats):
        if part.expr is None:
            blocks.append(Block(subject, _statements(subject, part)))
        else:
            blocks += [Block(subject, [node]) for node in _occurrences(subject, part, part.expr)]
    return sorted({block.span: block for block in blocks}.values(), key=lambda block: block.span.start)


def is_elif_suite(subject: Subject, suite: Sequence[ast.stmt]) -> bool:
    return isinstance(suite[0], ast.If) and subject.source.line(suite[0].lineno).lstrip().startswith("elif")


def has_own_lines(source: Source, run: Sequence[ast.stmt]) -> bool:
    """Whether nothing else shares the run's first or last line."""
    before = source.text[source.offset(run[0].lineno) : source.extent(run[0])[0]]
    after = source.text[source.extent(run[-1])[1] : source.offset(last_line(run[-1]) + 1)]
    continued = source.line(run[0].lineno - 1).rstrip("\r\n").endswith("\\")
    alone = not before.strip() and not after.partition("#")[0].strip("; \t\r\n\f")
    return alone and not (continued and "#" not in source.line(run[0].lineno - 1))


def is_plain_jump(statement: ast.stmt) -> bool:
    bare = isinstance(statement, ast.Return) and is_none(statement.value)
    return bare or isinstance(statement, ast.Break | ast.Continue)


def is_inert(statement: ast.AST) -> bool:
    """It does nothing when it is reached."""
    return is_string(statement) or isinstance(statement, ast.Global)


def _statements(subject: Subject, selection: Selection) -> list[ast.stmt]:
    source, (start, end) = subject.source, selection.lines
    code = [n for n in range(start, min(end, len(source.lines)) + 1) if not source.holds_no_code(n)]
    if not code:
        raise Refused(RefusalCode.NOTHING_SELECTED, start, f"lines {selection} hold no statement")
    for suite in subject.flow.suites:
        run = [each for each in suite if start <= first_line(each) and last_line(each) <= end]
        covers = run and first_line(run[0]) <= code[0] and code[-1] <= last_line(run[-1])
        if covers and has_own_lines(source, run) and not is_elif_suite(subject, suite):
            return _trimmed(source, run)
    inner = [name for name, each in source.functions if each.lineno < start and end <= last_line(each)]
    if inner and subject.function not in definitions_of(source, inner[-1]):
        raise Refused(RefusalCode.NOTHING_SELECTED, start, f"lines {selection} belong to {inner[-1]}")
    reason = f"lines {selection} are not whole statements of one block of {subject.function.name}"
    raise Refused(RefusalCode.CUTS_STATEMENT, start, reason)


def _trimmed(source: Source, run: list[ast.stmt]) -> list[ast.stmt]:
    """A docstring or `global` at the start, and a plain jump at the end, read best where they are."""
    line = run[0].lineno
    while run and is_inert(run[0]) and (len(run) == 1 or has_own_lines(source, run[1:])):
        run = run[1:]
    returns_value = any(isinstance(node, ast.Return) and not is_none(node.value) for node in walk(run))
    while run and is_plain_jump(run[-1]) and (len(run) == 1 or has_own_lines(source, run[:-1])):
        if isinstance(run[-1], ast.Return) and returns_value and len(run) > 1:
            break
        run = run[:-1]
    if not run:
        raise Refused(RefusalCode.NOTHING_SELECTED, line, "these lines do no work that a helper could do")
    return run


def _occurrences(subject: Subject, selection: Selection, text: str) -> list[ast.expr]:
    start, end = selection.lines
    try:
        with warnings.catch_warnings(action="ignore"):
            wanted = ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        raise Refused(RefusalCode.NOT_A_VALUE, start, f"{text!r} is not an expression") from None
    found = [node for node in _expressions_on(subject, start, end) if same(_as_read(node), wanted)]
    if not found:
        reason = f"{text!r} is not a whole expression of {subject.function.name} on lines {selection}"
        raise Refused(RefusalCode.CUTS_STATEMENT, start, reason)
    # A place that stores to it is no occurrence of its value, and stays as it is.
    return [node for node in found if _as_read(node) is node] or found


def _expressions_on(subject: Subject, start: int, end: int) -> Iterator[ast.expr]:
    for node in subject.nodes:
        if (
            isinstance(node, ast.expr)
            and start <= node.lineno <= last_line(node) <= end
            and subject.is_own(node)
        ):
            yield node


def _as_read(node: ast.expr) -> ast.expr:
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return node
    read = copy.copy(node)
    vars(read)["ctx"] = ast.Load()
    return read


def selection_of(block: Block) -> Selection:
    """The selection that gives this block back, with the comments that head it."""
    source = block.subject.source
    if block.expression:
        return Selection(block.lines, source.segment(block.expression))
    return Selection(
        (source.comments_above(block.lines[0], block.subject.line_before(block.first)), block.lines[1])
    )


def around(subject: Subject, selection: Selection) -> list[list[ast.stmt]]:
    """Runs of statements that overlap a selection, the most like it first."""
    start, end = selection.lines
    runs = []
    for suite in subject.flow.suites:
        touched = [i for i, each in enumerate(suite) if first_line(each) <= end and start <= last_line(each)]
        if touched and not is_elif_suite(subject, suite):
            firsts = range(max(0, touched[0] - 3), min(touched[0] + 3, touched[-1]) + 1)
            lasts = range(max(touched[-1] - 3, touched[0]), min(len(suite), touched[-1] + 4))
            runs += [suite[first : last + 1] for first in firsts for last in lasts if first <= last]

    def distance(run: list[ast.stmt]) -> int:
        # Losing a line that the user wanted is worse than gaining one.
        losses = (first_line(run[0]) - start, end - last_line(run[-1]))
        return sum(3 * lost if lost > 0 else -lost for lost in losses)

    return sorted(runs, key=distance)
