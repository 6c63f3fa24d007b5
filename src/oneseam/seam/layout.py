"""Where new text goes in a file, and how it is spaced, so that it looks as if it had been typed there."""

import ast
import itertools
import re
from collections.abc import Iterator, Sequence

from oneseam.project.errors import BadInput
from oneseam.project.target import Function, parse_source
from oneseam.seam.block import Block
from oneseam.seam.loading import calls_nothing
from oneseam.seam.source import Splice
from oneseam.seam.subject import Subject
from oneseam.seam.syntax import last_line


class Layout:
    def __init__(self, subject: Subject, line_length: int) -> None:
        self.subject, self.source, self.line_length = subject, subject.source, line_length
        header, body = (
            self.source.indent(node.lineno) for node in (subject.function, subject.function.body[0])
        )
        #: One level of indentation.
        self.unit = body.removeprefix(header) or "    "

    def lines(self, indent: str, lines: Sequence[str]) -> str:
        return "".join(indent + line + self.source.newline for line in lines)

    def wrapped(self, indent: str, head: str, items: Sequence[str], tail: str) -> list[str]:
        """A bracketed list, broken as black and ruff break it."""
        joined = ", ".join(items)
        for lines in ([f"{head}({joined}){tail}"], [f"{head}(", self.unit + joined, f"){tail}"]):
            if not items or all(len((indent + line).expandtabs(4)) <= self.line_length for line in lines):
                return lines
        return [f"{head}(", *(f"{self.unit}{item}," for item in items), f"){tail}"]

    def extent(self, block: Block, selected: tuple[int, int]) -> tuple[int, int]:
        """The text that a run of statements takes with it: its lines, and the comments selected with it."""
        source = self.source
        first, last = block.lines[0], source.comments_below(block.last)
        top = max(selected[0], self.subject.line_before(block.first) + 1)
        bottom = min(selected[1], last_line(self.subject.function))
        above = itertools.takewhile(source.holds_no_code, range(first - 1, top - 1, -1))
        below = itertools.takewhile(source.holds_no_code, range(last + 1, bottom + 1))
        first = min(filter(source.is_comment, above), default=first)
        last = max(filter(source.is_comment, below), default=last)
        return source.offset(first), source.offset(last + 1)

    def returning(self, node: ast.expr, text: str) -> tuple[str, str]:
        """A `return` of this expression's text, and the indentation at which its lines still line up."""
        indent, newline = self.source.indent(node.lineno) or self.unit, self.source.newline
        try:
            parse_source(f"return {text}".encode(), "")
        except BadInput:
            # It relied on brackets around it, which stay behind.
            if node.col_offset == len(indent):
                indent = indent.removesuffix(self.unit) or self.unit
            text = (
                f"({newline}{indent}{self.unit}{text}{newline}{indent})" if newline in text else f"({text})"
            )
        return indent, f"{indent}return {text}"

    def replacing(self, node: ast.expr, text: str, *, is_atom: bool = True) -> Splice:
        """Put text in an expression's place. An atom has no need of the brackets that the expression had."""
        source, parent = self.source, self.subject.parents[node]
        start, end = source.extent(node)
        if isinstance(parent, ast.Call) and source.extent(parent)[1] == end:
            # A lone generator argument has the call's own brackets.
            return Splice(start, end, f"({text})")
        if is_atom:
            start, end = self._with_brackets(node)
        before, after = source.text[start - 1 : start], source.text[end : end + 1]
        return Splice(start, end, " " * before.isalnum() + text + " " * after.isalnum())

    def _with_brackets(self, node: ast.expr) -> tuple[int, int]:
        source = self.source
        start, end = source.extent(node)
        before = source.text[source.offset(self.subject.statement_of(node).lineno) : start].rstrip()
        closing = re.compile(r"\s*\)").match(source.text, end)
        if not (closing and before.endswith("(")) or "#" in before.splitlines()[-1]:
            return start, end
        parent = self.subject.parents[node]
        is_argument = isinstance(parent, ast.Call | ast.ClassDef) and node is not getattr(
            parent, "func", None
        )
        return (start, end) if is_argument else (source.text.rindex("(", 0, start), closing.end())

    def placed(self, helper: str, method: Subject | None) -> Splice:
        """At the end of a section of definitions, and always before anything that could call the function."""
        if method:
            start, end = method.function.lineno, last_line(method.function)
            ends = self._section_ends(method.siblings)
            nearest = min(ends, key=lambda line: line - end if line >= end else start - line)
            return self._below(nearest, helper, blank_lines=1)
        body, top = self.source.tree.body, self.subject.path[0]
        namesakes = _namesakes(body, top)
        if isinstance(top, Function) and all(map(calls_nothing, namesakes)):
            return self._below(next(self._section_ends(body[body.index(top) :])), helper, blank_lines=2)
        return self._above(namesakes[0], helper)

    def _section_ends(self, suite: Sequence[ast.stmt]) -> Iterator[int]:
        """The last line of each run of definitions. A decorator, a comment or other code starts a new one."""
        for statement, following in itertools.pairwise([*suite, None]):
            if not isinstance(statement, Function):
                continue
            end = self.source.comments_below(statement)
            if isinstance(following, Function):
                commented = any(map(self.source.is_comment, range(end + 1, following.lineno)))
                plain = not following.decorator_list and calls_nothing(following) and not commented
                if plain or following.name == statement.name:
                    continue
            yield end

    def _below(self, line: int, helper: str, *, blank_lines: int) -> Splice:
        at = self.source.offset(line + 1)
        unended = self.source.text[at - 1] not in "\r\n"
        return Splice(at, at, self.source.newline * (blank_lines + unended) + helper)

    def _above(self, statement: ast.stmt, helper: str) -> Splice:
        source = self.source
        line = source.top_of(statement)
        gap = sum(1 for _ in itertools.takewhile(str.isspace, source.lines[: line - 1][::-1]))
        blank_lines = 2 - gap if line - 1 > gap else 0
        at = source.offset(line)
        return Splice(at, at, source.newline * blank_lines + helper + source.newline * 2)


def _namesakes(suite: Sequence[ast.stmt], statement: ast.stmt) -> list[ast.stmt]:
    """Overloads, and a property's accessors, stay next to each other."""
    groups = itertools.groupby(suite, key=lambda each: each.name if isinstance(each, Function) else each)
    return next(members for _, group in groups if statement in (members := list(group)))
