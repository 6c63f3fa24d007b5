"""The project's Python files: those that git sees, less environments and build output."""

import functools
import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from oneseam.project.errors import BadInput
from oneseam.project.git import split_paths, try_git
from oneseam.project.root import Project

_NEVER_SOURCE = frozenset(["__pycache__", "__pypackages__", "node_modules", "site-packages"])
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_TEST = re.compile(r"(^|/)(tests?/|(conftest|tests?|test_[^/]*|[^/]*_tests?)\.py$)")
_GENERATED = re.compile(
    rb"^(\xef\xbb\xbf)?[ \t#\"']+.*(@generated|do not edit|(auto-?|automatically )generated\b.* (by|from)"
    rb"|file (is|was) (auto-?|automatically )?generated)|^#\s*(code )?(auto-?)?generated (by|from)",
    re.IGNORECASE | re.MULTILINE,
)
_HEADER_END = re.compile(rb"^(def|class|async) ", re.MULTILINE)

Matcher = Callable[[str], bool | None]


def source_files(project: Project) -> list[str]:
    """Paths relative to the root, with forward slashes, sorted."""
    return python_sources(project, project_files(project))


def python_sources(project: Project, paths: Iterable[str]) -> list[str]:
    sources = [path for path in paths if path.endswith(".py") and os.path.isfile(f"{project.root}/{path}")]
    if project.settings.include:
        sources = list(filter(_matcher(project.settings.include, "the include setting"), sources))
    if project.settings.exclude:
        is_excluded = _matcher(project.settings.exclude, "the exclude setting")
        sources = [path for path in sources if not is_excluded(path)]
    return sources


def project_files(project: Project) -> list[str]:
    """Files of every kind, sorted."""

    @functools.cache
    def is_ours(folder: str) -> bool:
        return not folder or (is_ours(posixpath.dirname(folder)) and not _is_foreign(project.root, folder))

    listed = try_git(project.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    # Git lists nothing outside a repository, and nothing in a folder that a repository above ignores.
    paths = split_paths(listed.stdout) or _walk(project.root, "", [])
    return sorted({path for path in paths if is_ours(path.rpartition("/")[0])})


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_generated(path: str, source: bytes) -> bool:
    header = _HEADER_END.split(source[:1000], maxsplit=1)[0]
    return path.endswith(("_pb2.py", "_pb2_grpc.py")) or bool(_GENERATED.search(header))


def _is_foreign(root: Path, folder: str) -> bool:
    """Hidden folders, virtual environments and what a build leaves beside its project."""
    parent, name = posixpath.split(folder)

    def has(place: str, *names: str) -> bool:
        return any(os.path.exists(os.path.join(root, place, name)) for name in names)

    if name.startswith(".") or name.endswith((".egg", ".egg-info")) or name in _NEVER_SOURCE:
        return True
    if name in ("build", "dist") and not has(folder, "__init__.py"):
        return not parent or has(parent, "pyproject.toml", "setup.py", "setup.cfg")
    return has(folder, *_ENVIRONMENT_MARKERS)


def _walk(root: Path, prefix: str, ignores: list[tuple[str, Matcher]]) -> Iterator[str]:
    """What git would list: the nearest .gitignore that speaks of a path decides."""
    try:
        entries = list(os.scandir(root / prefix))
    except OSError:
        return
    if any(entry.name == ".gitignore" and entry.is_file() for entry in entries):
        lines = (root / prefix / ".gitignore").read_text("utf-8-sig", "replace").splitlines()
        ignores = [(prefix, _matcher(lines, f"{prefix}.gitignore")), *ignores]
    for entry in entries:
        path = prefix + entry.name + ("/" if entry.is_dir(follow_symlinks=False) else "")
        rulings = (matches(path.removeprefix(base)) for base, matches in ignores)
        if next((ignored for ignored in rulings if ignored is not None), False):
            continue
        if not path.endswith("/"):
            yield path
        elif not _is_foreign(root, path[:-1]):
            yield from _walk(root, path, ignores)


def _matcher(patterns: Iterable[str], origin: str) -> Matcher:
    """Whether git's kind of patterns match a path, or None if none speaks of it."""
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error) as error:
        raise BadInput(f"{origin} has a bad pattern: {error}", hint="write it as git expects") from None
    return lambda path: spec.check_file(path).include
