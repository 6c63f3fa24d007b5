"""Keeps a terminated worker from hanging on account of the probe's SIGTERM handler.

Python runs a handler between bytecodes. If the signal lands just before the worker blocks on a lock, the
handler waits for ever, and so does the parent. A second signal ends the block. SIGURG serves, since any
process without our handler ignores it.
"""

from __future__ import annotations

import signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NUDGE = getattr(signal, "SIGURG", None)
SECONDS_BETWEEN = 0.1


def accept_nudges() -> None:
    if NUDGE and signal.getsignal(NUDGE) == signal.SIG_DFL:
        signal.signal(NUDGE, lambda number, frame: None)


def nudge_terminated_children(popen_fork: Any) -> None:
    popen = popen_fork.Popen
    terminate, wait = popen.terminate, popen.wait

    def terminate_and_note(child: Any) -> None:
        child.was_terminated = True
        terminate(child)

    def wait_and_nudge(child: Any, timeout: float | None = None) -> Any:
        while timeout is None and hasattr(child, "was_terminated") and child.poll() is None:
            if wait(child, SECONDS_BETWEEN) is None:
                child._send_signal(NUDGE)
        return wait(child, timeout)

    popen.terminate, popen.wait = terminate_and_note, wait_and_nudge
