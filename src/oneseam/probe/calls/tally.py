"""One test's calls on one thread: their checksums, and which of them to take in full."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from ..values.sketch import Sketcher

OUTSIDE = "(outside any test)"
UNORDERED = "(other threads and processes)"
#: The key of a call that is wanted by its position in the test.
BY_ORDER = -1
CHECKSUMS = ("inputs", "results", "effects")
INPUTS, RESULTS, EFFECTS = range(3)


class Tally:
    def __init__(self, test: str, wanted: Mapping[str, Any], audit: bool) -> None:
        self.test = test
        self.calls = 0
        #: How many calls there were with each key.
        self.keys: dict[int, int] = {}
        #: Sums, so that the order of calls does not matter. `paired` ties each result to its key.
        self.results = self.paired = self.effects = 0
        #: In an audit, the fingerprints in each checksum, whose text the tool searches for secrets.
        self.parts: list[set[int] | None] = [set() if audit else None for _ in CHECKSUMS]
        #: Whether a call came so close to the recursion limit that it could not be read.
        self.overflowed = False
        #: So many of the first calls are wanted whatever their keys.
        self.first: int = wanted.get("first", 0)
        #: By key, the ordinals that are wanted.
        self.wanted: dict[int, set[int]] = {}
        for key, nth in wanted.get("calls", ()):
            self.wanted.setdefault(key, set()).add(nth)
        self.positions = self.wanted.get(BY_ORDER, set())

    def add_outcome(self, key: int, fingerprint: int) -> None:
        self.results += fingerprint
        self.paired += fingerprint * (key | 1)

    def report(self, sketcher: Sketcher) -> dict[str, object]:
        return {
            "test": self.test,
            "calls": self.calls,
            "inputs": sum(key * count for key, count in list(self.keys.items())),
            "overflows": int(self.overflowed),
            "results": self.results,
            "paired": self.paired,
            "effects": self.effects,
            "texts": {
                name: sketcher.texts(list(parts)) for name, parts in zip(CHECKSUMS, self.parts) if parts
            },
        }
