"""Writing the helper and its calls into the file's text. Nothing here is trusted until it is proved."""

import ast
import itertools
import keyword
from collections.abc import Iterator, Sequence
from typing import TypeVar

from oneseam.seam.accesses import Mode
from oneseam.seam.annotations import Annotator
from oneseam.seam.block import Block
from oneseam.seam.classes import first_parameter, method_around
from oneseam.seam.effects import Exit
from oneseam.seam.handoff import handoff_for
from oneseam.seam.homes import Home, receiver
from oneseam.seam.layout import Layout
from oneseam.seam.marks import Kind
from oneseam.seam.model import Selection, Surroundings
from oneseam.seam.naming import operand_names
from oneseam.seam.repeats import Likeness
from oneseam.seam.source import Splice
from oneseam.seam.syntax import has_walrus, is_constant

_DECORATORS = {Home.CLASS_METHOD: ["@classmethod"], Home.STATIC_METHOD: ["@staticmethod"]}
Value = TypeVar("Value")


class Rewrite:
    def __init__(
        self, likeness: Likeness, selection: Selection, name: str, home: Home, surroundings: Surroundings
    ) -> None:
        self.likeness, self.name, self.home = likeness, name, home
        self.selected = [part.lines for part in (selection, *selection.repeats)]
        self.block = likeness.blocks[0]
        self.subject = subject = self.block.subject
        self.source = subject.source
        self.layout = Layout(subject, surroundings.line_length)
        self.annotator = Annotator(likeness.blocks, surroundings)
        self.taken = {name, *subject.identifiers}
        self.handoff = handoff_for(self.block, likeness.outputs, self._fresh)
        self.operand_names = [self._fresh(word) for word in operand_names(likeness)]

        self.method = None if home is Home.MODULE else method_around(subject)
        self.indent = self.source.indent(self.method.function.lineno) if self.method else ""
        self.callee = f"{receiver(subject, home, surroundings)}.{name}" if self.method else name
        first = first_parameter(subject.function)
        #: `self` or `cls`, where the call passes it unseen.
        self.implicit = [first] if home in (Home.METHOD, Home.CLASS_METHOD) else []
        for_super = [first] if self.block.marked(Kind.SUPER) else []
        self.passed = [
            each for each in dict.fromkeys([*for_super, *likeness.inputs]) if each not in self.implicit
        ]

    def apply(self) -> bytes:
        placed = self.layout.placed(self._header() + self._body(), self.method)
        return self.source.rewritten([placed, *map(self._call_site, range(len(self.likeness.blocks)))])

    def _fresh(self, word: str) -> str:
        choices = itertools.chain([word], (f"{word}_{number}" for number in itertools.count(2)))
        name = next(each for each in choices if each not in self.taken and not keyword.iskeyword(each))
        self.taken.add(name)
        return name

    def _extent(self, block: Block) -> tuple[int, int]:
        selected = next(lines for lines in self.selected if lines[0] <= block.lines[0] <= lines[1])
        return self.layout.extent(block, selected)

    def _in_order(self, variables: Sequence[str], operands: Sequence[str]) -> list[str]:
        """The operand that the helper works on comes first, unless `super()` needs that place."""
        leads = bool(operands) and not is_constant(self.likeness.operands[0][0])
        cut = int(leads and not self.block.marked(Kind.SUPER))
        return [*operands[:cut], *variables, *operands[cut:]]

    def _header(self) -> str:
        typed = [
            f"{each}: {kind}" if (kind := self.annotator.of_input(each)) else each for each in self.passed
        ]
        returns = self.annotator.of_return(self.handoff)
        signature = self.layout.wrapped(
            self.indent,
            f"async def {self.name}" if self.block.pause == "await" else f"def {self.name}",
            [*self.implicit, *self._in_order(typed, self.operand_names)],
            f" -> {returns}:" if returns else ":",
        )
        return self.layout.lines(self.indent, [*_DECORATORS.get(self.home, []), *signature, *self._global()])

    def _global(self) -> list[str]:
        changed = [access.name for access in self.block.accesses if access.mode is not Mode.READ]
        declared = {access.name for access in self.block.accesses if access.mode is Mode.GLOBAL}
        names = [name for name in dict.fromkeys(changed) if name in self.subject.globals - declared]
        return [f"{self.layout.unit}global {', '.join(names)}"] if names else []

    def _body(self) -> str:
        from oneseam.seam.codemod import helper_body

        source, block, layout = self.source, self.block, self.layout
        columns = zip(self.likeness.operands, self.operand_names, strict=True)
        holes = [layout.replacing(column[0], name) for column, name in columns]
        if block.expression:
            value = source.spliced(holes, *source.extent(block.expression))
            was, text = layout.returning(block.expression, value)
        else:
            was = source.indent(block.first.lineno)
            text = source.spliced(holes, *self._extent(block))
        hands_off = not (block.expression or self.handoff.tail)
        return helper_body(
            text if text.endswith(("\n", "\r")) else text + source.newline,
            was=was,
            indent=self.indent + layout.unit,
            newline=source.newline,
            returns=self._returned if hands_off else None,
            closing=self._returned(Exit.NEXT, "None") if hands_off and Exit.NEXT in block.exits else [],
            fold=hands_off and self._folds(),
        )

    def _returned(self, way: Exit, value: Value) -> list[Value | str]:
        """What the helper returns where the block left this way, with this value."""
        handoff, block = self.handoff, self.block
        in_hand = block.in_hand(way, frozenset([*self.passed, *self.implicit]))
        if way is not Exit.NEXT:
            in_hand -= block.written_after_jump
        return [
            *([handoff.signals[way]] if handoff.signal else []),
            *([value] if handoff.result else []),
            *(name if name in in_hand else "None" for name in handoff.outputs),
        ]

    def _folds(self) -> bool:
        """Whether the last statement, `x = value`, can be `return value`."""
        block, last = self.block, self.block.last
        if not isinstance(last, ast.Assign) or len(last.targets) != 1:
            return False
        name = getattr(last.targets[0], "id", "")
        needs_variable = name in block.captured or (name in block.effect.reads and name not in self.passed)
        # A line that continues under its opening bracket would no longer line up with it.
        hangs = last.lineno == last.end_lineno or self.source.line(last.lineno).rstrip()[-1] in "([{"
        bare = isinstance(last.value, ast.Yield | ast.YieldFrom) or getattr(last.value, "id", "") == name
        starred = any(isinstance(part, ast.Starred) for part in getattr(last.value, "elts", ()))
        return (
            self.handoff.targets == [name]
            and hangs
            and not (needs_variable or bare or starred or has_walrus(last))
        )

    def _call_site(self, index: int) -> Splice:
        block, names = self.likeness.blocks[index], self.likeness.names[index]
        operands = [self.source.segment(column[index]) for column in self.likeness.operands]
        arguments = self._in_order([names.get(name, name) for name in self.passed], operands)
        callee = f"{block.pause} {self.callee}".lstrip()
        if block.expression:
            call = f"{callee}({', '.join(arguments)})"
            if block.pause and not _needs_brackets(block, block.expression):
                return self.layout.replacing(block.expression, call, is_atom=False)
            return self.layout.replacing(block.expression, f"({call})" if block.pause else call)
        indent, (start, end) = self.source.indent(block.first.lineno), self._extent(block)
        targets = [names.get(name, name) for name in self.handoff.targets]
        text = self.layout.lines(indent, list(self._calling(indent, callee, arguments, targets)))
        return Splice(start, end, text if self.source.text[end - 1] in "\r\n" else text.rstrip("\r\n"))

    def _calling(self, indent: str, callee: str, arguments: list[str], targets: list[str]) -> Iterator[str]:
        handoff, wrapped, unit = self.handoff, self.layout.wrapped, self.layout.unit
        opened, closed = (f"({callee}", ")") if self.block.pause == "yield from" else (callee, "")
        if handoff.tail:
            yield from wrapped(indent, f"return {opened}", arguments, closed)
        elif targets == [handoff.signal] and len(handoff.jumps) == 1:
            yield from wrapped(indent, f"if {opened}", arguments, f"{closed}:")
            yield from (unit + jump for jump in handoff.jumps.values())
        else:
            yield from wrapped(
                indent, f"{', '.join(targets)} = {callee}" if targets else callee, arguments, ""
            )
            for way, jump in handoff.jumps.items():
                yield from (f"if {handoff.test(way)}:", unit + jump)


def _needs_brackets(block: Block, node: ast.expr) -> bool:
    """Whether `await call()` or `yield from call()` would come apart in this node's place."""
    parent = block.subject.parents[node]
    if block.pause == "yield from":
        return not isinstance(parent, ast.Expr | ast.Assign)
    if isinstance(parent, ast.Attribute | ast.Subscript | ast.Await):
        return node is parent.value
    return isinstance(parent, ast.Call) and node is parent.func
