"""What packaging files say: console scripts and other entry points, and where the code is imported from."""

import configparser
import contextlib
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from oneseam.project.errors import BadInput
from oneseam.project.files import is_test
from oneseam.project.root import Project
from oneseam.project.settings import parse_pyproject

_REFERENCE = r"\s*([\w.]+)\s*:\s*([\w.]+)\s*(?:\[.*\])?\s*"
_ENTRY_POINT_KEYS = (
    "project.scripts",
    "project.gui-scripts",
    "project.entry-points",
    "tool.poetry.scripts",
    "tool.poetry.plugins",
)
_IMPORT_ROOT_KEYS = (
    "tool.pytest.pythonpath",
    "tool.pytest.ini_options.pythonpath",
    "tool.setuptools.package-dir",
    "tool.setuptools.packages.find.where",
)


class EntryPoint(NamedTuple):
    file: str
    module: str
    names: list[str]


class Packaging(NamedTuple):
    entry_points: list[EntryPoint]
    import_roots: list[str]


def read_packaging(project: Project, paths: Iterable[str]) -> Packaging:
    packaging = Packaging([], [])
    for path in paths:
        if path.rpartition("/")[2] in ("pyproject.toml", "setup.cfg", "setup.py"):
            if not is_test(path):
                packaging.import_roots.append(posixpath.dirname(path))
            # A broken one is often a test's fixture, and none is needed for the scan.
            with contextlib.suppress(BadInput, configparser.Error):
                _read_file(packaging, path, project.read(path))
    return packaging


def _read_file(packaging: Packaging, path: str, data: bytes) -> None:
    text = data.decode("utf-8-sig", "replace")
    if path.endswith(".toml"):
        table = parse_pyproject(data)
        references = list(_strings_at(table, _ENTRY_POINT_KEYS))
        for folder in _strings_at(table, _IMPORT_ROOT_KEYS):
            packaging.import_roots.append(posixpath.normpath(posixpath.join(posixpath.dirname(path), folder)))
    else:
        listed = _section(text) if path.endswith(".cfg") else text.partition("entry_points")[2]
        references = re.findall(r"[\w.-]+ *= *([\w.]+ *: *[\w.]+)", listed)
    for reference in references:
        if found := re.fullmatch(_REFERENCE, reference):
            packaging.entry_points.append(EntryPoint(path, found[1], found[2].split(".")))


def _section(text: str) -> str:
    parser = configparser.RawConfigParser(strict=False)
    parser.read_string(text)
    return "\n".join(value for _, value in parser.items("options.entry_points"))


def _strings_at(table: dict[str, Any], keys: Iterable[str]) -> Iterator[str]:
    for key in keys:
        value: object = table
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        yield from _strings_in(value)


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(inner)
