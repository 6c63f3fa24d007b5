"""Where a function is used, line by line. Worked out only for the functions that are shown."""

import ast
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from oneseam.graph.facts import STORED
from oneseam.graph.model import MODULE, Graph
from oneseam.graph.outline import Outlines
from oneseam.project.errors import BadInput
from oneseam.project.target import Function, Target


@dataclass(frozen=True)
class CallSite:
    caller: str
    #: Empty where the use has no name in the source, as with an entry point.
    lines: list[int]
    refs: int
    guessed: bool


def call_sites(outlines: Outlines, graph: Graph, target: str) -> list[CallSite]:
    sites = []
    for caller, use in sorted(graph.uses[target].items()):
        spellings = {spelling.removesuffix(STORED) for spelling in use.spellings} - {""}
        lines = []
        with contextlib.suppress(BadInput):  # its syntax is newer than this Python
            nodes = _own_nodes(outlines, Target(caller)) if spellings else ()
            lines = sorted({node.lineno for node in nodes if _spelling(node) in spellings})
        sites.append(CallSite(caller, lines, use.refs, use.guessed))
    return sites


def _own_nodes(outlines: Outlines, caller: Target) -> Iterator[ast.Name | ast.Attribute]:
    """The names that the caller itself evaluates: not those in the bodies of the functions it defines."""
    outline = outlines.of(caller.path)
    scopes = [outline.tree] if caller.qualname == MODULE else outline.functions.get(caller.qualname, [])
    pending: list[ast.AST] = [statement for scope in scopes for statement in scope.body]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Attribute) or (isinstance(node, ast.Name) and type(node.ctx) is ast.Load):
            yield node
        pending += (
            [*node.decorator_list, node.args] if isinstance(node, Function) else ast.iter_child_nodes(node)
        )


def _spelling(node: ast.Name | ast.Attribute) -> str:
    if isinstance(node, ast.Name):
        return node.id
    return f"{getattr(node.value, 'id', None) or getattr(node.value, 'attr', '')}.{node.attr}"
