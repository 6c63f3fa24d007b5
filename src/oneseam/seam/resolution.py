"""A second opinion from the compiler's own symbol tables: does each name still mean what it meant?"""

import ast
import symtable
import warnings
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from oneseam.project.target import Function, first_line
from oneseam.seam.accesses import loop_variables
from oneseam.seam.effects import Names
from oneseam.seam.inline import fail
from oneseam.seam.subject import Subject
from oneseam.seam.syntax import Comprehension, last_line, type_parameters

_IMPLICIT = {"__class__", "__classdict__", "super"}


class Resolution(NamedTuple):
    parameters: Names
    locals: Names
    enclosing: Names
    #: Looked up in the module, by the function or by any scope inside it.
    globals: Names


def _alone(subject: Subject) -> str:
    """The file with just the function and its scopes, on the same line numbers plus one."""
    source = subject.source
    outermost = next(each for each in [*subject.scopes, subject.function] if isinstance(each, Function))
    lines = ["\n"] * (first_line(outermost) - 1) + source.lines[
        first_line(outermost) - 1 : last_line(outermost)
    ]
    for scope in subject.scopes:
        if scope.lineno < outermost.lineno:
            generic = f"[{', '.join(type_parameters(scope))}]" if type_parameters(scope) else ""
            lines[scope.lineno - 1] = f"{source.indent(scope.lineno)}class {scope.name}{generic}:\n"
    indented = source.indent([*subject.scopes, subject.function][0].lineno)
    return ("if 1:\n" if indented else "\n") + "".join(lines) + "\n"


def _tables(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _tables(child)


def resolution_of(subject: Subject) -> Resolution:
    text, function = _alone(subject), subject.function
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "<function>", "exec", dont_inherit=True)
            module = symtable.symtable(text, "<function>", "exec")
    except SyntaxError as error:
        fail(function, f"{function.name} does not compile: {error.msg}")
    place = (function.name, function.lineno + 1)
    # A generic function has a table for its type parameters first, under the same name.
    *_, table = (each for each in _tables(module) if (each.get_name(), each.get_lineno()) == place)
    symbols = table.get_symbols()
    # `is_global` takes any table that happens to be called "top" for the module's.
    own = frozenset(symbol.get_name() for symbol in symbols if _is_local(table, symbol))
    # From Python 3.12 on, a function's table lists the variables of its comprehensions too.
    comprehensions = (node for node in subject.nodes if isinstance(node, Comprehension))
    own -= {name for each in comprehensions for name in loop_variables(each)} - subject.locals
    return Resolution(
        frozenset(symbol.get_name() for symbol in symbols if symbol.is_parameter()),
        own,
        frozenset(symbol.get_name() for symbol in symbols if symbol.is_free()) - _IMPLICIT,
        frozenset(name for inner in _tables(table) for name in _globals(inner)) - _IMPLICIT,
    )


def _is_local(table: symtable.SymbolTable, symbol: symtable.Symbol) -> bool:
    if isinstance(table, symtable.Function):
        return symbol.get_name() in table.get_locals()
    return symbol.is_local()


def _globals(table: symtable.SymbolTable) -> list[str]:
    if isinstance(table, symtable.Function):
        return list(table.get_globals())
    return [symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()]


def require_same_in_caller(before: Resolution, after: Resolution, where: ast.AST) -> None:
    strayed = (after.globals - before.globals) & (before.locals | before.enclosing)
    strayed |= after.enclosing & before.locals
    strayed |= (after.locals - before.locals) & (before.globals | before.enclosing)
    if strayed:
        fail(where, f"`{min(strayed)}` would be a different variable in the function")


def require_same_in_helper(
    before: Resolution, helper: Resolution, names: Mapping[str, str], scoped: Names, where: ast.AST
) -> None:
    """`names` gives the function's name for each of the helper's; `scoped` are a comprehension's."""
    assigned = {names.get(name, name) for name in helper.locals - helper.parameters}
    strayed = helper.globals & (before.locals | before.enclosing | scoped)
    strayed |= helper.enclosing & (before.locals | scoped) | (helper.enclosing - before.enclosing)
    strayed |= (assigned - before.locals) & (before.globals | before.enclosing)
    if strayed:
        fail(where, f"`{min(strayed)}` would be a different variable in the helper")
