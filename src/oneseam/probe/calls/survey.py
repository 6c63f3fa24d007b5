"""The first run of a recording: which calls take which path through the target."""

from __future__ import annotations

from ..values.readers import class_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .call import Call

    #: A call's test, position, key and ordinal.
    Place = tuple[str, int, int, int]

#: The tool picks its sample from about this many calls of each process.
CANDIDATES = 1000


class Survey:
    def __init__(self) -> None:
        self._paths: dict[tuple[frozenset[object], Any], list[Place]] = {}

    def add(self, call: Call, outcome: object) -> None:
        path = frozenset(call.ran), outcome
        self._paths.setdefault(path, []).append((call.tally.test, call.position, call.key, call.nth))

    def clear(self) -> None:
        self._paths.clear()

    def report(self) -> list[tuple[list[object], list[Place]]]:
        """Each path's marks and the type of its outcome, with calls from all over the run that took it."""
        paths = list(self._paths.items())
        share = max(CANDIDATES // max(len(paths), 1), 8)
        return [([*marks, class_name(outcome)], _some(calls, share)) for (marks, outcome), calls in paths]


def _some(calls: list[Place], share: int) -> list[Place]:
    distinct = list({call[2]: call for call in calls}.values())
    by_test = list({call[0]: call for call in calls}.values())
    pools = [distinct, by_test, calls] if len(distinct) < share else [distinct, by_test]
    return list({call: None for pool in pools for call in pool[:: max(len(pool) // share, 1)]})
