"""The call that is running in this thread or task."""

from __future__ import annotations

from _contextvars import ContextVar

from ..watch.effects import Effects

#: The builtins through which instrumented code reaches the probe.
HOOKS, CURRENT = "__oneseam_calls__", "__oneseam_current__"


class NoCall:
    """What is current outside any call. A call that has ended or is paused looks the same."""

    #: The thread that the call is running on.
    thread: int | None = None
    #: How many recursive calls are under way inside it.
    depth = 0
    #: The marks of what ran. This shared one takes those that nobody wants.
    ran: dict[object, None] = {}  # noqa: RUF012
    effects: Effects | None = None
    result: object = None


_current: ContextVar[NoCall] = ContextVar("oneseam", default=NoCall())
current = _current.get
make_current = _current.set


def current_effects() -> Effects | None:
    call = current()
    if call.thread is None:
        return None
    if call.effects is None:
        call.effects = Effects()
    return call.effects
