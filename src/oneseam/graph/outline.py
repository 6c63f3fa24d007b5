"""The lines of a file's functions. LibCST is slow to give positions, so they are read when needed."""

import ast
from dataclasses import dataclass

from oneseam.project.root import Project
from oneseam.project.target import Function, Target, functions_in, parse_source


@dataclass(frozen=True)
class Outline:
    source: bytes
    tree: ast.Module
    #: By qualified name. Overloads, and a property's getter and setter, share one.
    functions: dict[str, list[Function]]


class Outlines:
    """Parses each file once. Raises BadInput for a file that this Python cannot parse."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._known: dict[str, Outline] = {}

    def of(self, path: str) -> Outline:
        if path not in self._known:
            source = self._project.read(path)
            outline = self._known[path] = Outline(source, parse_source(source, path), {})
            for qualname, function in functions_in(outline.tree):
                outline.functions.setdefault(qualname, []).append(function)
        return self._known[path]

    def definition(self, target: str) -> Function | None:
        """The longest of the definitions that share the name."""
        name = Target(target)
        return max(self.of(name.path).functions.get(name.qualname, []), key=length, default=None)


def length(function: Function) -> int:
    """Lines from `def` to the end, less the docstring."""
    docstring = function.body[0] if ast.get_docstring(function, clean=False) is not None else None
    return len(lines_of(function)) - (len(lines_of(docstring)) if docstring else 0)


def lines_of(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def body_lines(function: Function) -> range:
    """The lines that run only when the function is called. A one-line function has none."""
    return range(max(function.body[0].lineno, function.lineno + 1), lines_of(function).stop)
