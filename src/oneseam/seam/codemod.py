"""The LibCST rewrite: lines of a function, comments and all, become the body of a helper."""

from collections.abc import Callable, Sequence

import libcst as cst

from oneseam.seam.effects import Exit
from oneseam.seam.model import RefusalCode, Refused

#: Given a way out and the value that the function returned there, the values that the helper returns.
Returns = Callable[[Exit, cst.BaseExpression | str], Sequence[cst.BaseExpression | str]]


def _return(values: Sequence[cst.BaseExpression | str]) -> cst.Return:
    parts = [cst.parse_expression(value) if isinstance(value, str) else value for value in values]
    if len(parts) < 2:
        return cst.Return(parts[0] if parts else None)
    return cst.Return(cst.Tuple([cst.Element(_bracketed(part)) for part in parts], lpar=(), rpar=()))


def _bracketed(value: cst.BaseExpression) -> cst.BaseExpression:
    if isinstance(value, cst.Tuple) and not value.lpar:
        return value.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    return value


class _JumpsToReturns(cst.CSTTransformer):
    def __init__(self, returns: Returns) -> None:
        super().__init__()
        self.returns = returns
        self.loop_bodies: set[cst.CSTNode] = set()
        self.loops = 0

    def on_visit(self, node: cst.CSTNode) -> bool:
        if isinstance(node, cst.For | cst.While):
            self.loop_bodies.add(node.body)
        self.loops += node in self.loop_bodies
        return not isinstance(node, cst.FunctionDef | cst.ClassDef | cst.BaseExpression)

    def leave_IndentedBlock(
        self, original_node: cst.IndentedBlock, updated_node: cst.IndentedBlock
    ) -> cst.BaseSuite:
        self.loops -= original_node in self.loop_bodies
        return updated_node

    def leave_SimpleStatementSuite(
        self, original_node: cst.SimpleStatementSuite, updated_node: cst.SimpleStatementSuite
    ) -> cst.BaseSuite:
        self.loops -= original_node in self.loop_bodies
        return updated_node

    def leave_Return(self, original_node: cst.Return, updated_node: cst.Return) -> cst.BaseSmallStatement:
        return _return(self.returns(Exit.RETURN, updated_node.value or "None"))

    def leave_Break(self, original_node: cst.Break, updated_node: cst.Break) -> cst.BaseSmallStatement:
        return updated_node if self.loops else _return(self.returns(Exit.BREAK, "None"))

    def leave_Continue(
        self, original_node: cst.Continue, updated_node: cst.Continue
    ) -> cst.BaseSmallStatement:
        return updated_node if self.loops else _return(self.returns(Exit.CONTINUE, "None"))


def _folded(statement: cst.BaseStatement) -> cst.BaseStatement:
    """`total = a + b` as `return a + b`."""
    line = cst.ensure_type(statement, cst.SimpleStatementLine)
    value = cst.ensure_type(line.body[-1], cst.Assign).value
    return line.with_changes(body=[*line.body[:-1], cst.Return(value)])


def helper_body(
    text: str,
    *,
    was: str,
    indent: str,
    newline: str,
    returns: Returns | None,
    closing: Sequence[str],
    fold: bool,
) -> str:
    """Indent whole lines anew, turn the jumps that leave them into returns, and add the closing return."""
    try:
        # The `pass` gives comments after the last statement something to stand in front of.
        module = cst.parse_module(f"if 1:{newline}{text}{was}pass{newline}")
    except cst.ParserSyntaxError as error:
        raise Refused(RefusalCode.UNREADABLE, 1, f"LibCST cannot read these lines: {error.message}") from None
    holder = cst.ensure_type(module.body[0], cst.If)
    block = cst.ensure_type(holder.body, cst.IndentedBlock)
    if returns:
        block = cst.ensure_type(block.visit(_JumpsToReturns(returns)), cst.IndentedBlock)
    *statements, end = block.body
    end = cst.ensure_type(end, cst.SimpleStatementLine)
    if fold:
        statements[-1] = _folded(statements[-1])
    if closing and not fold:
        block = block.with_changes(body=[*statements, end.with_changes(body=[_return(closing)])])
    else:
        block = block.with_changes(body=statements, footer=end.leading_lines)
    holder = holder.with_changes(body=block.with_changes(indent=indent))
    module = module.with_changes(body=[holder], has_trailing_newline=True)
    return module.code.removeprefix(f"if 1:{newline}")


def import_without(statement: str, gone: Sequence[bool]) -> str:
    """An import statement less some of its names, in the same layout."""
    module = cst.parse_module(statement)
    node = cst.ensure_type(module.body[0], cst.SimpleStatementLine).body[0]
    names: Sequence[cst.ImportAlias] = getattr(node, "names", [])
    *kept, last = (alias for alias, dropped in zip(names, gone, strict=True) if not dropped)
    return module.code_for_node(node.with_changes(names=[*kept, last.with_changes(comma=names[-1].comma)]))
