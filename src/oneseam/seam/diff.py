"""A patch that `git apply` takes, whatever the file's encoding and line ends."""

import difflib
import re

_NO_NEWLINE = b"\n\\ No newline at end of file\n"


def _lines(data: bytes) -> list[bytes]:
    """Split as git does, at line feeds alone."""
    return re.findall(rb"[^\n]*\n|[^\n]+", data)


def _label(side: str, path: str) -> bytes:
    name = f"{side}/{path}".encode(errors="surrogateescape")
    if re.search(rb'["\\\x00-\x1f]', name):
        return b'"' + re.sub(rb'["\\\x00-\x1f]', lambda found: b"\\%03o" % found[0][0], name) + b'"'
    return name + b"\t" * (b" " in name)


def unified_diff(path: str, before: bytes | None, after: bytes) -> bytes:
    """`before` is None for a new file."""
    old, new = b"/dev/null" if before is None else _label("a", path), _label("b", path)
    lines = difflib.diff_bytes(difflib.unified_diff, _lines(before or b""), _lines(after), old, new)
    return b"".join(line if line.endswith(b"\n") else line + _NO_NEWLINE for line in lines)
