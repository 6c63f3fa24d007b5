"""Small questions about syntax trees."""

import ast
import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeGuard

from oneseam.project.target import Function

Definition = Function | ast.ClassDef
Loop = ast.For | ast.AsyncFor | ast.While
Try = ast.Try | ast.TryStar
With = ast.With | ast.AsyncWith
Jump = ast.Return | ast.Break | ast.Continue
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
#: Code that can move: sibling statements, or one expression.
Nodes = Sequence[ast.stmt] | Sequence[ast.expr]


def children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, without the contexts and operators, which all trees share."""
    found: list[ast.AST] = []
    kind: Any = type(node)
    for field in _child_fields(kind):
        value = getattr(node, field, None)
        if isinstance(value, ast.AST):
            found.append(value)
        elif isinstance(value, list):
            found += [item for item in value if isinstance(item, ast.AST)]
    return found


@functools.cache
def _child_fields(kind: Any) -> list[str]:
    leaf = kind in (ast.Name, ast.Constant)
    return [] if leaf else [field for field in kind._fields if field not in ("ctx", "op", "ops")]


def walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Each node before its children, in the order of their fields."""
    pending = list(nodes)[::-1]
    while pending:
        node = pending.pop()
        yield node
        pending += children(node)[::-1]


def suites(statement: ast.AST) -> list[list[ast.stmt]]:
    """The statement lists directly under a statement, in source order."""
    if "body" not in statement._fields and not isinstance(statement, ast.Match):
        return []
    arms = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    body, orelse, final = (getattr(statement, field, []) for field in ("body", "orelse", "finalbody"))
    return [suite for suite in (body, *(arm.body for arm in arms), orelse, final) if suite]


def statements_in(suite: Iterable[ast.stmt], *, nested: bool = False) -> Iterator[ast.stmt]:
    """Statements at any depth; those inside definitions only if `nested`."""
    pending = list(suite)[::-1]
    while pending:
        statement = pending.pop()
        yield statement
        if nested or not isinstance(statement, Definition):
            pending += [inner for each in suites(statement) for inner in each][::-1]


def same(one: object, other: object) -> bool:
    """Equal syntax, wherever it stands. 1, 1.0 and True all differ."""
    pending: list[tuple[Any, Any]] = [(one, other)]
    while pending:
        left, right = pending.pop()
        if type(left) is not type(right):
            return False
        if isinstance(left, ast.AST):
            pending += [(getattr(left, name, None), getattr(right, name, None)) for name in left._fields]
        elif isinstance(left, list) and len(left) == len(right):
            pending += zip(left, right, strict=True)
        elif isinstance(left, list) or left != right:
            return False
    return True


def last_name(node: ast.AST | None) -> str:
    """`c` for `a.b.c`, `a.b.c()` and `a.b.c[d]`."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Call(func=inner) | ast.Subscript(value=inner):
            return last_name(inner)
    return ""


def root_name(node: ast.AST) -> str:
    """`a` for `a.b[c].d`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def parameters(function: Function | ast.Lambda) -> list[ast.arg]:
    given = function.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter for parameter in every if parameter]


def type_parameters(node: ast.AST) -> set[str]:
    return {parameter.name for parameter in getattr(node, "type_params", ())}


def names_spelt(node: ast.AST) -> list[str]:
    """The variables that this one node names."""
    match node:
        case ast.Name(id=name) | ast.arg(arg=name):
            return [name]
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
        case ast.Global(names=names) | ast.Nonlocal(names=names):
            return names
    spelt = getattr(node, "name", None) or getattr(node, "rest", None)
    return [spelt] if isinstance(spelt, str) else []


def is_string(statement: ast.AST) -> bool:
    """A docstring, or a string that serves as a comment."""
    match statement:
        case ast.Expr(value=ast.Constant(value=str())):
            return True
    return False


def is_none(value: ast.expr | None) -> bool:
    return value is None or (isinstance(value, ast.Constant) and value.value is None)


def is_constant(value: ast.AST) -> TypeGuard[ast.expr]:
    match value:
        case ast.Constant() | ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float())):
            return True
    return False


def is_never_none(value: ast.expr | None) -> bool:
    literal = ast.Constant | ast.JoinedStr | ast.Tuple | ast.List | ast.Dict | ast.Set | Comprehension
    return isinstance(value, literal) and not is_none(value)


def has_walrus(node: ast.AST) -> bool:
    return any(isinstance(part, ast.NamedExpr) for part in walk([node]))


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno
