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

_ENDINGS = (".py", "pyproject.toml", "setup.cfg")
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
    """Python files, and those that say how they are packaged, sorted."""

    @functools.cache
    def is_ours(folder: str) -> bool:
        return not folder or (is_ours(posixpath.dirname(folder)) and not _is_foreign(project.root, folder))

    listed = try_git(project.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    # Git lists nothing outside a repository, and nothing in a folder that a repository above ignores.
    paths = split_paths(listed.stdout) or _walk(project.root, "", [])
    return sorted({path for path in paths if path.endswith(_ENDINGS) and is_ours(path.rpartition("/")[0])})


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_generated(path: str, source: bytes) -> bool:
    header = _HEADER_END.split(source[:1000], maxsplit=1)[0]
    return path.endswith(("_pb2.py", "_pb2_grpc.py")) or bool(_GENERATED.search(header))


def _is_never_source(name: str) -> bool:
    return name.startswith(".") or name.endswith((".egg", ".egg-info")) or name in _NEVER_SOURCE


def _is_foreign(root: Path, folder: str) -> bool:
    """Hidden folders, virtual environments and what a build leaves beside its project."""
    parent, name = posixpath.split(folder)

    def has(place: str, *names: str) -> bool:
        return any(os.path.exists(f"{root}/{place}/{name}") for name in names)

    if name in ("build", "dist") and not has(folder, "__init__.py"):
        return not parent or has(parent, "pyproject.toml", "setup.py", "setup.cfg")
    return _is_never_source(name) or has(folder, *_ENVIRONMENT_MARKERS)


def _walk(root: Path, prefix: str, ignores: list[tuple[str, Matcher]]) -> Iterator[str]:
    """What git would list: the nearest .gitignore that speaks of a path decides."""
    try:
        entries = {entry.name: entry for entry in os.scandir(f"{root}/{prefix}")}
    except OSError:
        return
    if ".gitignore" in entries and entries[".gitignore"].is_file():
        lines = (root / prefix / ".gitignore").read_text("utf-8-sig", "replace").splitlines()
        ignores = [(prefix, _matcher(lines, f"{prefix}.gitignore")), *ignores]
    for name, entry in entries.items():
        if entry.is_dir(follow_symlinks=False):
            if not _is_never_source(name) and not _is_ignored(f"{prefix}{name}/", ignores):
                yield from _walk(root, f"{prefix}{name}/", ignores)
        elif name.endswith(_ENDINGS) and not _is_ignored(prefix + name, ignores):
            yield prefix + name


def _is_ignored(path: str, ignores: list[tuple[str, Matcher]]) -> bool:
    for base, matches in ignores:
        if (ruling := matches(path.removeprefix(base))) is not None:
            return ruling
    return False


def _matcher(patterns: Iterable[str], origin: str) -> Matcher:
    """Whether git's kind of patterns match a path, or None if none speaks of it."""
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error) as error:
        raise BadInput(f"{origin} has a bad pattern: {error}", hint="write it as git expects") from None
    return lambda path: spec.check_file(path).include
