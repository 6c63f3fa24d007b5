"""One file: its text, its tree, and the way from one to the other."""

import ast
import functools
import io
import itertools
import re
import tokenize
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from oneseam.project.target import Function, first_line, functions_in, parse_source
from oneseam.seam.accesses import BINDING, accesses
from oneseam.seam.model import RefusalCode, Refused
from oneseam.seam.syntax import Definition, last_line, names_spelt, statements_in

_FILE_HEADER = re.compile(r"#!|#.*(coding[:=]|(?i:copyright|licen[sc]e)|(mypy|ruff|flake8|pyright):)")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Source:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.tree = parse_source(data, "the file")
        self.encoding = tokenize.detect_encoding(iter(data.splitlines(keepends=True)).__next__)[0]
        self.text = data.decode(self.encoding)
        self.lines = io.StringIO(self.text, newline="").readlines()
        self._starts = [0, *itertools.accumulate(map(len, self.lines))]
        ending = re.search(r"\r\n?|\n", self.text)
        self.newline = ending[0] if ending else "\n"

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def indent(self, number: int) -> str:
        line = self.line(number)
        return line[: len(line) - len(line.lstrip(" \t\f"))].rpartition("\f")[2]

    def is_comment(self, number: int) -> bool:
        return self.line(number).lstrip().startswith("#")

    def holds_no_code(self, number: int) -> bool:
        return self.is_comment(number) or not self.line(number).strip()

    def offset(self, line: int, column: int = 0) -> int:
        """Where a position of the tree is in the text. The tree counts columns in UTF-8 bytes."""
        return self._starts[line - 1] + len(self.line(line).encode()[:column].decode(errors="ignore"))

    def extent(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        return self.offset(node.lineno, node.col_offset), self.offset(
            last_line(node), node.end_col_offset or 0
        )

    def segment(self, node: ast.stmt | ast.expr) -> str:
        return self.text[slice(*self.extent(node))]

    def comments_above(self, line: int, floor: int) -> int:
        """The first of the comment lines that touch this line from above, all of them below `floor`."""
        indent = self.indent(line)
        while line - 1 > floor and self.is_comment(line - 1) and self.indent(line - 1) == indent:
            line -= 1
        return line

    def top_of(self, statement: ast.stmt) -> int:
        """Where a module-level statement starts, with its comments but without the file's own header."""
        index, line = self.tree.body.index(statement), first_line(statement)
        top = self.comments_above(line, last_line(self.tree.body[index - 1]) if index else 0)
        header = not index and any(_FILE_HEADER.match(self.line(number)) for number in range(top, line))
        return line if header else top

    def comments_below(self, statement: ast.stmt) -> int:
        """The last line of a statement, counting the comments that close its inner blocks."""
        last, depth = last_line(statement), len(self.indent(statement.lineno))
        for number in range(last + 1, len(self.lines) + 1):
            if self.is_comment(number) and len(self.indent(number)) > depth:
                last = number
            elif self.line(number).strip():
                break
        return last

    def spliced(self, splices: Iterable[Splice], start: int = 0, end: int | None = None) -> str:
        pieces = []
        for splice in sorted(splices):
            pieces += [self.text[start : splice.start], splice.text]
            start = splice.end
        return "".join(pieces) + self.text[start:end]

    def rewritten(self, splices: Iterable[Splice]) -> bytes:
        if self.text.encode(self.encoding) != self.data:
            raise Refused(RefusalCode.UNREADABLE, 1, f"writing the file as {self.encoding} would alter it")
        return self.spliced(splices).encode(self.encoding)

    def spells(self, word: str) -> bool:
        return word in self.text and re.search(rf"\b{re.escape(word)}\b", self.text) is not None

    @cached_property
    def functions(self) -> list[tuple[str, Function]]:
        return list(functions_in(self.tree))

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return list(statements_in(self.tree.body, nested=True))

    @cached_property
    def classes(self) -> list[ast.ClassDef]:
        return [statement for statement in self.statements if isinstance(statement, ast.ClassDef)]

    @cached_property
    def imports(self) -> dict[str, str]:
        """The dotted name that each imported name stands for."""
        found = {}
        for statement in self.statements:
            if isinstance(statement, ast.Import):
                for alias in statement.names:
                    [name] = names_spelt(alias)
                    found[name] = alias.name if alias.asname else name
            elif isinstance(statement, ast.ImportFrom):
                for alias in statement.names:
                    found[alias.asname or alias.name] = (
                        f"{'.' * statement.level}{statement.module or ''}.{alias.name}"
                    )
        return found

    def dotted(self, node: ast.AST) -> str:
        """A name or attribute chain with its import undone: `inspect.stack`, however it was imported."""
        if isinstance(node, ast.Attribute):
            return f"{self.dotted(node.value)}.{node.attr}"
        return self.imports.get(node.id, node.id) if isinstance(node, ast.Name) else ""

    @cached_property
    def bindings(self) -> dict[str, list[ast.stmt]]:
        """For each module-level name, the statements that bind it or declare it `global`."""
        found: dict[str, list[ast.stmt]] = {}
        for statement in statements_in(self.tree.body):
            for name in bound_by(statement):
                found.setdefault(name, []).append(statement)
        for statement in self.statements:
            for name in statement.names if isinstance(statement, ast.Global) else ():
                found.setdefault(name, []).append(statement)
        return found


def bound_by(statement: ast.stmt) -> set[str]:
    """The names that a statement binds itself, rather than through the statements under it."""
    if isinstance(statement, Definition):
        return {statement.name}
    return {access.name for access in accesses(statement, shallow=True) if access.mode in BINDING}


@functools.lru_cache(maxsize=8)
def read(data: bytes) -> Source:
    """The ranking asks about many functions of one file, and an extract reads its file several times."""
    return Source(data)
