"""From every file's facts to the graph."""

from collections.abc import Iterable

from oneseam.graph.facts import FileFacts, Unreadable
from oneseam.graph.layout import Layout
from oneseam.graph.model import ClassFamily, Graph, Skipped
from oneseam.graph.packaging import Packaging
from oneseam.graph.resolver.program import Program
from oneseam.graph.resolver.uses import Uses
from oneseam.graph.resolver.values import Family, File


def resolve(
    facts: Iterable[tuple[str, FileFacts | Unreadable]],
    unread: Iterable[Skipped],
    packaging: Packaging,
    root_name: str,
) -> Graph:
    """The order of the facts makes no difference."""
    files, skipped = {}, list(unread)
    for path, found in facts:
        if isinstance(found, Unreadable):
            skipped.append(Skipped(path, found.cause))
        else:
            files[path] = File(path, found)
    layout = Layout([*files, *(file.path for file in skipped)], root_name, packaging.import_roots)
    program = Program(dict(sorted(files.items())), layout)
    return Graph(
        Uses(program, packaging.entry_points).by_target,
        {path: program.modules.imports_of(file) for path, file in program.files.items()},
        _families(program),
        sorted(skipped, key=lambda file: file.path),
    )


def _families(program: Program) -> list[ClassFamily]:
    families: dict[Family, dict[str, list[str]]] = {}
    for cls in program.classes:
        names = families.setdefault(cls.family, {}).setdefault(f"{cls.file.path}::{cls.fact.qualname}", [])
        names += sorted({*cls.fact.names, *cls.fact.fields, *cls.fact.assigned})
    return [ClassFamily(names) for names in families.values()]
