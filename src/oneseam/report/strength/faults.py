"""Every small fault that can be made in one function, each as a change to the file's text."""

import ast
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from oneseam.project.target import Function, definitions
from oneseam.report.quoting import quoted
from oneseam.report.strength.slips import SLIPS, Code, FaultKind, is_off_limits
from oneseam.report.wording import brief
from oneseam.seam.source import Source, Splice
from oneseam.seam.syntax import children, parameters, walk


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    line: int
    #: From 1, to tell apart two equal constants on a line.
    column: int
    old: str
    new: str
    #: The first line of its statement, which is where heat is counted.
    statement_line: int
    splice: Splice

    def applied_to(self, source: Source) -> bytes:
        # A literal that was written with escapes may hold a letter that the file's encoding lacks.
        return source.spliced([self.splice]).encode(source.encoding, "backslashreplace")


def faults_in(source: Source, qualname: str) -> list[Fault]:
    """In source order. The signature is left alone: any change to it is red before anything runs."""
    faults = {
        fault.splice: fault
        for function in definitions(source.tree, qualname)
        for fault in _faults_of(source, function)
    }
    return [faults[splice] for splice in sorted(faults)]


def _faults_of(source: Source, function: Function) -> Iterator[Fault]:
    needed = _first_assignments(function)
    for node, statement_line in _code_in(function):
        found = ((kind, *slip) for kind, slips in SLIPS.items() for slip in slips(node))
        with contextlib.suppress(RecursionError):  # Python compiles deeper expressions than it can print
            for kind, old, new in found:
                if old not in needed and ast.dump(old) != ast.dump(new):
                    yield _fault(source, kind, old, new, statement_line)


def _fault(source: Source, kind: FaultKind, old: Code, new: Code, statement_line: int) -> Fault:
    text = ast.unparse(new)
    splice = Splice(*source.extent(old), f"({text})" if isinstance(old, ast.expr) else text)
    column = splice.start - source.offset(old.lineno) + 1
    shown = _contrast(quoted(source, ast.unparse(old)), quoted(source, text))
    return Fault(kind, old.lineno, column, *shown, statement_line, splice)


def _contrast(old: str, new: str) -> tuple[str, str]:
    """Both in brief, starting near enough to their first difference to show it."""
    shared = next((index for index in range(len(old)) if old[index] != new[index : index + 1]), 0)
    if shared < 45:
        return brief(old), brief(new)
    return brief("…" + old[shared - 25 :]), brief("…" + new[shared - 25 :])


def _code_in(function: Function) -> Iterator[tuple[ast.AST, int]]:
    pending: list[tuple[ast.AST, int]] = [(statement, statement.lineno) for statement in function.body]
    while pending:
        node, line = pending.pop()
        if is_off_limits(node):
            continue
        if isinstance(node, ast.stmt):
            line = node.lineno
        yield node, line
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        pending += [(child, line) for child in children(node) if child is not annotation]


def _first_assignments(function: Function) -> set[ast.AST]:
    """Dropping one of these is a NameError, which any test catches and which would flatter the score."""
    bound = {parameter.arg for parameter in parameters(function)}
    first: set[ast.AST] = set()
    for node in walk(function.body):
        if isinstance(node, ast.Global | ast.Nonlocal):
            bound.update(node.names)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            if not _stored_names(node) <= bound:
                first.add(node)
        elif isinstance(node, ast.Name):
            bound |= _stored_names(node)
    return first


def _stored_names(node: ast.AST) -> set[str]:
    return {
        part.id for part in walk([node]) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
    }
