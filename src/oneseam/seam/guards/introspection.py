"""Code that looks at frames or source would notice a helper."""

import ast
from collections.abc import Iterator

from oneseam.seam.block import Block
from oneseam.seam.marks import Kind, marks_of
from oneseam.seam.model import Refusal
from oneseam.seam.model import RefusalCode as Code
from oneseam.seam.syntax import Definition, Try, last_name

_COMPILERS = {"jit", "njit", "vectorize", "guvectorize", "cfunc", "stencil", "script", "kernel"}


def is_compiled(block: Block) -> Iterator[Refusal]:
    subject = block.subject
    for scope in [*subject.scopes, subject.function]:
        for decorator in scope.decorator_list:
            if last_name(decorator) in _COMPILERS:
                reason = f"@{last_name(decorator)} compiles the function, and would not compile a helper"
                yield Refusal(Code.COMPILED, decorator.lineno, reason)


def reads_locals(block: Block) -> Iterator[Refusal]:
    for mark in marks_of(block.subject):
        if mark.kind is Kind.LOCALS and (mark.number in block.span or block.statements or block.writes):
            reason = f"`{last_name(mark.node)}` sees the function's variables by name, and they would change"
            yield Refusal(Code.READS_LOCALS, block.subject.line_of(mark.node), reason)


def reads_frame(block: Block) -> Iterator[Refusal]:
    for mark in marks_of(block.subject):
        if mark.kind is Kind.FRAME and (mark.number in block.span or _reads_its_traceback(block, mark.node)):
            what = last_name(mark.node) or getattr(mark.node, "arg", "")
            reason = f"`{what}` depends on the call stack, to which a helper adds a frame"
            yield Refusal(Code.READS_FRAME, block.subject.line_of(mark.node), reason)


def _reads_its_traceback(block: Block, node: ast.AST) -> bool:
    """A handler sees the helper's frame too, in what the block raised."""
    ancestry = block.subject.ancestry
    tries = {
        above for above, below in ancestry(block.nodes[0]) if isinstance(above, Try) and below in above.body
    }
    handles = any(above in tries and isinstance(below, ast.ExceptHandler) for above, below in ancestry(node))
    return handles and isinstance(node, ast.Name | ast.Attribute)


def renames_a_definition(block: Block) -> Iterator[Refusal]:
    for access in block.accesses:
        if isinstance(access.node, Definition) and "__qualname__" in map(last_name, block.subject.nodes):
            reason = f"the `__qualname__` of `{access.name}` would name the helper"
            yield Refusal(Code.READS_FRAME, access.node.lineno, reason)
