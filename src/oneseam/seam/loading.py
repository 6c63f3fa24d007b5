"""What can run while a module is still loading, before everything in it is defined."""

import ast

from oneseam.project.target import Function
from oneseam.seam.syntax import children, last_name

#: Decorators that do not call, or look inside, what they are given.
INERT_DECORATORS = {
    *("staticmethod", "classmethod", "property", "setter", "getter", "deleter", "cached_property"),
    *("abstractmethod", "overload", "override", "final", "wraps", "cache", "lru_cache"),
    *("contextmanager", "asynccontextmanager", "dataclass", "total_ordering", "define", "frozen"),
}


def decorators_of(definition: Function | ast.ClassDef) -> set[str]:
    return set(map(last_name, definition.decorator_list))


def calls_nothing(node: ast.AST) -> bool:
    """Whether running this statement, as the module loads, is sure not to reach the function."""
    if isinstance(node, Function | ast.ClassDef):
        if not decorators_of(node) <= INERT_DECORATORS:
            return False
        if isinstance(node, ast.ClassDef):
            return not node.keywords and all(map(calls_nothing, [*node.bases, *node.body]))
        return all(map(calls_nothing, filter(None, [node.args, node.returns])))
    if isinstance(node, ast.stmt) and not isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr | ast.Pass):
        return False
    return not isinstance(node, ast.Call | ast.Yield | ast.Await) and all(map(calls_nothing, children(node)))
