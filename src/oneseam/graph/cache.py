"""The scan's disposable files. One that is damaged, or from other code, reads as missing."""

import contextlib
import functools
import hashlib
from pathlib import Path
from typing import TypeVar

import msgspec

from oneseam.project.atomic import write_atomically
from oneseam.project.errors import BadInput
from oneseam.project.root import STATE_FOLDER, Project

Stored = TypeVar("Stored")
_DIGEST_BYTES = 16


def digest(data: bytes | memoryview, key: bytes = b"") -> bytes:
    hasher = hashlib.sha256(key)
    hasher.update(data)
    return hasher.digest()[:_DIGEST_BYTES]


@functools.cache
def _code_version() -> bytes:
    """The graph's own source, so that no release has to remember to raise a number."""
    return digest(b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py"))))


def load(project: Project, name: str, kind: type[Stored], inputs: bytes = b"") -> Stored | None:
    """What was saved under this name from these inputs."""
    with contextlib.suppress(OSError, msgspec.DecodeError):
        data = memoryview((project.root / STATE_FOLDER / name).read_bytes())
        if data[:_DIGEST_BYTES] == digest(payload := data[_DIGEST_BYTES:], _code_version() + inputs):
            return msgspec.msgpack.decode(payload, type=kind)
    return None


def save(project: Project, name: str, value: object, inputs: bytes = b"") -> None:
    payload = msgspec.msgpack.encode(value)
    with contextlib.suppress(OSError, BadInput):  # a cache that cannot be written only costs time
        sealed = digest(payload, _code_version() + inputs) + payload
        write_atomically(project.state() / name, sealed, durable=False)
