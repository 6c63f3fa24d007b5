"""Target names: `path/to/file.py::Class.method`, and the definitions that they stand for."""

import ast
import sys
import threading
import warnings
from collections.abc import Iterator

from oneseam.project.errors import BadInput

Function = ast.FunctionDef | ast.AsyncFunctionDef
MAX_SOURCE_BYTES = 5_000_000
_COMPOUND = {ast.ExceptHandler, ast.match_case, ast.Match} | {
    kind for kind in ast.stmt.__subclasses__() if "body" in kind._fields
}
# Two threads in `ast.parse` at once can end in a SystemError on Python 3.11.
_PARSING = threading.Lock()


class Target(str):
    """A function's full name. Definitions that share one (overloads, a property's setter) are one target."""

    __slots__ = ()

    @classmethod
    def of(cls, path: str, qualname: str) -> "Target":
        return cls(f"{path}::{qualname}")

    @property
    def path(self) -> str:
        """Relative to the root, with forward slashes."""
        return self.rpartition("::")[0]

    @property
    def qualname(self) -> str:
        return self.rpartition("::")[2]

    @property
    def name(self) -> str:
        return self.qualname.rpartition(".")[2]


def parse_source(source: bytes, path: str) -> ast.Module:
    if len(source) > MAX_SOURCE_BYTES:
        raise BadInput(f"{path} is over the limit of {MAX_SOURCE_BYTES:,} bytes", hint="split the file")
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source, path)
    except (SyntaxError, ValueError) as error:
        version = "{}.{}".format(*sys.version_info)
        raise BadInput(
            f"{path} is not valid Python {version}: {error}",
            hint=f"mend it or, if its syntax is newer, install oneseam on a Python later than {version}",
            code="syntax",
        ) from None
    except (RecursionError, MemoryError):
        raise BadInput(f"{path} is nested too deeply for Python's parser", hint="flatten it") from None


def functions_in(tree: ast.AST) -> Iterator[tuple[str, Function]]:
    """Every definition with its qualified name, in source order."""
    pending: list[tuple[str, ast.AST]] = [("", tree)]
    while pending:
        prefix, node = pending.pop()
        if isinstance(node, Function):
            yield prefix + node.name, node
        if isinstance(node, Function | ast.ClassDef):
            prefix += node.name + "."
        for field in ("finalbody", "orelse", "handlers", "cases", "body"):
            if block := getattr(node, field, None):
                pending += [(prefix, each) for each in reversed(block) if type(each) in _COMPOUND]


def definitions(tree: ast.AST, qualname: str) -> list[Function]:
    return [node for name, node in functions_in(tree) if name == qualname]


def first_line(node: ast.stmt) -> int:
    """Where a statement starts, counting its decorators."""
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
