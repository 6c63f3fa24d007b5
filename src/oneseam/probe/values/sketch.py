"""Shallow fingerprints, cheap enough for every call of a hot function."""

from __future__ import annotations

from marshal import dumps
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from .kinds import Kinds
    from .places import Places

NUMBERS = frozenset({int, float, bool, type(None)})
SCALARS = NUMBERS | {str, bytes}
SIZED = frozenset({list, tuple, dict, set, frozenset})
#: An attribute with more text than this, such as a parser's whole input, is left out.
LONG_TEXT = 1000
#: The last version that writes equal strings alike, whether or not they are the same object.
BY_VALUE = 2


class Sketcher:
    def __init__(self, kinds: Kinds, places: Places, auditor: Callable[[Any], None] | None = None) -> None:
        """An `auditor` is shown each object that goes into a fingerprint, to look for named secrets."""
        self._auditor = auditor
        self._kinds = kinds
        self._places = places
        self._signs = [sign.encode("utf-8", "surrogatepass") for sign in places.signs]

    def flatten(self, values: Iterable[Any], reach: int) -> list[Any]:
        """Scalars from the values and their parts, level by level, until there are about `reach`."""
        kinds, flat = self._kinds, []
        while True:
            inner: list[Any] = []
            for value in values:
                cls = type(value)
                if cls in SCALARS:
                    flat.append(value)
                else:
                    kind = kinds[cls]
                    flat.append(kind.name)
                    if self._auditor:
                        self._auditor(value)
                    if len(inner) <= reach + 64:
                        inner += kind.glance(value, reach + 8)
            if not inner:
                return flat
            if len(flat) + len(inner) > reach:
                break
            values = inner
        flat += [
            part
            if (cls := type(part)) in NUMBERS or (cls is str and len(part) < LONG_TEXT)
            else (len(part) if cls in SIZED else ...)
            for part in inner
        ]
        return flat

    def fingerprint(self, values: Iterable[Any], reach: int, parts: set[object] | None = None) -> int:
        flat = self.flatten(values, reach)
        if parts is not None:
            parts.update(flat)
        data = dumps(flat, BY_VALUE)
        for sign in self._signs:
            if sign in data:
                return crc32(dumps([self._placed(part) for part in flat], BY_VALUE))
        return crc32(data)

    def _placed(self, part: object) -> object:
        return self._places.replace(_as_text(part)) if isinstance(part, (str, bytes)) else part


def texts_in(parts: Iterable[object]) -> list[str]:
    return [_as_text(part) for part in parts if isinstance(part, (str, bytes))]


def _as_text(part: str | bytes) -> str:
    return part if isinstance(part, str) else part.decode("latin-1")
