"""Room on the stack for a snapshot, when the target is called close to the recursion limit."""

from __future__ import annotations

from sys import _getframe, getrecursionlimit, setrecursionlimit

FRAMES = 250


class Headroom:
    def __init__(self) -> None:
        self._limit: int | None = None

    def __enter__(self) -> None:
        limit = getrecursionlimit()
        try:
            _getframe(max(limit - FRAMES, 0))
        except ValueError:  # the stack is not that deep
            return
        self._limit = self._limit or limit
        setrecursionlimit(self._limit + FRAMES)

    def __exit__(self, *exception: object) -> None:
        if self._limit:
            try:
                setrecursionlimit(self._limit)
            except (
                RecursionError
            ):  # Python 3.9 refuses a limit within 50 frames; the next snapshot tries again
                return
            self._limit = None
