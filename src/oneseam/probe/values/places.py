"""Placeholders for what differs from one machine or run to the next: folders, temporary names, addresses."""

from __future__ import annotations

import os
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: Starts each name that `tempfile` makes up, so that the name can be recognised in any string or process.
TEMPORARY_MARK = "q_z"
_PASSING = [
    (r"pytest-of-[^/\\]*[/\\]pytest-\d+(?:[/\\]popen-gw\d+)?([/\\]\w*?(?=\d+\b))?\d*", r"pytest\1"),
    (TEMPORARY_MARK + r"[a-z0-9_]{5}", "<random>"),
    (r"(?<=<tmp>/tmp\.)\w{8,10}", "<random>"),
    (r" at 0x[0-9a-fA-F]{6,}", " at <address>"),
]


class Places:
    def __init__(self, root: str) -> None:
        temporary = [os.environ.get(name, "").rstrip("/\\") for name in ("TMPDIR", "TEMP", "TMP")]
        home = os.path.expanduser("~")
        named = [
            *((folder, "<tmp>") for folder in (*temporary, "/tmp")),
            # A home such as /root is too much like ordinary text.
            (home if home.count(os.sep) > 1 else "", "<home>"),
            *((prefix, "<environment>") for prefix in (sys.base_prefix, sys.prefix) if prefix != "/usr"),
            (root, "<root>"),
        ]
        self._names = {
            spelling: name
            for folder, name in named
            if len(folder) > 1
            for spelling in (folder, os.path.realpath(folder))
        }
        self._names[sys.executable or root] = "<python>" if sys.executable else "<root>"
        outermost = [a for a in self._names if not any(a != b and b in a for b in self._names)]
        #: Text with none of these in it has nothing to replace.
        self.signs = [*outermost, TEMPORARY_MARK, " at 0x"]
        folders = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
        self._folders = rf"(?<![\w.-])(?:{folders})(?![\w-]|\.\w)"

    def replace(self, text: str) -> str:
        for sign in self.signs:
            if sign in text:
                text = re.sub(self._folders, lambda found: self._names[found[0]], text)
                for pattern, placeholder in _PASSING:
                    text = re.sub(pattern, placeholder, text)
                break
        return text

    def file(self, path: str) -> str:
        return self.replace(path).replace(os.sep, "/").removeprefix("<root>/")


def mark_temporary_names(tempfile: Any) -> None:
    names = tempfile._RandomNameSequence
    draw = names.__next__
    names.__next__ = lambda self: TEMPORARY_MARK + draw(self)[len(TEMPORARY_MARK) :]
