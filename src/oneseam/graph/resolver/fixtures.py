"""pytest's fixtures, which is how most tests get the objects that they call."""

import posixpath
from collections.abc import Mapping

from oneseam.graph.layout import upward
from oneseam.graph.resolver.cells import Cell, Flow
from oneseam.graph.resolver.values import File
from oneseam.project.files import is_test


def connect_fixtures(flow: Flow, files: Mapping[str, File]) -> None:
    """A parameter of a test or a fixture holds what the nearest fixture of that name gives."""
    defined = {path: _fixtures(file) for path, file in files.items() if is_test(path)}
    for path, own in defined.items():
        file, visible = files[path], own
        for folder in upward(posixpath.dirname(path)):
            visible = defined.get(posixpath.join(folder, "conftest.py"), {}) | visible
        for function in file.facts.functions:
            if function.is_fixture or function.qualname.rpartition(".")[2].startswith("test"):
                for name, parameter in function.by_keyword.items():
                    if name in visible:
                        flow.assign(visible[name], file.cells[parameter])


def _fixtures(file: File) -> dict[str, Cell]:
    return {
        function.qualname.rpartition(".")[2]: file.cells[function.yields or function.result]
        for function in file.facts.functions
        if function.is_fixture
    }
