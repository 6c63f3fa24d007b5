"""From the paths in data that was measured anywhere to this project's files."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from oneseam.rank.heat import Stale

#: The standard library, or the inside of some other installed package.
_OTHER_CODE = re.compile(r"(site|dist)-packages/.|/lib(64)?/python[\d.]+t?/|/python\d*/lib/", re.IGNORECASE)
_INSTALLED = re.compile(r"(site|dist)-packages/$")


def match_paths(root: Path, files: Collection[str], recorded: Iterable[str]) -> dict[str, str]:
    """Each recorded path that is one of the files: here, in a checkout elsewhere, or installed."""
    by_ending = _by_ending(files)
    found: dict[str, tuple[str, str]] = {}
    for name in recorded:
        parts = posixpath.normpath(name.replace("\\", "/")).split("/")
        for start in range(len(parts)):
            prefix = "".join(f"{part}/" for part in parts[:start])
            paths = by_ending.get("/".join(parts[start:]), ())
            if len(paths) == 1 and (_INSTALLED.search(prefix) or not _OTHER_CODE.search(prefix)):
                found[name] = prefix, paths[0]
                break
    # Below a checkout's root, a like name is another file: vendor/utils.py is not utils.py.
    roots = {prefix for prefix, _ in found.values()} | {f"{root.as_posix()}/"}
    below = {
        prefix
        for prefix in roots
        if not _INSTALLED.search(prefix) and any(_is_below(prefix, other) for other in roots)
    }
    return {name: path for name, (prefix, path) in found.items() if prefix not in below}


def _is_below(prefix: str, other: str) -> bool:
    return prefix != other and prefix.startswith(other) and (bool(other) or not re.match(r"/|\w:", prefix))


def _by_ending(files: Collection[str]) -> dict[str, list[str]]:
    """Each file under its path from the root, and under the path that it has once installed."""
    known = set(files)
    installed = defaultdict(list)
    for path in files:
        folder = posixpath.dirname(path)
        while folder and f"{folder}/__init__.py" in known:
            folder = posixpath.dirname(folder)
        if folder and (folder != posixpath.dirname(path) or posixpath.basename(folder) == "src"):
            installed[path.removeprefix(f"{folder}/")].append(path)
    return installed | {path: [path] for path in files}


def changed_since(root: Path, data_file: Path, paths: Iterable[str]) -> list[Stale]:
    """A fresh checkout is newer than any data too, so this alone is a reason to warn and not to drop."""
    measured = data_file.stat().st_mtime_ns
    cause = f"it was modified after {data_file.name} was written"
    return [
        Stale(path, cause, used=True) for path in sorted(paths) if os.stat(root / path).st_mtime_ns > measured
    ]
