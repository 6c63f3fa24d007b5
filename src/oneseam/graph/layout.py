"""Which file an import means, in src, flat, namespace, monorepo and loose-script layouts."""

import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from oneseam.project.files import is_test

_SOURCE_FOLDERS = ("src", "lib")


class Location(NamedTuple):
    """A module: its file, unless it is a namespace package, and the folders of its submodules."""

    path: str | None
    folders: tuple[str, ...]


class Importer(NamedTuple):
    folder: str
    is_script: bool = False
    edits_sys_path: bool = False


def upward(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""


class Layout:
    def __init__(self, paths: Iterable[str], root_name: str, import_roots: Iterable[str]) -> None:
        self._paths = set(paths)
        self._root_name = root_name
        self._folders = {folder for path in self._paths for folder in upward(posixpath.dirname(path))}
        self._packages = {posixpath.dirname(p) for p in self._paths if posixpath.basename(p) == "__init__.py"}
        self._installed = {
            *import_roots,
            *(f for f in self._folders - self._packages if posixpath.basename(f) in _SOURCE_FOLDERS),
        }
        #: For each name, the folders outside any package that hold a module or a folder called that.
        self._holders: dict[str, list[str]] = defaultdict(list)
        for entry in sorted({path.removesuffix(".py") for path in self._paths} | self._folders - {""}):
            folder, name = posixpath.split(entry)
            if not folder or folder not in self._packages:
                self._holders[name].append(folder)
        self._top_levels: dict[tuple[Importer, str], Location | None] = {}

    def of_file(self, path: str) -> Location:
        folder, name = posixpath.split(path)
        return Location(path, (folder,) if name == "__init__.py" else ())

    def find(self, importer: Importer, level: int, module: str) -> Location | None:
        names = module.split(".") if module else []
        if level:
            folders = list(upward(importer.folder))
            found = self._folder(folders[level - 1]) if level <= len(folders) else None
        else:
            key = importer, names.pop(0)
            if key not in self._top_levels:
                self._top_levels[key] = self._top_level(*key)
            found = self._top_levels[key]
        for name in names:
            found = found and self.inside(found.folders, name)
        return found

    def inside(self, folders: Iterable[str], name: str) -> Location | None:
        """As Python searches: the first package or module, else a namespace of all the plain folders."""
        portions = []
        for folder in folders:
            entry = f"{folder}/{name}" if folder else name
            if entry in self._packages:
                return self._folder(entry)
            if f"{entry}.py" in self._paths:
                return Location(f"{entry}.py", ())
            if entry in self._folders:
                portions.append(entry)
        return Location(None, tuple(portions)) if portions else None

    def _folder(self, folder: str) -> Location:
        return Location(
            posixpath.join(folder, "__init__.py") if folder in self._packages else None, (folder,)
        )

    def _top_level(self, importer: Importer, name: str) -> Location | None:
        if name == self._root_name and "" in self._packages and name not in self._holders:
            return self._folder("")
        near = [folder for folder in upward(importer.folder) if folder not in self._packages or not folder]
        if importer.is_script:
            near.insert(len(near) if importer.folder in self._packages else 0, importer.folder)
        if name in sys.stdlib_module_names:
            # Only a file beside a script comes before the standard library.
            beside = not self._packages.intersection(upward(importer.folder))
            found = self.inside([importer.folder], name) if beside else None
            return found if found and found.path else None
        far = [folder for folder in self._holders.get(name, ()) if self._reaches(importer, folder, name)]
        far.sort(key=lambda folder: -len(posixpath.commonpath([folder, importer.folder])))
        return self.inside(dict.fromkeys(near + far), name)

    def _reaches(self, importer: Importer, folder: str, name: str) -> bool:
        """Whether a folder that is not above the importer is likely to be on its path."""
        if importer.edits_sys_path or folder in self._installed:
            return True
        in_package = not self._packages.isdisjoint(upward(folder))
        return f"{folder}/{name}" in self._packages and not in_package and not is_test(f"{folder}/_.py")
