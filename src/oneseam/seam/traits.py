"""What a piece of code appears to do. This guides taste and naming; no guard relies on it."""

import ast
import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from oneseam.seam.complexity import cost
from oneseam.seam.effects import NONE, Names
from oneseam.seam.source import Source
from oneseam.seam.syntax import Definition, children, is_string, last_name, root_name, walk

_IO = re.compile(
    r"(print|open|input|breakpoint)$"
    r"|(subprocess|shutil|socket|requests|httpx|urllib\.request|logging|tempfile|sys\.std\w+)\."
    r"|os\.(?!path\.(?!exists|is(dir|file)|get)|fspath|fs(en|de)code|environ|getenv)"
    r"|(.*\.)?(?i:_*(log|logger))\.(info|warn|warning|error|exception|critical|log)$"
    r"|.*\.((read|write)(_text|_bytes|lines?|rows?|header)?|open|flush|mkdir|unlink|execute(many)?|commit|echo)$"
    r"|(json|pickle)\.(load|dump)$"
)
_MUTATORS = {"pop", "popleft", "popitem", "setdefault", "append", "extend", "add", "update", "remove"}


class Traits(NamedTuple):
    statement_lines: frozenset[int] = frozenset()
    size: int = 0
    complexity: int = 0
    #: What each level of nesting adds to the complexity.
    per_level: int = 0
    #: Variables, with `self.total` counted as one of its own.
    mentions: Names = NONE
    assigns: Names = NONE
    mutates: Names = NONE
    does_io: bool = False
    #: It calls something and drops the result, so the call is made for its effect.
    commands: bool = False
    defines: bool = False

    def plus(self, other: "Traits") -> "Traits":
        return Traits(
            self.statement_lines | other.statement_lines,
            self.size + other.size,
            self.complexity + other.complexity,
            self.per_level + other.per_level,
            self.mentions | other.mentions,
            self.assigns | other.assigns,
            self.mutates | other.mutates,
            self.does_io or other.does_io,
            self.commands or other.commands,
            self.defines or other.defines,
        )

    @property
    def changes(self) -> Names:
        return self.assigns | self.mutates


def variable_of(node: ast.AST) -> str:
    """`rows` for `rows[0].name`, and `self.rows` for `self.rows[0]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in ("self", "cls"):
            return f"{root_name(node)}.{node.attr}"
        node = node.value
    return root_name(node)


def _mutated(node: ast.AST) -> str:
    match node:
        case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            return variable_of(node)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=receiver))):
            return variable_of(receiver)
        case ast.Call(func=ast.Attribute(value=receiver, attr=method)) if method in _MUTATORS:
            return variable_of(receiver)
    return ""


@functools.lru_cache(maxsize=4096)
def traits_of(source: Source, root: ast.AST) -> Traits:
    nodes = list(walk([root]))
    own = [node for node in _outside_definitions(root) if isinstance(node, ast.stmt) and not is_string(node)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    attributes = {variable_of(node) for node in nodes if isinstance(node, ast.Attribute)}
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    dropped = [node.value for node in own if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)]
    return Traits(
        frozenset(statement.lineno for statement in own),
        len(own),
        *cost([root]),
        mentions=frozenset({name.id for name in names} | attributes) - {"self", "cls", ""},
        assigns=frozenset(name.id for name in names if not isinstance(name.ctx, ast.Load)),
        mutates=frozenset(filter(None, map(_mutated, nodes))),
        does_io=any(_IO.match(source.dotted(call.func) or last_name(call)) for call in calls),
        commands=any(not isinstance(call.func, ast.Attribute) for call in dropped),
        defines=any(isinstance(node, Definition | ast.Import | ast.ImportFrom) for node in own),
    )


def _outside_definitions(root: ast.AST) -> Iterable[ast.AST]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, Definition | ast.expr):
            pending += children(node)


def traits_of_all(source: Source, nodes: Iterable[ast.AST]) -> Traits:
    return functools.reduce(Traits.plus, (traits_of(source, node) for node in nodes))
