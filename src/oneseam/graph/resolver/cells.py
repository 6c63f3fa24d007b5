"""Cells, and the queue that carries each value to every cell that it can reach."""

from collections import deque
from collections.abc import Callable
from typing import Any

import msgspec

_LARGEST_TABLE = 1000


class Value:
    """Something of the project's that an expression can be."""

    __slots__ = ("stored",)
    #: A cell that already has this many values takes no more of this kind. It bounds the time that
    #: goes into code which handles everything, and where the values would say little.
    crowd = 16
    #: Whether dispatch tables and registries hold this kind, by the hundred.
    tabled = False

    def __init__(self) -> None:
        #: What this is once it has been assigned or passed on.
        self.stored: Value | None = self


class Cell(msgspec.Struct, eq=False):
    values: tuple[Value, ...] = ()
    aliases: list["Cell"] = []
    assigned_to: list["Cell"] = []
    watchers: list[Callable[[Any], None]] = []


def _is_table(values: tuple[Value, ...]) -> bool:
    first = values[: Value.crowd]
    return len(values) < _LARGEST_TABLE and 2 * sum([value.tabled for value in first]) > len(first)


class Flow:
    def __init__(self) -> None:
        self._pending: deque[tuple[Cell, Value]] = deque()

    def add(self, cell: Cell, value: Value) -> None:
        self._pending.append((cell, value))

    def alias(self, source: Cell, destination: Cell) -> None:
        source.aliases.append(destination)
        for value in source.values:
            self._pending.append((destination, value))

    def assign(self, source: Cell, destination: Cell) -> None:
        source.assigned_to.append(destination)
        for value in source.values:
            if value.stored:
                self._pending.append((destination, value.stored))

    def watch(self, cell: Cell, watcher: Callable[[Any], None]) -> None:
        """Call the watcher once with each value that the cell has, or will have."""
        cell.watchers.append(watcher)
        for value in cell.values:
            watcher(value)

    def settle(self) -> None:
        pending = self._pending
        take, put = pending.popleft, pending.append
        while pending:
            cell, value = take()
            values = cell.values
            if value in values:
                continue
            if len(values) >= value.crowd and not (value.tabled and _is_table(values)):
                continue
            cell.values = (*values, value)
            for destination in cell.aliases:
                put((destination, value))
            if stored := value.stored:
                for destination in cell.assigned_to:
                    put((destination, stored))
            if cell.watchers:
                for watcher in cell.watchers.copy():
                    watcher(value)
