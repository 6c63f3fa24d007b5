"""The project that a command works on."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from oneseam.project.errors import BadInput
from oneseam.project.settings import Settings, parse_pyproject, settings_from
from oneseam.project.target import MAX_SOURCE_BYTES

ROOT_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", "tapes", ".git")
STATE_FOLDER = ".oneseam"
TAPES_FOLDER = "tapes"


def quiet(step: str) -> None:
    """The library reports no progress unless it is asked to."""


@dataclass(frozen=True)
class Project:
    root: Path
    settings: Settings
    pyproject: dict[str, Any] = field(repr=False)
    #: Where the user stood, for paths that they typed.
    directory: Path
    #: Told the name of each long step as it starts.
    progress: Callable[[str], None] = quiet
    #: Given the smoke's output as it comes, where the user asked to see it.
    echo: Callable[[bytes], None] | None = None
    #: Folders that a smoke imports from before any others, and variables that it gets besides ours.
    import_first: tuple[str, ...] = ()
    smoke_env: Mapping[str, str] = field(default_factory=dict)
    _held: list[object] = field(default_factory=list, repr=False, compare=False)

    @property
    def tapes(self) -> Path:
        return self.root / TAPES_FOLDER

    def configured(self, pyproject_toml: bytes, timeout: float | None = None) -> "Project":
        """This project under the settings in that text. A `timeout` overrides theirs."""
        pyproject = parse_pyproject(pyproject_toml)
        settings = settings_from(pyproject)
        if timeout is not None:
            settings = msgspec.structs.replace(settings, timeout=timeout)
        return replace(self, settings=settings, pyproject=pyproject)

    def state(self, *parts: str) -> Path:
        """A folder for disposable data, made on demand inside one that git ignores."""
        folder = self.root.joinpath(STATE_FOLDER, *parts)
        folder.mkdir(parents=True, exist_ok=True)
        ignore = self.root / STATE_FOLDER / ".gitignore"
        if not ignore.exists() or ignore.read_bytes() != b"*\n":
            ignore.write_bytes(b"*\n")
        return folder

    def read(self, path: str) -> bytes:
        """A source file. One that is over the limit is cut just past it, and so no parser will take it."""
        try:
            with (self.root / path).open("rb") as stream:
                return stream.read(MAX_SOURCE_BYTES + 1)
        except OSError as error:
            raise BadInput(
                f"cannot read {path}: {error.strerror}", hint=f"paths are relative to {self.root}"
            ) from None

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for any other oneseam here: two smokes in one folder would see each other's files."""
        if self._held:
            yield
            return
        import filelock

        lock = filelock.FileLock(self.state() / "lock")
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            self.progress("waiting for another oneseam in this project")
            try:
                lock.acquire(timeout=self.settings.timeout)
            except filelock.Timeout:
                raise BadInput(
                    "another oneseam is still at work in this project", hint="wait for it, or stop it"
                ) from None
        self._held.append(lock)
        try:
            yield
        finally:
            self._held.clear()
            lock.release()


def find_root(directory: Path) -> Path:
    for folder in (directory, *directory.parents):
        if any((folder / marker).exists() for marker in ROOT_MARKERS):
            return folder
    return directory


def open_project(
    directory: str | os.PathLike[str] = ".",
    *,
    timeout: float | None = None,
    progress: Callable[[str], None] = quiet,
    echo: Callable[[bytes], None] | None = None,
    read_settings: bool = True,
) -> Project:
    """Find the root at or above `directory` and read its settings.

    The gate takes its settings from the base, so it does not read those of a patch that may have broken them.
    """
    start = Path(directory).resolve()
    if not start.is_dir():
        raise BadInput(f"{directory} is not a folder", hint="name the project's folder")
    root = find_root(start)
    file = root / "pyproject.toml"
    project = Project(root, Settings(), {}, start, progress, echo)
    return project.configured(file.read_bytes() if read_settings and file.is_file() else b"", timeout)
