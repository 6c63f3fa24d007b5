"""Import statements, one name at a time, with relative ones tied to their place in the project."""

import ast
import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from oneseam.seam.syntax import names_spelt


class Imported(NamedTuple):
    #: The name that it binds.
    name: str
    #: A dotted name or, for a relative import, "/" and a path from the root.
    module: str
    #: What is taken from the module; empty for `import module`.
    member: str = ""
    renamed: bool = False

    @property
    def meaning(self) -> tuple[str, str]:
        """What the name is bound to. `import a.b` and `import a.c` both bind `a`."""
        return (self.module if self.member or self.renamed else self.name), self.member

    def statement(self, path: str) -> str:
        """As the file at this path would write it."""
        alias = f" as {self.name}" if self.renamed else ""
        if not self.member:
            return f"import {self.module}{alias}"
        module = self.module
        if module.startswith("/"):
            steps = posixpath.relpath(module, "/" + posixpath.dirname(path)).split("/")
            module = "." * (1 + steps.count("..")) + ".".join(step for step in steps if step.strip("."))
        return f"from {module} import {self.member}{alias}"

    def loads(self, path: str, *, importer: str) -> bool:
        """Whether it can load the file at this path, as its module or as the member that it takes."""
        member = f"{self.module.rstrip('/')}{'/' if self.module.startswith('/') else '.'}{self.member}"
        return names_file(self.module, path, importer) or (
            bool(self.member) and names_file(member, path, importer)
        )


def module_path(path: str) -> str:
    return ("/" + path.removesuffix(".py")).removesuffix("/__init__") or "/"


def names_file(module: str, path: str, importer: str) -> bool:
    """An absolute name starts from a folder that holds the importer too, or from `src`."""
    place = module_path(path)
    if module.startswith("/"):
        return module == place
    root = place.removesuffix("/" + module.replace(".", "/"))
    return root != place and (f"/{importer}".startswith(root + "/") or root == "/src")


def imports_in(statement: ast.AST, path: str) -> list[Imported]:
    if isinstance(statement, ast.Import):
        return [
            Imported(names_spelt(each)[0], each.name, renamed=bool(each.asname)) for each in statement.names
        ]
    if not isinstance(statement, ast.ImportFrom):
        return []
    module = statement.module or ""
    if statement.level:
        steps = [posixpath.dirname(path), *[".."] * (statement.level - 1), *module.split(".")]
        module = posixpath.normpath(posixpath.join("/", *steps))
    return [
        Imported(each.asname or each.name, module, each.name, bool(each.asname)) for each in statement.names
    ]


def all_imports(statements: Iterable[ast.AST], path: str) -> list[Imported]:
    return [imported for statement in statements for imported in imports_in(statement, path)]
