"""A throwaway copy of the project's folder, put back as it was after each fault."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from oneseam.project.errors import Stopped
from oneseam.project.root import STATE_FOLDER

MAX_BYTES = 2_000_000_000
MAX_FILES = 200_000
#: Never copied, and left alone where a run makes them in the copy.
LEFT_OUT = {".git", ".hg", STATE_FOLDER, "__pycache__", ".mypy_cache", ".ruff_cache", ".tox", ".nox"}


@dataclass(frozen=True)
class Original:
    """What there is to copy, by path from the root, parents first."""

    root: Path
    entries: dict[Path, os.stat_result]
    #: Installed packages are large and are not the project's, so the copy links to them.
    environments: list[Path]


def survey(root: Path) -> Original:
    entries, environments, size = {}, [], 0
    for path, status in _entries(root):
        if stat.S_ISDIR(status.st_mode) and _is_environment(root / path):
            environments.append(path)
            continue
        entries[path] = status
        size += status.st_size
        if size > MAX_BYTES or len(entries) > MAX_FILES:
            raise Stopped(
                f"the project is over the limit for a copy: {MAX_BYTES:,} bytes or {MAX_FILES:,} files",
                hint="run the command in a fresh clone, without the large data",
                code="too-large",
            )
    return Original(root, entries, environments)


class Mirror:
    def __init__(self, original: Original, folder: Path) -> None:
        self.original = original
        self.folder = folder
        # Under the same name, which a test may spell out.
        self.root = Path(tempfile.mkdtemp(dir=folder), original.root.name or "project").resolve()
        self.root.mkdir()
        self._stamps: dict[Path, tuple[int, ...]] = {}

    def restore(self) -> None:
        """Copy what is missing or changed and remove what is new, so no fault is blamed for the last one."""
        intact = set()
        for path, status in _entries(self.root):
            if self._stamps.get(path) == _stamp(status):
                intact.add(path)
            elif stat.S_ISDIR(status.st_mode):
                shutil.rmtree(self.root / path)
            else:
                (self.root / path).unlink()
        for path in (*self.original.entries, *self.original.environments):
            if path not in intact and self._copy(path):
                self._stamps[path] = _stamp((self.root / path).lstat())

    def _copy(self, path: Path) -> bool:
        source, copy = self.original.root / path, self.root / path
        if path in self.original.environments:
            _link_folder(source, copy)
        elif source.is_symlink():
            # A link to the original's own files would let a fault write through it.
            real = Path(os.path.realpath(source))
            inside = real.is_relative_to(self.original.root)
            copy.symlink_to(
                self.root / real.relative_to(self.original.root) if inside else real, real.is_dir()
            )
        elif source.is_dir():
            copy.mkdir()
        elif source.is_file():
            shutil.copy2(source, copy)
        return os.path.lexists(copy)


def _entries(root: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Parents first, never through a link or into an environment. The caller may remove what it is given."""
    pending = [root]
    while pending:
        for entry in list(pending.pop().iterdir()):
            if entry.name in LEFT_OUT:
                continue
            status = entry.lstat()
            yield entry.relative_to(root), status
            if stat.S_ISDIR(status.st_mode) and entry.exists() and not _is_environment(entry):
                pending.append(entry)


def _is_environment(folder: Path) -> bool:
    return folder.name == "node_modules" or any(
        (folder / mark).exists() for mark in ("pyvenv.cfg", "conda-meta")
    )


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_size, status.st_mtime_ns


def _link_folder(folder: Path, link: Path) -> None:
    if sys.platform == "win32":
        import _winapi

        # Unlike a symbolic link, a junction needs no privilege.
        _winapi.CreateJunction(str(folder), str(link))
    else:
        link.symlink_to(folder)
