"""`yield from` and `await` must pass on all that `yield` and `await` did."""

import ast
from collections.abc import Iterator

from oneseam.seam.block import Block
from oneseam.seam.marks import Kind, inner_scope
from oneseam.seam.model import Refusal
from oneseam.seam.model import RefusalCode as Code
from oneseam.seam.syntax import Jump, Try, With, last_name, walk


def _catches(block: Block, statement: ast.AST) -> set[str]:
    """The exceptions that a statement may stop, by name."""
    if isinstance(statement, With) and block.subject.flow.effects.may_suppress(statement):
        return {"Exception", *map(last_name, walk(statement.items))}
    caught: set[str] = set()
    for handler in statement.handlers if isinstance(statement, Try) else ():
        caught.update(map(last_name, walk([handler.type])) if handler.type else ["BaseException"])
    return caught


def cannot_delegate(block: Block) -> Iterator[Refusal]:
    if Kind.YIELD not in block.pauses:
        return
    subject, pause = block.subject, block.marked(Kind.YIELD)[0].node
    line = subject.line_of(pause)
    if isinstance(subject.function, ast.AsyncFunctionDef) or inner_scope(subject, block.nodes[0]):
        yield Refusal(Code.CANNOT_DELEGATE, line, "`yield from` cannot stand in for a `yield` here")
    for node in walk(block.nodes):
        stops_closing = _catches(block, node) & {"GeneratorExit", "BaseException"}
        if stops_closing or any(
            isinstance(part, Jump | ast.Yield) for part in walk(getattr(node, "finalbody", ()))
        ):
            reason = "it can stop a `close()`, which `yield from` would carry on with"
            yield Refusal(Code.CANNOT_DELEGATE, subject.line_of(node), reason)


def loses_stop_iteration(block: Block) -> Iterator[Refusal]:
    if not block.pause:
        return
    advances = not {"next", "send", "__next__", "StopIteration"}.isdisjoint(map(last_name, walk(block.nodes)))
    telling = {"StopIteration", "RuntimeError", *(["Exception", "BaseException"] if advances else [])}
    for parent, child in block.subject.ancestry(block.nodes[0]):
        if isinstance(parent, Try | With) and child in parent.body and _catches(block, parent) & telling:
            reason = "a StopIteration would leave the helper as a RuntimeError, and this line can tell"
            yield Refusal(Code.STOP_ITERATION, parent.lineno, reason)
