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
    crowd = 12
    #: Whether dispatch tables and registries hold this kind, by the hundred.
    tabled = False

    def __init__(self) -> None:
        #: What this is once it has been assigned or passed on.
        self.stored: Value | None = self


class Cell(msgspec.Struct, eq=False):
    """Most cells have few connections or none, so each list is made when it is first needed."""

    values: tuple[Value, ...] = ()
    aliases: "list[Cell] | None" = None
    assigned_to: "list[Cell] | None" = None
    watchers: list[Callable[[Any], None]] | None = None
    #: Decided when it gets crowded: whether it mostly holds functions and classes, and so takes more of them.
    is_table: bool | None = None


class Flow:
    def __init__(self) -> None:
        self._pending: deque[tuple[Cell, Value]] = deque()

    def add(self, cell: Cell, value: Value) -> None:
        self._pending.append((cell, value))

    def alias(self, source: Cell, destination: Cell) -> None:
        if source.aliases:
            source.aliases.append(destination)
        else:
            source.aliases = [destination]
        for value in source.values:
            self._pending.append((destination, value))

    def assign(self, source: Cell, destination: Cell) -> None:
        if source.assigned_to:
            source.assigned_to.append(destination)
        else:
            source.assigned_to = [destination]
        for value in source.values:
            if value.stored:
                self._pending.append((destination, value.stored))

    def watch(self, cell: Cell, watcher: Callable[[Any], None]) -> None:
        """Call the watcher once with each value that the cell has, or will have."""
        if cell.watchers:
            cell.watchers.append(watcher)
        else:
            cell.watchers = [watcher]
        for value in cell.values:
            watcher(value)

    def settle(self) -> None:
        pending = self._pending
        take, put = pending.popleft, pending.append
        while pending:
            cell, value = take()
            values = cell.values
            if len(values) >= value.crowd:
                if not value.tabled or len(values) >= _LARGEST_TABLE:
                    continue
                if cell.is_table is None:
                    cell.is_table = 2 * sum([earlier.tabled for earlier in values]) > len(values)
                if not cell.is_table:
                    continue
            if value in values:
                continue
            cell.values = values + (value,)  # noqa: RUF005 - unpacking takes twice as long
            if cell.aliases:
                for destination in cell.aliases:
                    put((destination, value))
            if cell.assigned_to and (stored := value.stored):
                for destination in cell.assigned_to:
                    put((destination, stored))
            if cell.watchers:
                for watcher in cell.watchers.copy():
                    watcher(value)
