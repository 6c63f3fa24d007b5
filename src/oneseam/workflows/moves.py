"""The proof of a move, with the part that needs the rest of the project: for promote and the gate."""

import posixpath
import re
from collections.abc import Mapping

from oneseam.graph.build import build_graph
from oneseam.project.files import source_files
from oneseam.project.root import Project
from oneseam.seam.imports import module_path
from oneseam.seam.model import RefusalCode, Refused
from oneseam.seam.modules import File
from oneseam.seam.promote import Moved, require_move
from oneseam.seam.source import read


def require_safe_move(
    project: Project, before: Mapping[str, bytes | None], after: Mapping[str, bytes]
) -> Moved:
    moved = require_move(before, after)
    for name in moved.dropped_imports:
        if is_exported(project, moved.source, name):
            reason = f"`{name}` left {moved.source}, and another file may import it from there"
            raise Refused(RefusalCode.NOT_PROVED, 1, reason)
    _require_no_cycle(project, moved.source, File(moved.destination, read(after[moved.destination])))
    return moved


def is_exported(project: Project, path: str, name: str) -> bool:
    """Whether another file may reach this name through the module, as an import or a `mock.patch` does."""
    module = re.escape(posixpath.basename(module_path(path)))
    through = re.compile(
        rf"\b{module}(\.|\s+import\s+(\([^)]*|.*)\b|,\s*['\"]){name}\b|\b{module}\s+(import\s+\*|as\b)".encode()
    )
    others = (project.read(other) for other in source_files(project) if other != path)
    return path.endswith("__init__.py") or any(map(through.search, others))


def _require_no_cycle(project: Project, origin: str, destination: File) -> None:
    """Nothing that the destination loads may lead back to either file."""
    imports = build_graph(project).imports
    loaded = [
        path
        for path in imports
        if any(each.loads(path, importer=destination.path) for each in destination.imports)
    ]
    loaded += [path for path, eager in imports.get(destination.path, {}).items() if eager]
    routes = {path: [destination.path, path] for path in loaded}
    for path in loaded:
        if path in (origin, destination.path):
            route = " → ".join([origin] * (path == origin) + routes[path])
            raise Refused(RefusalCode.IMPORT_CYCLE, 1, f"the imports would form a cycle: {route}")
        for further, eager in imports.get(path, {}).items():
            if eager and further not in routes:
                routes[further] = [*routes[path], further]
                loaded.append(further)
