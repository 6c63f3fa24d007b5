"""Calls of generators and coroutines, which pause while other code runs."""

from __future__ import annotations

from _thread import get_ident

from .call import Call
from .current import current, make_current

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class SuspendedCall(Call):
    """An `await` needs no hook: each task has its own current call."""

    suspends = True
    yields = 0
    forget: Callable[[], object]

    def pause(self, value: object) -> None:
        recorder = self.recorder
        self.yields += 1
        try:
            if not recorder.survey:
                outcome = self._fingerprint("yields", [value], recorder.reach // self.yields)
                self.tally.add_outcome(self.key, outcome * self.yields)
            if self.snapshots:
                self.snapshots.yielded(self, value)
        except RecursionError:
            self.tally.overflowed = True
        except Exception as error:
            recorder.note_trouble(error)
        if current() is self and self.outer:
            make_current(self.outer)
        self.thread = self.outer = None

    def resume(self, sent: object) -> None:
        if self.thread:
            return
        self.thread, self.outer = get_ident(), current()
        make_current(self)
        try:
            self.recorder.streams.follow()
            if self.snapshots and sent is not None:
                self.snapshots.received(sent)
        except Exception as error:
            self.recorder.note_trouble(error)

    def __exit__(self, cls: object, error: BaseException | None, traceback: object) -> None:
        self.forget()
        # Whether an abandoned generator is ever closed is up to the collector, so closing is no outcome.
        super().__exit__(*((None, None) if cls is GeneratorExit else (cls, error)), traceback)


class Delegate:
    """Stands between `yield from` and its iterator, to see each value go by."""

    def __init__(self, call: SuspendedCall, iterator: Iterator[Any]) -> None:
        self._call = call
        self._iterator = iterator

    def __iter__(self) -> Delegate:
        return self

    def __next__(self) -> object:
        self._call.resume(None)
        value = next(self._iterator)
        self._call.pause(value)
        return value

    def __getattr__(self, name: str) -> Any:
        """`send`, `throw` and `close`, if the iterator has them."""
        if name != "send":
            self._call.resume(None)
        method = getattr(self._iterator, name)

        def step(*arguments: object) -> object:
            self._call.resume(arguments[0])
            value = method(*arguments)
            self._call.pause(value)
            return value

        return method if name == "close" else step
