"""What one call did to the world, noted as it happens."""

from __future__ import annotations

import os
from hashlib import sha256
from os import listdir, lstat, readlink, walk
from stat import S_ISDIR, S_ISLNK, S_ISREG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..values.places import Places

open_file = open
#: A larger file is compared by its digest alone.
MAX_READ_BYTES = 4_000_000
MAX_HEARD = 20_000_000
_APPENDED = -1
STREAMS = ("stdout", "stderr", "written")


class Effects:
    def __init__(self) -> None:
        #: Text for the streams, and records for "warnings" and "logs".
        self.events: dict[str, list[Any]] = {}
        #: By absolute path: whether it existed, and how much of it the call is not answerable for.
        self._touched: dict[str, tuple[bool, int]] = {}
        #: By name: an environment variable's first and last value, and how often it was set.
        self._variables: dict[str, tuple[str | None, str | None, int]] = {}
        self._heard = 0
        self._modes: dict[str, int] = {}
        #: A folder that starts empty: all that is in it at the end is the call's work, whoever wrote it.
        self.output = ""
        self.blind_spots: set[str] = set()
        #: What makes it unsafe to run faulty versions of the code.
        self.hazards: set[str] = set()

    def add(self, section: str, event: object) -> None:
        self._heard += len(event) + 10 if isinstance(event, str) else 100
        if self._heard > MAX_HEARD:
            self.blind_spots.add(f"a call's output past {MAX_HEARD:,} characters")
        else:
            self.events.setdefault(section, []).append(event)

    def set_variable(self, name: str, old: str | None, new: str | None) -> None:
        first, _, times = self._variables.get(name, (old, None, 0))
        self._variables[name] = first, new, times + 1

    def touch(self, path: str, *, appending: bool = False, mode: int | None = None) -> None:
        """Call this before the change. An appended file is judged by what was added: the rest is older."""
        status = _status(path)
        existed, kept = self._touched.get(path, (bool(status), status.st_size if status else 0))
        self._touched[path] = existed, kept if appending else 0
        if mode is not None:
            self._modes[path] = mode
        if appending:
            self._modes.setdefault(path, _APPENDED)

    def gather(self, places: Places) -> dict[str, Any]:
        """Each section that has something in it."""
        sections: dict[str, Any] = {
            section: _lines(places.replace("".join(events))) if section in STREAMS else events
            for section, events in self.events.items()
        }
        # One that was set and put back has not changed. One that was set once has, whatever it held before.
        variables = sorted(self._variables.items())
        if environment := {name: new for name, (old, new, times) in variables if times == 1 or new != old}:
            sections["environment"] = environment
        if self.blind_spots:
            sections["reached"] = sorted(self.blind_spots)
        for top, folders, names in walk(self.output) if self.output else ():
            self._touched |= {os.path.join(top, name): (False, 0) for name in (*folders, *names)}
        files = []
        for path, (existed, kept) in self._touched.items():
            if (state := self._state(path, existed, kept, places)) is not None:
                files.append((places.file(path), state))
        if files:
            sections["files"] = _numbered(files)
        return sections

    def _state(self, path: str, existed: bool, kept: int, places: Places) -> Any:
        status = _status(path)
        if status is None:
            if existed:
                self.hazards.add("deletes")
            return "deleted" if existed else None
        if S_ISLNK(status.st_mode) and not os.path.isfile(path):
            return {"link": places.replace(readlink(path))}
        if S_ISDIR(status.st_mode):
            return None if listdir(path) else "an empty folder"
        if not S_ISREG(status.st_mode) and not S_ISLNK(status.st_mode):
            return None
        state = _content(path, kept, places)
        if (mode := self._modes.get(path)) is not None:
            state["mode"] = "appended" if mode == _APPENDED else oct(mode)
        return state


def _status(path: str) -> os.stat_result | None:
    try:
        return lstat(path)
    except (OSError, ValueError):
        return None


def _lines(text: str) -> list[str]:
    return text.splitlines(keepends=True)


def _content(path: str, start: int, places: Places) -> dict[str, Any]:
    """The tool works out the digest of `lines` and `bytes`, once it has taken any secrets out."""
    try:
        with open_file(path, "rb") as stream:
            stream.seek(start)
            data = stream.read(MAX_READ_BYTES)
            if len(data) == MAX_READ_BYTES:
                digest = sha256(data)
                while data := stream.read(MAX_READ_BYTES):
                    digest.update(data)
                return {"sha256": digest.hexdigest()}
        return {"lines": _lines(places.replace(data.decode()))}
    except UnicodeDecodeError:
        return {"bytes": data.decode("latin-1")}
    except PermissionError:
        return {"unreadable": True}


def _numbered(files: list[tuple[str, Any]]) -> dict[str, Any]:
    """By name. Temporary files can share one, and then they are in the order that they were made."""
    named: dict[str, Any] = {}
    for name, state in sorted(files, key=lambda file: file[0]):
        named[f"{name} ({len(named)})" if name in named else name] = state
    return named
