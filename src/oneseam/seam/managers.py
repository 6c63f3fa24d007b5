"""Whether a `with` may swallow an exception, and so skip the rest of its body. In doubt, it may."""

import ast
import re

from oneseam.project.target import Function
from oneseam.seam.loading import decorators_of
from oneseam.seam.source import Source
from oneseam.seam.syntax import Definition, With, is_none, last_name, statements_in

_NEVER_SUPPRESSES = re.compile(
    r"(fd|url)?open|closing|(Named)?Temporary(File|Directory)|(String|Bytes)IO|(Zip|Tar|Gzip)File|scandir"
    r"|(local|null)context|catch_warnings|redirect_std(out|err)|(\w*_)?(r?lock|R?Lock|mutex)"
)


def may_suppress(source: Source, variables: frozenset[str], statement: With) -> bool:
    """`variables` are the function's own, which hide the module's definitions."""
    for item in statement.items:
        manager, name = item.context_expr, last_name(item.context_expr)
        made_by_name = isinstance(manager, ast.Call) and isinstance(manager.func, ast.Name)
        binders = source.bindings.get(name, []) if made_by_name and name not in variables else []
        if any(isinstance(binder, Definition) for binder in binders):
            if not all(map(_lets_exceptions_through, binders)):
                return True
        elif not _NEVER_SUPPRESSES.fullmatch(name):
            return True
    return False


def _lets_exceptions_through(definition: ast.stmt) -> bool:
    if isinstance(definition, ast.ClassDef):
        exits = [each for each in definition.body if getattr(each, "name", "") in ("__exit__", "__aexit__")]
        plain = not definition.decorator_list and not definition.keywords
        return plain and bool(exits) and all(map(_returns_nothing_true, exits))
    if not isinstance(definition, Function):
        return False
    is_manager = decorators_of(definition) in ({"contextmanager"}, {"asynccontextmanager"})
    return is_manager and not any(
        isinstance(each, With | ast.Return | ast.Break | ast.Continue) or getattr(each, "handlers", None)
        for each in statements_in(definition.body)
    )


def _returns_nothing_true(method: ast.stmt) -> bool:
    if not isinstance(method, Function) or method.decorator_list:
        return False
    values = (each.value for each in statements_in(method.body) if isinstance(each, ast.Return))
    return all(is_none(value) or getattr(value, "value", None) is False for value in values)
