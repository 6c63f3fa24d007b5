"""What the text of an expression says, before anything is resolved."""

import libcst as cst


def last_name(node: cst.CSTNode) -> str:
    """`c` for `a.b.c`, and nothing for what is not a name."""
    if type(node) is cst.Name:
        return node.value
    return node.attr.value if type(node) is cst.Attribute else ""


def called(node: cst.BaseExpression) -> cst.BaseExpression:
    """`f` for both `f` and `f(...)`."""
    return node.func if type(node) is cst.Call else node


def spelling(node: cst.CSTNode) -> str:
    """The last two names: enough to find the place again, when its line is asked for."""
    if type(node) is cst.Attribute:
        return f"{last_name(node.value)}.{node.attr.value}"
    return last_name(node)


def dotted_name(node: cst.CSTNode | None) -> str:
    if type(node) is cst.Attribute:
        return f"{dotted_name(node.value)}.{node.attr.value}"
    return node.value if type(node) is cst.Name else ""


def string_value(node: cst.CSTNode) -> str | None:
    return node.raw_value if type(node) is cst.SimpleString else None


def subscripts(node: cst.Subscript) -> list[cst.BaseExpression]:
    return [part.slice.value for part in node.slice if type(part.slice) is cst.Index]


def without_case_change(node: cst.BaseExpression) -> cst.BaseExpression:
    match node:
        case cst.Call(func=cst.Attribute(value=text, attr=cst.Name("lower" | "casefold" | "replace"))):
            return without_case_change(text)
    return node


def fixed_ends(node: cst.BaseExpression) -> tuple[str, str]:
    """How a computed string starts and ends: ("visit_", "") for `"visit_" + kind`."""
    if type(node) not in (cst.SimpleString, cst.BinaryOperation, cst.Call, cst.FormattedString):
        return "", ""  # quicker than the patterns, and this is asked of every assignment
    match node:
        case cst.SimpleString():
            return node.raw_value, node.raw_value
        case cst.BinaryOperation(operator=cst.Add()):
            return fixed_ends(node.left)[0], fixed_ends(node.right)[1]
        case cst.BinaryOperation(left=cst.SimpleString(raw_value=text), operator=cst.Modulo()):
            return text.partition("%")[0], text.rpartition("%")[2][1:]
        case cst.Call(func=cst.Attribute(value=cst.SimpleString(raw_value=text), attr=cst.Name("format"))):
            return text.partition("{")[0], text.rpartition("}")[2]
        case cst.FormattedString(parts=[first, *_]):
            return _literal_text(first), _literal_text(node.parts[-1])
    return "", ""


def _literal_text(part: cst.BaseFormattedStringContent) -> str:
    return part.value if isinstance(part, cst.FormattedStringText) else ""
