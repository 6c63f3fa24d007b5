"""Compiled project code, kept between runs and keyed by content, never by a file's time.

Source can hold secrets, and none may reach oneseam's files. So an entry is masked with a stream derived
from its own source: only someone who already has the source can read it. A stale or damaged entry then
fails its checksum like any other noise.
"""

from __future__ import annotations

import marshal
import sys
from hashlib import sha256
from os import getpid, replace, sep

from .sealing import mask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

open_file = open
CHECKSUM_BYTES = 32


class CacheEntry:
    def __init__(self, folder: str, slot: str, inputs: bytes) -> None:
        """`slot` names the entry, which a later one replaces; `inputs` is all that the code depends on."""
        interpreter = f"{sys.version}{sys.flags.optimize}"
        self._file = folder + sep + sha256(ascii((interpreter, slot)).encode()).hexdigest()[:32]
        self._key = ascii((interpreter, slot)).encode() + inputs

    def load(self) -> CodeType | None:
        try:
            with open_file(self._file, "rb") as stream:
                data = mask(stream.read(), self._key)
        except OSError:
            return None
        checksum, body = data[:CHECKSUM_BYTES], data[CHECKSUM_BYTES:]
        return marshal.loads(body) if sha256(body).digest() == checksum else None

    def store(self, code: CodeType) -> None:
        body = marshal.dumps(code)
        part = f"{self._file}.{getpid()}"
        try:
            with open_file(part, "wb") as stream:
                stream.write(mask(sha256(body).digest() + body, self._key))
            replace(part, self._file)
        except OSError:  # a cache that cannot be written only costs time
            pass
