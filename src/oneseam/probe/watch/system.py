"""Files, the environment, the network, processes and threads, as Python's audit events tell of them."""

from __future__ import annotations

import os
import sys
from os import O_APPEND, O_CREAT, O_RDWR, O_TRUNC, O_WRONLY, fsdecode, walk
from os.path import abspath, isdir, join

from ..calls.current import current_effects
from ..values.readers import DATABASE, NETWORK, PROCESS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..guest import Guest
    from ..values.places import Places
    from .effects import Effects

THREADS = "the work of other threads"
_WRITING = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC
_BEYOND = {
    **dict.fromkeys(
        ("socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"),
        NETWORK,
    ),
    **dict.fromkeys(
        ("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn"),
        PROCESS,
    ),
    **dict.fromkeys(("os.startfile", "os.kill", "os.killpg"), PROCESS),
    **dict.fromkeys(("_thread.start_new_thread", "_thread.start_joinable_thread"), THREADS),
    "sqlite3.connect": DATABASE,
}
#: Methods that reach beyond the process with no audit event, such as those of a connection made earlier.
_UNAUDITED = [
    ("socket", "socket", "sendall", NETWORK),
    ("ssl", "SSLSocket", "send", NETWORK),
    ("asyncio.selector_events", "_SelectorSocketTransport", "write", NETWORK),
    ("multiprocessing.process", "BaseProcess", "start", PROCESS),
    ("multiprocessing.pool", "Pool", "_check_running", PROCESS),
    ("concurrent.futures.process", "ProcessPoolExecutor", "submit", PROCESS),
    ("concurrent.futures.thread", "ThreadPoolExecutor", "submit", THREADS),
    ("django.db.backends.base.base", "BaseDatabaseWrapper", "ensure_connection", DATABASE),
    ("sqlalchemy.engine.base", "Connection", "_execute_context", DATABASE),
]
_HAZARDS = {NETWORK: "network", PROCESS: "processes"}


class System:
    def __init__(self, guest: Guest, places: Places) -> None:
        self._ignored = (guest.plan["reports"], guest.plan["cache"], "/dev/", abspath(os.devnull))
        self._places = places
        handlers: dict[str, Callable[..., None]] = {
            "open": self._opened,
            "os.remove": self._changed,
            "os.rmdir": self._changed,
            "os.mkdir": lambda effects, path, mode, folder: self._changed(effects, path, folder),
            "os.truncate": lambda effects, path, length: self._changed(effects, path),
            "os.chmod": lambda effects, path, mode, folder: self._touch(
                effects, path, appending=True, mode=mode
            ),
            "os.link": lambda effects, source, path, *folders: self._changed(effects, path),
            "os.symlink": lambda effects, source, path, folder: self._changed(effects, path),
            "os.putenv": _set_variable,
            "os.unsetenv": _set_variable,
            "os.rename": self._renamed,
            "shutil.rmtree": lambda effects, path, *folder: self._renamed(effects, path, path),
            **{event: _reaching(spot) for event, spot in _BEYOND.items()},
        }

        def hear(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers and (effects := current_effects()):
                try:
                    handlers[event](effects, *arguments)
                except Exception:  # raising here would make the user's own operation fail
                    effects.blind_spots.add(f"what {event} did")

        sys.addaudithook(hear)
        for module, cls, method, spot in _UNAUDITED:
            guest.imports.after(module, _announcing(cls, method, spot))

    def _opened(self, effects: Effects, path: Any, mode: str | None, flags: int) -> None:
        if flags & _WRITING:
            self._touch(effects, path, appending=bool(flags & O_APPEND) and not flags & O_TRUNC)

    def _changed(self, effects: Effects, path: Any, folder: int | None = -1) -> None:
        # A name relative to an open folder comes from shutil.rmtree, which has its own event.
        if folder in (-1, None):
            self._touch(effects, path)

    def _renamed(self, effects: Effects, source: Any, destination: Any, *folders: int) -> None:
        source, destination = fsdecode(source), fsdecode(destination)
        inner = [join(top, name) for top, _, names in walk(source) for name in names] if isdir(source) else []
        for path in (source, *inner):
            self._touch(effects, path)
            self._touch(effects, destination + path[len(source) :])

    def _touch(self, effects: Effects, path: Any, **how: Any) -> None:
        if isinstance(path, int):
            return
        path = abspath(fsdecode(path))
        place = self._places.replace(path)
        if "__pycache__" in path or path.startswith(self._ignored):
            return
        if not place.startswith(("<root>", "<tmp>")):
            effects.hazards.add("writes-outside")
        if place != "<tmp>":
            effects.touch(path, **how)


def _set_variable(effects: Effects, name: Any, value: Any = None) -> None:
    name = fsdecode(name)
    effects.set_variable(name, os.environ.get(name), None if value is None else fsdecode(value))


def _reaching(spot: str) -> Callable[..., None]:
    def note(effects: Effects, *arguments: object) -> None:
        effects.blind_spots.add(spot)
        if spot in _HAZARDS:
            effects.hazards.add(_HAZARDS[spot])

    return note


def _announcing(class_name: str, method: str, spot: str) -> Callable[[Any], None]:
    def patch(module: Any) -> None:
        cls = getattr(module, class_name, None)
        original: Any = getattr(cls, method, None)

        def announced(*arguments: object, **keywords: object) -> object:
            if effects := current_effects():
                _reaching(spot)(effects)
            return original(*arguments, **keywords)

        if original:
            vars(announced)["__wrapped__"] = original
            setattr(cls, method, announced)

    return patch
