"""Masks what the probe leaves on disk, since no secret may reach a file.

The key never touches the disk: it is the run's own, passed in the environment, or the cached source itself.
"""

from __future__ import annotations

from hashlib import shake_128
from marshal import dumps, loads
from os import urandom

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: Plans and reports cross between Python versions; all of them read this one.
MARSHAL_VERSION = 4
NONCE_BYTES = 16


def seal(value: Any, key: str) -> bytes:
    nonce = urandom(NONCE_BYTES)
    return nonce + mask(dumps(value, MARSHAL_VERSION), key.encode() + nonce)


def unseal(data: bytes, key: str) -> Any:
    return loads(mask(data[NONCE_BYTES:], key.encode() + data[:NONCE_BYTES]))


def mask(data: bytes, key: bytes) -> bytes:
    """Masking again with the same key gives the data back. A key must not be used for two files."""
    stream = int.from_bytes(shake_128(key).digest(len(data)), "little")
    return (int.from_bytes(data, "little") ^ stream).to_bytes(len(data), "little")
