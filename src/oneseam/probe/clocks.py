"""Notes the clock readings of the project and its tests, and serves them back by test and ordinal.

Libraries keep the real clock. Once a test's readings run out, its clock runs on from the last one, so that a
loop with a deadline still ends.
"""

from __future__ import annotations

import sys
import time
import warnings
from _thread import _local, get_ident
from gc import get_referents

from .calls.tally import UNORDERED
from .pins import NEARBY, project_is_calling
from .stand_in import StandIn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .guest import Guest

MAX_READINGS = 400
_SECOND = 1_000_000_000
_REAL = {"time": time.time_ns, "monotonic": time.monotonic_ns, "perf_counter": time.perf_counter_ns}
_localtime = time.localtime


class _Stream:
    """One clock, as one test or thread sees it."""

    def __init__(self, test: str, clock: str, served: list[int], shift: int) -> None:
        self.test, self.clock = test, clock
        self._served = served
        #: How far it is from the real clock.
        self.shift = shift
        self.taken: list[int] = []

    def read(self, real: int) -> int:
        if len(self.taken) < len(self._served):
            self.shift = self._served[len(self.taken)] - real
        if len(self.taken) < MAX_READINGS:
            self.taken.append(real + self.shift)
        return real + self.shift


class Clocks:
    def __init__(self, guest: Guest, test_name: Callable[[], str]) -> None:
        self._guest = guest
        self._test_name = test_name
        self._served: dict[str, dict[str, list[int]]] = guest.plan["readings"]
        self._main = get_ident()
        self._streams: dict[tuple[str, str], _Stream] = {}
        #: Other threads run in no fixed order, so each is served the same readings from the start.
        self._threads = _local()
        self._every_stream: list[_Stream] = []
        self._originals: list[tuple[dict[str, Any], str, object]] = []
        if "clock" in guest.plan["pins"]:
            self._patch_time()
            guest.imports.after("datetime", self._patch_datetime)
            # It rewrites the C functions in place, and would crash on anything else.
            guest.imports.after("time_machine", self._restore)

    def forked(self) -> None:
        self._main = get_ident()

    def read(self, clock: str) -> int:
        test, real = self._test_name(), _REAL[clock]() // 1000 * 1000
        if get_ident() == self._main:
            return self._stream(self._streams, test, clock).read(real)
        if clock == "time" and "thread-clock" in self._guest.plan["pins"]:
            return self._stream(vars(self._threads), UNORDERED, clock).read(real)
        return real + self._shift(test, clock)

    def report(self) -> list[tuple[str, str, list[int]]]:
        return [(stream.test, stream.clock, stream.taken) for stream in self._every_stream]

    def _stream(self, streams: dict[Any, _Stream], test: str, clock: str) -> _Stream:
        if (test, clock) not in streams:
            served = self._served.get(test, {}).get(clock, [])
            streams[test, clock] = _Stream(test, clock, served, self._shift("", clock))
            self._every_stream.append(streams[test, clock])
        return streams[test, clock]

    def _shift(self, test: str, clock: str) -> int:
        stream = self._streams.get((test, clock)) or self._streams.get(("", clock))
        return stream.shift if stream else 0

    def _replace(self, namespace: dict[str, Any], name: str, replacement: object) -> None:
        self._originals.append((namespace, name, namespace[name]))
        namespace[name] = replacement

    def _restore(self, module: object) -> None:
        for namespace, name, original in self._originals:
            namespace[name] = original
        _forget_lookups()

    def _patch_time(self) -> None:
        def serve(name: str, clock: str, convert: Callable[..., object], given: int = 0) -> None:
            def reading(original: Any, *arguments: Any) -> object:
                # With a time of its own to work on, the function does not look at the clock.
                if arguments[given:] not in ((), (None,)) or not project_is_calling(self._guest, 1):
                    return original(*arguments)
                return convert(original, self.read(clock), *arguments[:given])

            self._replace(vars(time), name, StandIn(getattr(time, name), reading))

        for clock in _REAL:
            serve(clock, clock, lambda original, now: now / _SECOND)
            serve(f"{clock}_ns", clock, lambda original, now: now)
        for name in ("localtime", "gmtime", "ctime"):
            serve(name, "time", lambda original, now: original(now // _SECOND))
        serve("asctime", "time", lambda original, now: original(_localtime(now // _SECOND)))
        serve("strftime", "time", lambda original, now, form: original(form, _localtime(now // _SECOND)), 1)

    def _patch_datetime(self, module: Any) -> None:
        """In the classes' own dicts: a subclass in their place would show in `type()` and in pickles."""
        date, datetime = (get_referents(vars(cls))[0] for cls in (module.date, module.datetime))
        from_timestamp, utc = datetime["fromtimestamp"], module.timezone.utc

        def seconds() -> float:
            wanted = project_is_calling(self._guest, 1, NEARBY)
            return (self.read("time") if wanted else _REAL["time"]() // 1000 * 1000) / _SECOND

        def now(cls: type, tz: object = None) -> Any:
            return from_timestamp(cls, seconds(), tz)

        def utcnow(cls: type) -> Any:
            if sys.version_info >= (3, 12):
                message = (
                    "datetime.datetime.utcnow() is deprecated and scheduled for removal in a future version."
                )
                warnings.warn(message, DeprecationWarning, stacklevel=2)
            return from_timestamp(cls, seconds(), utc).replace(tzinfo=None)

        def today(cls: Any) -> Any:
            return cls.fromtimestamp(seconds())

        for namespace, method in ((datetime, now), (datetime, utcnow), (date, today)):
            self._replace(namespace, method.__name__, classmethod(method))
        _forget_lookups()


def _forget_lookups() -> None:
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
