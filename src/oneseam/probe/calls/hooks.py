"""What the instrumented target calls."""

from __future__ import annotations

from _thread import get_ident
from _weakref import ref
from sys import _getframe
from types import CoroutineType

from ..values.readers import identity
from .call import Call
from .current import current
from .suspended import Delegate, SuspendedCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from ..recorder import Recorder


class _Recursive:
    """A generator's or coroutine's call from inside another: part of that one."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass


class Hooks:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        #: By frame. Weakly, since a call holds its arguments, and they may hold its generator.
        self._suspended: dict[int, Callable[[], SuspendedCall | None]] = {}

    def enter(self, names: tuple[str, ...], *values: object) -> object:
        call = current()
        if call.thread == get_ident():
            call.depth += 1
            return call
        return Call(self._recorder, names, values)

    def returned(self, value: object) -> object:
        call = current()
        if not call.depth and call.thread:
            call.result = value
        return value

    def start(self, names: tuple[str, ...], *values: object) -> object:
        """`enter`, for a generator or a coroutine."""
        frame = _getframe(1)
        if current().thread == get_ident() and _is_recursive(frame):
            return _Recursive()
        call, key = SuspendedCall(self._recorder, names, values), identity(frame)
        self._suspended[key] = ref(call)
        call.forget = lambda: self._suspended.pop(key, None)
        return call

    def finished(self, value: object) -> object:
        if call := self._caller():
            call.result = value
        return value

    def yielding(self, value: object) -> object:
        if call := self._caller():
            call.pause(value)
        return value

    def resumed(self, sent: object) -> object:
        if call := self._caller():
            call.resume(sent)
        return sent

    def delegating(self, iterable: Any) -> object:
        call = self._caller()
        return Delegate(call, iter(iterable)) if call and type(iterable) is not CoroutineType else iterable

    def forked(self) -> None:
        self._suspended.clear()

    def unfinished(self) -> list[SuspendedCall]:
        return [call for reference in list(self._suspended.values()) if (call := reference())]

    def _caller(self) -> SuspendedCall | None:
        reference = self._suspended.get(identity(_getframe(2)))
        return reference() if reference else None


def _is_recursive(frame: FrameType) -> bool:
    code, caller = frame.f_code, frame.f_back
    while caller and caller.f_code is not code:
        caller = caller.f_back
    return caller is not None
