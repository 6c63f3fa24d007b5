"""Carrying a variable's declared type over to the helper's signature, where that is safe."""

import ast
import builtins
import re
from collections.abc import Sequence

from oneseam.seam.block import Block
from oneseam.seam.handoff import Handoff
from oneseam.seam.model import Surroundings
from oneseam.seam.source import Source, bound_by
from oneseam.seam.syntax import Definition, last_name, parameters, statements_in, walk

_INERT = (ast.Name, ast.Attribute, ast.Subscript, ast.Tuple, ast.List, ast.Constant, ast.BinOp, ast.UnaryOp)
_GENERIC_BUILTINS = {"list", "dict", "set", "frozenset", "tuple", "type"}
_NOT_FOR_PARAMETERS = re.compile(r"\b(Final|ClassVar|Self|TypeAlias|TypeGuard|TypeIs)\b")
_UNION = re.compile(r"\||\b(Optional|Union|object)\b")


def can_be_evaluated(annotation: ast.expr, source: Source, line: int) -> bool:
    """Whether a `def` on this line could carry the annotation, and run nothing by it."""
    if not all(isinstance(node, _INERT) for node in walk([annotation])):
        return False
    if _are_lazy(source):
        return True
    names = (node.id for node in walk([annotation]) if isinstance(node, ast.Name))
    return all(_is_defined(name, source, line) for name in names)


def _are_lazy(source: Source) -> bool:
    return source.imports.get("annotations") == "__future__.annotations"


def _is_defined(name: str, source: Source, line: int) -> bool:
    if name not in source.bindings:
        return hasattr(builtins, name)
    binders = source.bindings[name]
    return not any(isinstance(each, ast.Delete) for each in binders) and any(
        each in source.tree.body
        and isinstance(each, Definition | ast.Import | ast.ImportFrom | ast.Assign)
        and (each.end_lineno or 0) < line
        for each in binders
    )


class Annotator:
    def __init__(self, blocks: Sequence[Block], surroundings: Surroundings) -> None:
        self.block = blocks[0]
        self.subject = subject = self.block.subject
        self.alone = len(blocks) == 1
        self.oldest = surroundings.oldest_python
        given = subject.function.args
        self.signature = {
            parameter.arg: parameter.annotation
            for parameter in parameters(subject.function)
            if parameter.annotation and parameter not in (given.vararg, given.kwarg)
        }
        self.declared = {
            statement.target.id: statement.annotation
            for statement in statements_in(subject.function.body)
            if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name)
        } | self.signature

    def of_input(self, name: str) -> str:
        annotation = None if name in self.block.scoped else self.declared.get(name)
        text = self._spelt(annotation)
        return "" if _UNION.search(text) and self._may_be_narrowed(name) else text

    def of_return(self, handoff: Handoff) -> str:
        if self.block.pause == "yield from" or handoff.result:
            return ""
        if self.block.expression:
            parent = self.subject.parents[self.block.expression]
            return self._of_result() if isinstance(parent, ast.Return) else ""
        if handoff.signal:
            is_flag = len(handoff.jumps) == 1 and not handoff.outputs
            return "bool" if is_flag and self.subject.function.returns else ""
        return self._of_result() if handoff.tail else self._of_outputs(handoff.outputs)

    def _of_outputs(self, names: Sequence[str]) -> str:
        texts = [self._spelt(self.declared.get(name)) for name in names]
        # The block assigns these, which narrows a union to what was assigned.
        if not all(texts) or any(map(_UNION.search, texts)) or any(map(self._is_told_apart, names)):
            return ""
        if len(texts) < 2:
            return texts[0] if texts else "None" if self.subject.function.returns else ""
        plain = self.oldest >= (3, 9) and "tuple" not in self.subject.source.bindings
        return f"tuple[{', '.join(texts)}]" if plain else ""

    def _is_told_apart(self, name: str) -> bool:
        """`isinstance` gives away a union that hides behind an alias."""
        calls = (node for node in walk(self.block.nodes) if isinstance(node, ast.Call) and node.args)
        return any(last_name(call) == "isinstance" and last_name(call.args[0]) == name for call in calls)

    def _of_result(self) -> str:
        """For a helper whose returns are the function's own."""
        yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in self.subject.nodes)
        return "" if yields else self._spelt(self.subject.function.returns)

    def _may_be_narrowed(self, name: str) -> bool:
        """A type checker knows more than the declaration once a variable has been tested or assigned."""
        earlier = self.subject.accesses_in(range(self.block.span.start))
        return any(access.name == name for access in earlier)

    def _spelt(self, annotation: ast.expr | None) -> str:
        subject = self.subject
        if annotation is None or not self.alone or annotation.lineno != annotation.end_lineno:
            return ""
        text = subject.source.segment(annotation)
        words = set(re.findall(r"(?<![\w.])\w+", text))
        unreachable = words & (subject.locals | subject.outer.keys() | self._class_names(words))
        if unreachable or _NOT_FOR_PARAMETERS.search(text):
            return ""
        # A local variable's annotation was never evaluated, so nothing shows that it can be.
        evaluated = annotation in (*self.signature.values(), subject.function.returns)
        lazy = _are_lazy(subject.source)
        safe = lazy or evaluated or all(map(self._runs_on_oldest_python, walk([annotation])))
        if safe and can_be_evaluated(annotation, subject.source, subject.path[0].lineno):
            return text
        inert = all(isinstance(node, _INERT) for node in walk([annotation]))
        return f'"{text}"' if inert and not re.search(r"[\"'\\]", text) else ""

    def _class_names(self, words: set[str]) -> set[str]:
        """Which of these words a class around the function defines, out of a module function's sight."""
        classes = (scope for scope in self.subject.scopes if isinstance(scope, ast.ClassDef))
        return words & {name for each in classes for statement in each.body for name in bound_by(statement)}

    def _runs_on_oldest_python(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Subscript):
            dotted = self.subject.source.dotted(node.value)
            return dotted.startswith("typing.") or (dotted in _GENERIC_BUILTINS and self.oldest >= (3, 9))
        if isinstance(node, ast.Attribute):
            return self.subject.source.dotted(node).startswith("typing.")
        if isinstance(node, ast.BinOp):
            quoted = any(isinstance(part, ast.Constant) and part.value is not None for part in walk([node]))
            return self.oldest >= (3, 10) and not quoted
        return True
