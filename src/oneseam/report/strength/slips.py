"""The slips that people make while they refactor: one small function for each kind."""

import ast
import copy
import decimal
import re
from collections.abc import Callable, Iterator
from typing import Literal, TypeVar

from oneseam.seam.syntax import is_string, last_name

FaultKind = Literal["operator", "constant", "statement", "branch", "empty", "rounding", "sort"]
Code = ast.expr | ast.stmt
#: The code that goes, and what takes its place.
Slip = tuple[Code, Code]
Node = TypeVar("Node", bound=ast.AST)

_OPERATORS: dict[type[ast.AST], type[ast.AST]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Div,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.BitXor: ast.BitOr,
    ast.LShift: ast.RShift,
    ast.RShift: ast.LShift,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_ROUNDING_MODES = {name for name in dir(decimal) if name.startswith("ROUND_")}
_NUMBER = re.compile(r"-?[0-9]*\.?[0-9]+")


def operator(node: ast.AST) -> Iterator[Slip]:
    match node:
        case ast.BinOp(left=ast.Constant(value=str() | bytes()) | ast.JoinedStr()):
            pass  # any other operator on text is a TypeError, which tells nothing about a tape
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() if type(node.op) in _OPERATORS:
            yield node, _with(node, op=_OPERATORS[type(node.op)]())
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                yield node, _with(node, ops=[*ops[:index], _OPERATORS[type(op)](), *ops[index + 1 :]])
        case ast.UnaryOp(op=ast.Not() | ast.USub() | ast.Invert()):
            yield node, node.operand
        case ast.Call(func=ast.Name(id=name)) if name in _OPPOSITES:
            yield node, _with(node, func=ast.Name(_OPPOSITES[name]))


def constant(node: ast.AST) -> Iterator[Slip]:
    match node:
        case ast.Constant(value=bool(flag)):
            yield node, ast.Constant(not flag)
        case ast.Constant(value=int(number) | float(number)):
            yield node, ast.Constant(number + 1)
        case ast.Constant(value=str(digits)) if _NUMBER.fullmatch(digits):
            yield node, ast.Constant(digits[:-1] + str((int(digits[-1]) + 1) % 10))
        case ast.Constant(value=str(text)):
            yield node, ast.Constant(text + "x")
        case ast.Constant(value=bytes(data)):
            yield node, ast.Constant(data + b"x")


def dropped_statement(node: ast.AST) -> Iterator[Slip]:
    match node:
        case ast.Expr(value=ast.Yield() | ast.YieldFrom() as pause):
            # Without its only yield, the function would not be a generator at all.
            yield node, ast.Expr(ast.BoolOp(ast.And(), [ast.Constant(False), pause]))
        case ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
            pass
        case ast.Expr() | ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Delete():
            yield node, ast.Pass()
        case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
            yield node, ast.Pass()


def dropped_branch(node: ast.AST) -> Iterator[Slip]:
    match node:
        case ast.If() | ast.IfExp():
            yield node.test, ast.Constant(False)
            if node.orelse:
                yield node.test, ast.Constant(True)
        case ast.comprehension():
            for test in node.ifs:
                yield test, ast.Constant(True)


def none_for_empty(node: ast.AST) -> Iterator[Slip]:
    none = ast.Constant(None)
    match node:
        case ast.List(elts=[]) | ast.Tuple(elts=[]) | ast.Dict(keys=[]) | ast.Constant(value=""):
            yield node, none
        case ast.ListComp() | ast.SetComp() | ast.DictComp():
            yield node, ast.BoolOp(ast.Or(), [node, none])
        case ast.Return(value=ast.Name() as result):
            yield result, ast.BoolOp(ast.Or(), [result, none])
        case ast.Return(value=ast.Constant(value=None) as result):
            yield result, ast.List([], ast.Load())
        case ast.Compare(ops=[ast.Is()], comparators=[ast.Constant(value=None)]):
            yield node, ast.UnaryOp(ast.Not(), node.left)
        case ast.Compare(ops=[ast.IsNot()], comparators=[ast.Constant(value=None)]):
            yield node, ast.Call(ast.Name("bool"), [node.left], [])


def rounding(node: ast.AST) -> Iterator[Slip]:
    match node:
        case ast.Name() | ast.Attribute() if last_name(node) in _ROUNDING_MODES:
            # The modes are strings, so the other one needs no import.
            by_default = last_name(node) == decimal.ROUND_HALF_EVEN
            yield node, ast.Constant(decimal.ROUND_HALF_UP if by_default else decimal.ROUND_HALF_EVEN)
        case ast.Call(func=ast.Name(id="round"), args=[number, _]):
            yield node, number
        case ast.Call(func=ast.Name(id="round"), args=[_]):
            yield node, _with(node, func=ast.Name("int"))
        case ast.Call(args=[_]) if last_name(node.func) in ("floor", "ceil", "trunc"):
            yield node, _with(node, func=ast.Name("round"))


def sort_order(node: ast.AST) -> Iterator[Slip]:
    if not isinstance(node, ast.Call):
        return
    name, given = last_name(node.func), [keyword.arg for keyword in node.keywords]
    for option in ("key", "reverse"):
        if option in given and name in ("sort", "sorted", "min", "max"):
            yield node, _with(node, keywords=[each for each in node.keywords if each.arg != option])
    if name in ("sort", "sorted") and "reverse" not in given:
        yield node, _with(node, keywords=[*node.keywords, ast.keyword("reverse", ast.Constant(True))])


def is_off_limits(node: ast.AST) -> bool:
    """Docstrings do nothing, patterns allow few expressions, and f-strings have no positions before 3.12."""
    return is_string(node) or isinstance(node, ast.pattern | ast.JoinedStr | ast.arguments)


def _with(node: Node, **fields: object) -> Node:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


SLIPS: dict[FaultKind, Callable[[ast.AST], Iterator[Slip]]] = {
    "operator": operator,
    "constant": constant,
    "statement": dropped_statement,
    "branch": dropped_branch,
    "empty": none_for_empty,
    "rounding": rounding,
    "sort": sort_order,
}
