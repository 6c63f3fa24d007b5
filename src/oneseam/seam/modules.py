"""A module at its place in the project, and what one of its functions needs from it."""

import ast
import builtins
import posixpath
import re
from typing import NamedTuple

from oneseam.project.target import Function
from oneseam.seam.accesses import Mode, accesses
from oneseam.seam.imports import Imported, all_imports, imports_in
from oneseam.seam.loading import calls_nothing
from oneseam.seam.marks import Kind, marks_of
from oneseam.seam.model import RefusalCode, Refused
from oneseam.seam.source import Source
from oneseam.seam.subject import subject_of
from oneseam.seam.syntax import is_string, walk

LAZY_ANNOTATIONS = Imported("annotations", "__future__", "annotations")
_OF_THE_MODULE = {"globals", "eval", "exec", "__name__", "__doc__", "__package__", "__spec__", "__loader__"}
Step = Imported | ast.stmt


class Needs(NamedTuple):
    imports: list[Imported]
    builtins: set[str]


class File(NamedTuple):
    path: str
    source: Source

    @property
    def body(self) -> list[ast.stmt]:
        return self.source.tree.body

    @property
    def is_documented(self) -> bool:
        return any(map(is_string, self.body[:1]))

    @property
    def imports(self) -> list[Imported]:
        return all_imports(self.body, self.path)

    @property
    def steps(self) -> list[Step]:
        """What the module does as it loads, with each imported name as a step of its own."""
        steps: list[Step] = []
        for statement in self.body:
            steps.extend(imports_in(statement, self.path) or (statement,))
        return steps

    def imports_of(self, name: str) -> list[Imported] | None:
        """The plain imports that bind a name, or None if anything else does, or may."""
        binders = self.source.bindings.get(name, [])
        plain = all(each in self.body and imports_in(each, self.path) for each in binders)
        if not plain or ("*" in self.source.imports and not name.startswith("_")):
            return None
        return [each for each in all_imports(binders, self.path) if each.name == name]

    def uses(self, name: str) -> bool:
        """Whether its code may mean this module-level name, counting `__all__` and quoted annotations."""
        in_code = any(access.name == name and access.mode is Mode.READ for access in accesses(*self.body))
        quoting = re.compile(rf"(.*[\[,|] ?)?{re.escape(name)}\b( ?[.\[\],|].*)?")
        constants = (node.value for node in walk(self.body) if isinstance(node, ast.Constant))
        return in_code or any(isinstance(text, str) and quoting.fullmatch(text) for text in constants)

    def movable_function(self, name: str) -> Function:
        match self.source.bindings.get(name, []):
            case [ast.FunctionDef() | ast.AsyncFunctionDef() as function] if function in self.body:
                if calls_nothing(function):
                    return function
                raise Refused(RefusalCode.NOT_MOVABLE, function.lineno, f"defining {name} runs code")
        raise Refused(
            RefusalCode.NOT_MOVABLE, 1, f"{self.path} does not define {name} once, at its top level"
        )

    def needs_of(self, function: Function, destination: str) -> Needs:
        """Anything but an import or a builtin ties a function to its module."""
        self._require_no_ties(function, destination)
        imports: set[Imported] = set()
        built_in = set()
        for access in accesses(function):
            name, binders = access.name, self.imports_of(access.name)
            if binders:
                imports.update(binders)
            elif binders is not None and hasattr(builtins, name) and name not in _OF_THE_MODULE:
                built_in.add(name)
            elif name != function.name:
                raise _tied(access.node, f"it uses `{name}`, which belongs to {self.path}")
        return Needs(sorted(imports, key=self.imports.index), built_in)

    def _require_no_ties(self, function: Function, destination: str) -> None:
        changes_folder = posixpath.dirname(destination) != posixpath.dirname(self.path)
        for node in walk(function.body):
            if isinstance(node, ast.Global):
                raise _tied(node, f"it assigns the module's `{node.names[0]}`")
            if isinstance(node, ast.ImportFrom) and node.level and changes_folder:
                raise _tied(node, "its relative import would mean something else there")
        for mark in marks_of(subject_of(self.source, function)):
            if mark.kind is Kind.FRAME and isinstance(mark.node, ast.Name | ast.Attribute):
                raise _tied(mark.node, "it inspects its own frame")


def _tied(node: ast.AST, reason: str) -> Refused:
    return Refused(RefusalCode.MODULE_STATE, getattr(node, "lineno", 1), reason)
