"""Writing the helper and its calls into the file's text. Nothing here is trusted until it is proved."""

import ast
import itertools
import keyword
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from oneseam.project.target import Function
from oneseam.seam.accesses import Mode
from oneseam.seam.annotations import Annotator
from oneseam.seam.block import Block
from oneseam.seam.effects import Exit
from oneseam.seam.handoff import handoff_for
from oneseam.seam.homes import Home, first_parameter, receiver
from oneseam.seam.marks import Kind
from oneseam.seam.model import Selection, Surroundings
from oneseam.seam.naming import operand_names
from oneseam.seam.repeats import Likeness
from oneseam.seam.source import Splice
from oneseam.seam.syntax import has_walrus, last_line

if TYPE_CHECKING:
    from libcst import BaseExpression

_DECORATORS = {Home.CLASS_METHOD: "@classmethod", Home.STATIC_METHOD: "@staticmethod"}


class Rewrite:
    def __init__(
        self, likeness: Likeness, selection: Selection, name: str, home: Home, surroundings: Surroundings
    ) -> None:
        self.likeness, self.name, self.home, self.surroundings = likeness, name, home, surroundings
        self.selections = (selection, *selection.repeats)
        self.block = likeness.blocks[0]
        self.subject = self.block.subject
        self.source = self.subject.source
        function = self.subject.function
        self.taken = {name, *self.subject.identifiers}
        self.handoff = handoff_for(self.block, likeness.outputs, self._fresh)
        self.receiver = "" if home is Home.MODULE else receiver(self.subject, home, surroundings)
        self.indent = "" if home is Home.MODULE else self.source.indent(function.lineno)
        self.unit = (
            self.source.indent(function.body[0].lineno).removeprefix(self.source.indent(function.lineno))
            or "    "
        )

        first = first_parameter(function)
        bound = home in (Home.METHOD, Home.CLASS_METHOD)
        self.implicit = [first] if bound else []
        leading = [first] if self.block.marked(Kind.SUPER) and not bound else []
        self.passed = [*leading, *(each for each in likeness.inputs if each not in leading + self.implicit)]
        self.operand_names = [self._fresh(word) for word in operand_names(likeness)]

    def apply(self) -> bytes:
        calls = [self._call_site(index) for index in range(len(self.likeness.blocks))]
        return self.source.rewritten([*calls, self._placed(self._helper())])

    def _fresh(self, word: str) -> str:
        choices = itertools.chain([word], (f"{word}_{number}" for number in itertools.count(2)))
        name = next(each for each in choices if each not in self.taken and not keyword.iskeyword(each))
        self.taken.add(name)
        return name

    def _lines(self, indent: str, lines: Sequence[str]) -> str:
        return "".join(indent + line + self.source.newline for line in lines)

    def _wrapped(self, indent: str, head: str, items: Sequence[str], tail: str) -> list[str]:
        """A bracketed list, broken as black and ruff break it."""
        joined = ", ".join(items)
        for lines in ([f"{head}({joined}){tail}"], [f"{head}(", self.unit + joined, f"){tail}"]):
            if not items or all(
                len((indent + each).expandtabs(4)) <= self.surroundings.line_length for each in lines
            ):
                return lines
        return [f"{head}(", *(f"{self.unit}{item}," for item in items), f"){tail}"]

    def _extent(self, block: Block) -> tuple[int, int]:
        """The text that a run of statements takes with it: its lines, and the comments selected with it."""
        source = self.source
        first, last = block.lines[0], source.comments_below(block.last)
        start, end = next(each.lines for each in self.selections if each.lines[0] <= first <= each.lines[1])
        above = itertools.takewhile(self._holds_no_code, range(first - 1, start - 1, -1))
        below = itertools.takewhile(
            self._holds_no_code, range(last + 1, min(end, last_line(self.subject.function)) + 1)
        )
        first = min(filter(source.is_comment, above), default=first)
        last = max(filter(source.is_comment, below), default=last)
        return source.offset(first), source.offset(last + 1)

    def _holds_no_code(self, line: int) -> bool:
        blank = self.source.is_comment(line) or not self.source.line(line).strip()
        docstring = self.subject.function.body[0]
        return (
            blank and not docstring.lineno <= line <= last_line(docstring)
            if self.block.first is not docstring and isinstance(docstring, ast.Expr)
            else blank
        )

    def _helper(self) -> str:
        annotator = Annotator(self.likeness.blocks, self.surroundings)
        typed = [f"{each}: {kind}" if (kind := annotator.of_input(each)) else each for each in self.passed]
        returns = self._return_annotation(annotator)
        head = f"{'async ' * (self.block.pause == 'await')}def {self.name}"
        parameters = [*self.implicit, *self._in_order(typed, self.operand_names)]
        header = self._wrapped(self.indent, head, parameters, f" -> {returns}:" if returns else ":")
        if self.home in _DECORATORS:
            header.insert(0, _DECORATORS[self.home])
        return self._lines(self.indent, [*header, *self._global_line()]) + self._body()

    def _in_order(self, variables: Sequence[str], operands: Sequence[str]) -> list[str]:
        """The operand that the helper works on comes first, unless `super()` needs that place."""
        leads = self.likeness.operands and not isinstance(self.likeness.operands[0][0], ast.Constant)
        cut = int(bool(leads) and not self.block.marked(Kind.SUPER))
        return [*operands[:cut], *variables, *operands[cut:]]

    def _return_annotation(self, annotator: Annotator) -> str:
        if self.block.pause == "yield from" or self.handoff.result:
            return ""
        if self.block.expression:
            parent = self.subject.parents[self.block.expression]
            return annotator.of_result() if isinstance(parent, ast.Return) else ""
        if self.handoff.signal:
            flag = len(self.handoff.jumps) == 1 and not self.handoff.outputs
            return "bool" if flag and self.subject.function.returns else ""
        return annotator.of_result() if self.handoff.tail else annotator.of_outputs(self.handoff.outputs)

    def _global_line(self) -> list[str]:
        changed = [a.name for a in self.block.accesses if a.mode is not Mode.READ]
        declared = {a.name for a in self.block.accesses if a.mode is Mode.GLOBAL}
        names = [name for name in dict.fromkeys(changed) if name in self.subject.globals - declared]
        return [f"{self.unit}global {', '.join(names)}"] if names else []

    def _body(self) -> str:
        from oneseam.seam.codemod import helper_body

        source, block = self.source, self.block
        columns = zip(self.likeness.operands, self.operand_names, strict=True)
        holes = [self._replacing(column[0], name, atom=True) for column, name in columns]
        was = source.indent(block.first.lineno)
        if block.expression:
            text = f"{was}return {self._returnable(source.spliced(holes, *source.extent(block.expression)))}"
        else:
            text = source.spliced(holes, *self._extent(block))
        if not text.endswith(("\n", "\r")):
            text += source.newline
        rewrites_jumps = not (block.expression or self.handoff.tail)
        falls_through = rewrites_jumps and Exit.NEXT in block.exits
        return helper_body(
            text,
            was=was,
            indent=self.indent + self.unit,
            newline=source.newline,
            returns=self._returned if rewrites_jumps else None,
            closing=list(map(str, self._returned(Exit.NEXT, None))) if falls_through else [],
            fold=self._folds(),
        )

    def _returnable(self, text: str) -> str:
        """An expression may rely on brackets around it, which stay behind."""
        try:
            ast.parse(f"return {text}")
        except SyntaxError:
            if "\n" not in text and "\r" not in text:
                return f"({text})"
            was = self.source.indent(self.block.first.lineno)
            return f"({self.source.newline}{was}{self.unit}{text}{self.source.newline}{was})"
        return text

    def _returned(self, way: Exit, value: "BaseExpression | None") -> list["BaseExpression | str"]:
        handoff, block = self.handoff, self.block
        given = frozenset([*self.passed, *self.implicit])
        in_hand = block.in_hand(way, given) - (block.written_after_jump if way is not Exit.NEXT else set())
        return [
            *([handoff.signals[way]] if handoff.signal else []),
            *([value or "None"] if handoff.result else []),
            *(name if name in in_hand else "None" for name in handoff.outputs),
        ]

    def _folds(self) -> bool:
        """Whether the last statement, `x = value`, can be `return value`."""
        last = self.block.last
        match last, self.handoff.targets:
            case ast.Assign(targets=[ast.Name(id=name)]), [target] if (
                name == target and self.block.statements
            ):
                hangs = self.source.line(last.lineno).rstrip().endswith(("(", "[", "{"))
                tidy = (last.lineno == last.end_lineno or hangs) and not isinstance(
                    last.value, ast.Yield | ast.YieldFrom | ast.Name
                )
                return (
                    tidy
                    and name not in self.block.captured
                    and not has_walrus(last)
                    and not any(isinstance(part, ast.Starred) for part in getattr(last.value, "elts", ()))
                )
        return False

    def _arguments(self, index: int) -> list[str]:
        names = self.likeness.names[index]
        operands = [self.source.segment(column[index]) for column in self.likeness.operands]
        return self._in_order([names.get(name, name) for name in self.passed], operands)

    def _call_site(self, index: int) -> Splice:
        block, arguments = self.likeness.blocks[index], self._arguments(index)
        callee = f"{block.pause} {self.receiver}{'.' * bool(self.receiver)}{self.name}".lstrip()
        if block.expression:
            call = f"{callee}({', '.join(arguments)})"
            bracket = block.pause and self._binds_tighter(block.expression, block.pause)
            return self._replacing(
                block.expression, f"({call})" if bracket else call, atom=not block.pause or bool(bracket)
            )
        indent = self.source.indent(block.first.lineno)
        start, end = self._extent(block)
        text = self._lines(indent, list(self._calling(index, indent, callee, arguments)))
        return Splice(start, end, text if self.source.text[end - 1] in "\r\n" else text.rstrip("\r\n"))

    def _calling(self, index: int, indent: str, callee: str, arguments: list[str]) -> Iterator[str]:
        handoff, names = self.handoff, self.likeness.names[index]
        opened, closed = (f"({callee}", ")") if self.block.pause == "yield from" else (callee, "")
        if handoff.tail:
            yield from self._wrapped(indent, f"return {opened}", arguments, closed)
        elif handoff.targets == [handoff.signal] and len(handoff.jumps) == 1:
            yield from self._wrapped(indent, f"if {opened}", arguments, f"{closed}:")
            yield from (self.unit + jump for jump in handoff.jumps.values())
        else:
            targets = ", ".join(names.get(name, name) for name in handoff.targets)
            yield from self._wrapped(indent, f"{targets} = {callee}" if targets else callee, arguments, "")
            for way, jump in handoff.jumps.items():
                yield from (f"if {handoff.test(way)}:", self.unit + jump)

    def _binds_tighter(self, node: ast.expr, pause: str) -> bool:
        """Whether `await call()` or `yield from call()` needs brackets in this node's place."""
        parent = self.subject.parents[node]
        if pause == "yield from":
            return not isinstance(parent, ast.Expr | ast.Assign)
        trailer = isinstance(parent, ast.Attribute | ast.Subscript | ast.Await) and node is parent.value
        return trailer or (isinstance(parent, ast.Call) and node is parent.func)

    def _replacing(self, node: ast.expr, text: str, *, atom: bool) -> Splice:
        """Put text in an expression's place. An atom has no need of the brackets that the expression had."""
        source, parent = self.source, self.subject.parents[node]
        start, end = source.extent(node)
        if isinstance(parent, ast.Call) and node in parent.args and source.extent(parent)[1] == end:
            return Splice(start, end, f"({text})")  # a lone generator argument, which has the call's brackets
        opening = re.search(
            r"(\w*)(\S?)\s*\(\s*$", source.text[source.offset(self.subject.statement_of(node).lineno) : start]
        )
        closing = re.compile(r"\s*\)").match(source.text, end)
        if atom and opening and closing and "#" not in source.text[opening.start() : start]:
            owned = isinstance(parent, ast.Call | ast.ClassDef | ast.Starred) and node is not getattr(
                parent, "func", None
            )
            commented = (
                "#" in source.line(source.text.count("\n", 0, opening.end(2)) + 1) and "\n" in opening[0]
            )
            if not owned and not commented:
                start, end = source.text.rindex("(", 0, start), closing.end()
        before, after = source.text[start - 1 : start], source.text[end : end + 1]
        return Splice(start, end, " " * (before.isalnum()) + text + " " * (after.isalnum()))

    def _placed(self, helper: str) -> Splice:
        source, newline = self.source, self.source.newline
        if self.home is not Home.MODULE:
            line = source.comments_below(self._namesakes(self.subject.siblings, self.subject.function)[-1])
            at = source.offset(line + 1)
            unended = source.text[at - 1] not in "\r\n"
            return Splice(at, at, newline * (1 + unended) + helper)
        line = source.top_of(self._namesakes(source.tree.body, self.subject.path[0])[0])
        gap = sum(1 for _ in itertools.takewhile(str.isspace, source.lines[: line - 1][::-1]))
        at = source.offset(line)
        return Splice(at, at, newline * (2 - gap) * (line - 1 > gap) + helper + newline * 2)

    @staticmethod
    def _namesakes(suite: Sequence[ast.stmt], statement: ast.stmt) -> list[ast.stmt]:
        """Overloads, and a property's accessors, stay next to each other."""
        groups = itertools.groupby(suite, key=lambda each: each.name if isinstance(each, Function) else each)
        return next(members for _, group in groups if statement in (members := list(group)))
