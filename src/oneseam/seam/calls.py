"""Reading the statements that call a helper and act on its answer."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from oneseam.seam.block import Pause
from oneseam.seam.syntax import Jump, is_constant, is_never_none, last_name

#: Stands for the result of `if helper():`, which has no variable.
_TESTED = "<tested>"


@dataclass(frozen=True)
class HelperCall:
    call: ast.Call
    pause: Pause
    #: `return helper()`.
    tail: bool = False
    targets: Sequence[str] = ()
    unpacks: bool = False
    #: The `if test: jump` statements that follow, each testing a variable made for the purpose.
    branches: Sequence[tuple[ast.expr, Jump]] = ()
    #: How many statements all of this takes.
    length: int = 1

    def jump_for(self, signals: dict[str, ast.expr]) -> Jump | None:
        """The jump that the caller makes on these values. Raises ValueError if they do not settle it."""
        return next((jump for test, jump in self.branches if _holds(test, signals)), None)


def _holds(test: ast.expr, values: dict[str, ast.expr]) -> bool:
    match test:
        case ast.UnaryOp(op=ast.Not()):
            return not _holds(test.operand, values)
        case ast.Name(id=name):
            return bool(_constant(values[name]))
        case ast.Compare(ast.Name(id=name), [ast.IsNot()], [ast.Constant(value=None)]):
            return is_never_none(values[name]) or _constant(values[name]) is not None
        case ast.Compare(ast.Name(id=name), [ast.Eq()], [ast.Constant(value=expected)]):
            return _constant(values[name]) == expected
    raise ValueError("an unknown test")


def _constant(value: ast.expr) -> object:
    if not isinstance(value, ast.Constant):
        raise ValueError("not a constant")
    return value.value


def call_in(node: ast.AST | None, helper: str) -> HelperCall | None:
    """The expression `helper()`, `await helper()` or `yield from helper()`, through any receiver."""
    pause: Pause = ""
    if isinstance(node, ast.Await | ast.YieldFrom):
        pause, node = "await" if isinstance(node, ast.Await) else "yield from", node.value
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
        return HelperCall(node, pause) if last_name(node.func) == helper else None
    return None


def call_at(
    statements: Sequence[ast.stmt], helper: str, is_fresh: Callable[[str], bool]
) -> HelperCall | None:
    """The call that these statements start with, if they do."""
    first = statements[0]
    if branch := _branch(first):
        test, jump = branch
        negated = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
        if found := call_in(test.operand if isinstance(test, ast.UnaryOp) and negated else test, helper):
            flag = ast.Name(_TESTED)
            test = ast.UnaryOp(ast.Not(), flag) if negated else flag
            return HelperCall(found.call, found.pause, targets=[_TESTED], branches=[(test, jump)])
    if not isinstance(first, ast.Return | ast.Expr | ast.Assign | ast.AnnAssign):
        return None
    if not (found := call_in(first.value, helper)):
        return None
    if isinstance(first, ast.Return | ast.Expr):
        return HelperCall(found.call, found.pause, tail=isinstance(first, ast.Return))
    target, *others = first.targets if isinstance(first, ast.Assign) else [first.target]
    parts = target.elts if isinstance(target, ast.Tuple) else [target]
    targets = [part.id for part in parts if isinstance(part, ast.Name)]
    if others or len(set(targets)) != len(parts):
        return None
    branches = []
    for statement in statements[1:]:
        branch = _branch(statement)
        tested = [node.id for node in ast.walk(branch[0]) if isinstance(node, ast.Name)] if branch else []
        if not branch or len(tested) != 1 or tested[0] not in targets or not is_fresh(tested[0]):
            break
        branches.append(branch)
    unpacks = isinstance(target, ast.Tuple)
    return HelperCall(found.call, found.pause, False, targets, unpacks, branches, 1 + len(branches))


def _branch(statement: ast.stmt) -> tuple[ast.expr, Jump] | None:
    match statement:
        case ast.If(body=[ast.Break() | ast.Continue() | ast.Return() as jump], orelse=[]):
            value = getattr(jump, "value", None)
            if value is None or is_constant(value) or isinstance(value, ast.Name):
                return statement.test, jump
    return None
