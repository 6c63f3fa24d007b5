"""Moving one function to another module. Nothing here is trusted until `prove_move` accepts it."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from oneseam.project.target import Function
from oneseam.seam.imports import Imported, imports_in
from oneseam.seam.model import RefusalCode, Refused
from oneseam.seam.modules import LAZY_ANNOTATIONS, File
from oneseam.seam.selection import has_own_lines
from oneseam.seam.source import Source, Splice, read
from oneseam.seam.syntax import is_string, last_line


def move(
    origin: File, name: str, destination: File, module: str, is_exported: Callable[[str], bool]
) -> dict[str, bytes]:
    """`module` is the destination as `Imported.module` spells it. An exported import stays, though unused."""
    function = origin.movable_function(name)
    needed = origin.needs_of(function, destination.path).imports
    source = origin.source
    start = source.top_of(function)
    text = "".join(source.lines[start - 1 : source.comments_below(function)])
    without = File(origin.path, read(source.rewritten([_removal(source, function, start)])))
    unused = {each.name for each in needed if not without.uses(each.name) and not is_exported(each.name)}
    line = Imported(name, module, name).statement(origin.path)
    splices = [_import_lines(without.source, [line], above=start), *_without_imports(without, unused)]
    if not destination.body and LAZY_ANNOTATIONS in origin.imports:
        needed.insert(0, LAZY_ANNOTATIONS)
    return {
        origin.path: without.source.rewritten(splices),
        destination.path: _with_function(destination, text, source.newline, needed),
    }


def _removal(source: Source, function: Function, start: int) -> Splice:
    """The function with the blank lines after it or, at the end of the file, those before it."""
    end = source.comments_below(function) + 1
    while source.line(end) and not source.line(end).strip():
        end += 1
    while not source.line(end) and start > 1 and not source.line(start - 1).strip():
        start -= 1
    return Splice(source.offset(start), source.offset(end), "")


def _import_lines(source: Source, lines: Sequence[str], *, above: int) -> Splice:
    """New imports go after those that head the file."""
    body, newline = source.tree.body, source.newline
    head = list(
        itertools.takewhile(lambda each: imports_in(each, "") or (each is body[0] and is_string(each)), body)
    )
    head = [each for each in head if each.lineno < above]
    text = "".join(line + newline for line in lines)
    if not head:
        at = source.offset(source.top_of(body[0])) if body else len(source.text)
        return Splice(at, at, text + newline * 2 * bool(body and text))
    at = source.offset(last_line(head[-1]) + 1)
    unended = source.text[at - 1] not in "\r\n"
    return Splice(at, at, newline * (unended + is_string(head[-1])) * bool(text) + text)


def _without_imports(file: File, names: set[str]) -> Iterator[Splice]:
    from oneseam.seam.codemod import import_without

    source = file.source
    for statement in file.body:
        gone = [each.name in names for each in imports_in(statement, file.path)]
        if not any(gone) or not has_own_lines(source, [statement]):
            continue
        if all(gone):
            first, after = statement.lineno, last_line(statement) + 1
            # A group of imports that is now empty takes its blank line along.
            alone = not source.line(first - 1).strip() and not source.line(after).strip()
            after += alone and source.line(after + 1).startswith(("import ", "from "))
            yield Splice(source.offset(first), source.offset(after), "")
        else:
            yield Splice(*source.extent(statement), import_without(source.segment(statement), gone))


def _with_function(file: File, text: str, newline: str, needed: Sequence[Imported]) -> bytes:
    source = file.source
    lines = [each.statement(file.path) for each in needed if each not in file.imports]
    imported = source.spliced([_import_lines(source, lines, above=len(source.lines) + 1)])
    if source.text:
        text, newline = text.replace(newline, source.newline), source.newline
    else:
        imported = imported.replace("\n", newline)
    whole = imported.rstrip("\r\n") + newline * 3 * bool(imported.strip()) + text.rstrip("\r\n") + newline
    try:
        return whole.encode(source.encoding)
    except UnicodeEncodeError:
        raise Refused(
            RefusalCode.UNREADABLE, 1, f"{file.path} is in {source.encoding}, which cannot hold the text"
        ) from None
