"""Hearing what a call writes to a stream, while the stream stays the object that it was."""

from __future__ import annotations

import os
import sys
from _io import _IOBase
from _thread import _local
from _weakref import ref
from stat import S_ISREG

from ..calls.current import current_effects
from ..stand_in import StandIn
from ..values.readers import is_open_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class _Muted(_local):
    """Set while a thread's writes are accounted for: by an outer stream, a log record or a warning."""

    depth = 0


muted = _Muted()


class _Tap:
    """An instance attribute that shadows a stream's method. It must not keep the stream alive."""

    def __init__(self, stream: Any, method: str, section: str | None) -> None:
        self._stream = ref(stream)
        self._method = getattr(type(stream), method)
        self.section = section

    def __call__(self, *data: Any) -> Any:
        if self.section and not muted.depth and data:
            _hear(self.section, data[0])
        muted.depth += 1
        try:
            return self._method(self._stream(), *data)
        finally:
            muted.depth -= 1


def _hear(section: str, data: Any) -> None:
    if issubclass(type(data), (str, bytes, bytearray, memoryview)) and (effects := current_effects()):
        text = str.__str__(data) if isinstance(data, str) else bytes(data).decode(errors="backslashreplace")
        effects.add(section, text)


def is_stream(value: object) -> bool:
    return issubclass(type(value), _IOBase)


def tap(stream: Any, section: str) -> None:
    if not is_stream(stream) or "write" in vars(stream) or not hasattr(type(stream), "write"):
        return
    stream.write = _Tap(stream, "write", section)
    if hasattr(type(stream), "buffer") and is_stream(stream.buffer):
        # A flush hands earlier text to the buffer, which must not count it again.
        stream.flush = _Tap(stream, "flush", None)
        tap(stream.buffer, section)


def tap_open_file(value: object) -> bool:
    """Listen to a file that a call can reach. Streams in memory need no tap: their content is read."""
    if is_open := is_open_file(value):
        tap(value, "written")
    return is_open


class StandardStreams:
    """Keeps a tap on whichever objects `sys.stdout` and `sys.stderr` are."""

    def __init__(self) -> None:
        self.stdout: Callable[[], object] = object
        self.stderr: Callable[[], object] = object
        tap(sys.__stdout__, "stdout")
        tap(sys.__stderr__, "stderr")
        os.write = StandIn(os.write, _write_to_descriptor)

    def follow(self) -> None:
        for name in ("stdout", "stderr"):
            stream = getattr(sys, name)
            tap(stream, name)
            setattr(self, name, ref(stream) if is_stream(stream) else object)


def _write_to_descriptor(write: Any, descriptor: int, data: Any) -> object:
    if descriptor in (1, 2):
        _hear("stdout" if descriptor == 1 else "stderr", data)
    elif current_effects() and S_ISREG(os.fstat(descriptor).st_mode):
        _hear("written", data)
    return write(descriptor, data)
