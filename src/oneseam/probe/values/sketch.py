"""Shallow fingerprints, cheap enough for every call of a hot function."""

from __future__ import annotations

from marshal import dumps
from zlib import crc32

from .secrecy import emails

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from .kinds import Kinds
    from .places import Places

    Auditor = Callable[[Any], None]

NUMBERS = frozenset({int, float, bool, type(None)})
_TEXTS = frozenset({str, bytes})
SCALARS = NUMBERS | _TEXTS
SIZED = frozenset({list, tuple, dict, set, frozenset})
#: An attribute with more text than this, such as a parser's whole input, is left out.
LONG_TEXT = 1000
#: The last version that writes equal strings alike, whether or not they are the same object.
BY_VALUE = 2
MEMORY_BYTES = 4_000_000


class Sketcher:
    def __init__(self, kinds: Kinds, places: Places, auditor: Auditor | None = None) -> None:
        """An `auditor` is shown each object that goes into a fingerprint, to look for named secrets."""
        self._auditor = auditor
        self._kinds = kinds
        self._places = places
        self._signs = [
            sign.encode("utf-8", "surrogatepass").decode("latin-1") for sign in ("@", *places.signs)
        ]
        #: A hot function sees the same values again and again.
        self._known: dict[bytes, int] = {}
        self._texts: dict[int, set[str | bytes]] = {}
        self._cleaned: dict[str, str] = {}
        self._room = MEMORY_BYTES

    def flatten(self, values: Iterable[Any], reach: int, auditor: Auditor | None = None) -> list[Any]:
        """Scalars from the values and their parts, level by level, until there are about `reach`."""
        kinds = self._kinds
        flat: list[Any] = []
        while True:
            inner: list[Any] = []
            for value in values:
                cls = type(value)
                if cls in SCALARS:
                    flat.append(value)
                    continue
                kind = kinds.get(cls) or kinds[cls]
                flat.append(kind.name)
                if auditor:
                    auditor(value)
                if len(inner) <= reach + 64:
                    inner += kind.glance(value, reach + 8)
            if not inner or len(flat) + len(inner) > reach:
                break
            values = inner
        for part in inner:
            cls = type(part)
            if cls in NUMBERS or (cls is str and len(part) < LONG_TEXT):
                flat.append(part)
            else:
                flat.append(len(part) if cls in SIZED else ...)
        return flat

    def fingerprint(self, values: Iterable[Any], reach: int, audited: set[int] | None = None) -> int:
        """In an audit, `audited` collects fingerprints, so that `texts` can tell what went into them."""
        flat = self.flatten(values, reach)
        data = dumps(flat, BY_VALUE)
        digest = self._known.get(data)
        if digest is None:
            digest = self._digest(flat, data)
            if self._auditor:
                self.flatten(values, reach, self._auditor)
                self._texts.setdefault(digest, set()).update(part for part in flat if type(part) in _TEXTS)
        if audited is not None:
            audited.add(digest)
        return digest

    def _digest(self, flat: list[Any], data: bytes) -> int:
        text, placed = data.decode("latin-1"), data
        for sign in self._signs:
            if sign in text:
                placed = dumps(
                    [self._clean(part) if type(part) in _TEXTS else part for part in flat], BY_VALUE
                )
                break
        self._room -= len(data) + 100
        if self._room < 0:
            self._room = MEMORY_BYTES
            self._known.clear()
            self._cleaned.clear()
        digest = self._known[data] = crc32(placed)
        return digest

    def texts(self, fingerprints: Iterable[int]) -> list[str]:
        parts = {part for digest in fingerprints for part in self._texts.get(digest, ())}
        return [_as_text(self._clean(part)) for part in parts]

    def _clean(self, part: str | bytes) -> str | bytes:
        """Email addresses are so common in real data that they go here, and the checksum can be kept."""
        clean = self._cleaned.get(part) if isinstance(part, str) else None
        if clean is None:
            clean = self._places.replace(_as_text(part))
            for address in sorted(emails(clean), key=len, reverse=True) if "@" in clean else ():
                clean = clean.replace(address, "@")
            if isinstance(part, bytes):
                return clean.encode("latin-1")
            self._cleaned[part] = clean
        return clean


def _as_text(part: str | bytes) -> str:
    return part if isinstance(part, str) else part.decode("latin-1")
