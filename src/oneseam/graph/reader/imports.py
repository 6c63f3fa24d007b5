"""Import statements and `__all__`."""

import libcst as cst

from oneseam.graph.facts import NOTHING, TOP_PACKAGE, ImportFact, ShadowFact
from oneseam.graph.reader.scopes import Scope
from oneseam.graph.reader.spelling import dotted_name, string_value


def read_import(scope: Scope, node: cst.Import) -> None:
    for alias in node.names:
        module = dotted_name(alias.name)
        cell = _note(scope, 0, module, "")
        if alias.asname:
            scope.bind(dotted_name(alias.asname.name), cell)
        else:
            top = module.partition(".")[0]
            scope.bind(top, cell if top == module else _note(scope, 0, top, TOP_PACKAGE))


def read_import_from(scope: Scope, node: cst.ImportFrom) -> None:
    level, module = len(node.relative), dotted_name(node.module)
    if isinstance(node.names, cst.ImportStar):
        _import_star(scope, level, module)
        return
    for alias in node.names:
        name = dotted_name(alias.name)
        scope.bind(
            dotted_name(alias.asname.name) if alias.asname else name, _note(scope, level, module, name)
        )


def import_by_name(scope: Scope, name: str) -> int:
    """`import_module("a.b")`."""
    module = name.lstrip(".")
    return _note(scope, len(name) - len(module), module, "") if name else NOTHING


def _note(scope: Scope, level: int, module: str, name: str) -> int:
    cell = scope.notes.cell()
    scope.notes.facts.imports.append(ImportFact(cell, level, module, name, scope.eager, scope.conditional))
    return cell


def _import_star(scope: Scope, level: int, module: str) -> None:
    facts = scope.notes.facts
    _note(scope, level, module, "*")
    scope.notes.has_star_import = True
    for name, before in scope.live.items():
        scope.live[name] = cell = scope.notes.cell()
        facts.shadows.append(ShadowFact(cell, name, len(facts.imports) - 1, before))


def note_exports(scope: Scope, value: cst.BaseExpression, *, adding: bool) -> None:
    """An `__all__` with any part that is computed says nothing certain."""
    facts = scope.notes.facts
    earlier = facts.exports if adding else []
    facts.exports = None
    if earlier is not None and isinstance(value, cst.List | cst.Tuple):
        names = [string_value(element.value) for element in value.elements]
        if None not in names:
            facts.exports = [*earlier, *filter(None, names)]
