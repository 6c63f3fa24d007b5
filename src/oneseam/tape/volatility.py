"""Finding what differs between runs of unchanged code, leaf by leaf."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from oneseam.probe.paths import spell_path, untag, values_at
from oneseam.tape.loosen import LEVELS, NOTHING, Path
from oneseam.tape.trees import Seen, Steps, Tree, differences, spell

#: When more items of a list than this are volatile in the same way, all of its items are.
MANY_ITEMS = 4
_TWINS: dict[object, str] = {"args": "after", "after": "args"}
_LOOSENESS = list(LEVELS).index


def volatile_paths(calls: Sequence[Sequence[Seen]], *, racy: bool) -> list[dict[str, str]]:
    """For each call, given as each run saw it: the paths that vary, and what can be compared there."""
    found = [_generalised(_varying(runs)) for runs in calls]
    levels: dict[Path, list[str]] = defaultdict(list)
    for paths in found:
        for path, level in paths.items():
            levels[path].append(level)
            # What another thread changes in an argument, it can change before the call or after it.
            if racy and path[0] in _TWINS and path[1:] and level != NOTHING:
                levels[(_TWINS[path[0]], *path[1:])].append(level)
    for path, seen_levels in levels.items():
        # A section that only sometimes has something to say can turn up in any call.
        anywhere = NOTHING in seen_levels and path not in (("result",), ("raised",))
        having = [
            paths for paths, runs in zip(found, calls, strict=True) if anywhere or values_at(runs[0], path)
        ]
        if is_widespread(len(seen_levels), len(having), racy=racy):
            for paths in having:
                paths[path] = max(seen_levels, key=_LOOSENESS)
    return [dict(sorted((spell_path(path), level) for path, level in paths.items())) for paths in found]


def is_widespread(varying: int, among: int, *, racy: bool) -> bool:
    """A coin can fall the same way twice, so what varies in many places is taken to vary in all of them."""
    return varying > 0 if racy else varying > 1 and varying * 4 >= among


def has_steady_outcome(seen: Seen) -> bool:
    """Whether a loosened call still pins down something that it did."""
    outcome = [tree for name, tree in seen.items() if name not in ("args", "process", "reached")]
    return any(_is_steady(tree) for tree in outcome if tree is not None)


def _is_steady(tree: Tree) -> bool:
    tag, content = untag(tree)
    if tag == "$any":
        return False
    if isinstance(content, dict | list) and content:
        return any(map(_is_steady, content.values() if isinstance(content, dict) else content))
    return not (isinstance(content, str) and "#" in content and not re.search(r"[^\W\d]{2}", content))


def _varying(runs: Sequence[Seen]) -> dict[Path, str]:
    found: dict[Path, str] = dict.fromkeys(_sometimes_absent(runs), NOTHING)
    first, *others = runs
    paths = {
        difference.path
        for path, tree in _parts(first)
        if path not in found and path[:1] not in found
        for other in others
        for difference in differences(tree, dict(_parts(other))[path], path, itemwise=False)
    }
    for path in paths:
        if not any(path[:length] in paths for length in range(len(path))):
            values = [value for run in runs for value in values_at(run, path)]
            found[path] = next(
                name for name, keep in LEVELS.items() if len({spell(keep(v)) for v in values}) == 1
            )
    return found


def _parts(seen: Seen) -> Iterator[tuple[Steps, Tree]]:
    for name, tree in seen.items():
        if name == "after":
            yield from (((name, parameter), value) for parameter, value in tree.items())
        else:
            yield (name,), tree


def _sometimes_absent(runs: Sequence[Seen]) -> list[Steps]:
    present = Counter(path for run in runs for path, _ in _parts(run))
    return [path for path, count in present.items() if count < len(runs)]


def _generalised(found: dict[Path, str]) -> dict[Path, str]:
    """Turn many paths that differ in one index into a single path with a wildcard there."""
    for depth in range(max(map(len, found), default=0)):
        families: dict[Path, list[Path]] = defaultdict(list)
        for path in found:
            if len(path) > depth and isinstance(path[depth], int):
                families[(*path[:depth], None, *path[depth + 1 :])].append(path)
        for pattern, members in families.items():
            if len(members) > MANY_ITEMS:
                found[pattern] = max([found.pop(path) for path in members], key=_LOOSENESS)
    return found
