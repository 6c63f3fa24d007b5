"""Finding what differs between runs of unchanged code, leaf by leaf."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from oneseam.probe.paths import spell_path, untag, values_at
from oneseam.tape.loosen import LEVELS, NOTHING, Path
from oneseam.tape.trees import Seen, Steps, Tree, differences, spell

#: When more items of a list than this are volatile in the same way, all of its items are.
MANY_ITEMS = 4
_LOOSENESS = list(LEVELS).index


def volatile_paths(calls: Sequence[Sequence[Seen]]) -> list[dict[str, str]]:
    """For each call, given as each run saw it: the paths that vary, and what can be compared there."""
    found = [_generalised(_varying(runs)) for runs in calls]
    # A coin can fall the same way twice. What varies in many calls is taken to vary in all that have it.
    levels: dict[Path, list[str]] = defaultdict(list)
    for paths in found:
        for path, level in paths.items():
            levels[path].append(level)
    for path, seen_levels in levels.items():
        if len(seen_levels) > 1 and NOTHING not in seen_levels:
            having = [paths for paths, runs in zip(found, calls, strict=True) if values_at(runs[0], path)]
            for paths in having if len(seen_levels) * 4 >= len(having) else ():
                paths[path] = max(seen_levels, key=_LOOSENESS)
    return [dict(sorted((spell_path(path), level) for path, level in paths.items())) for paths in found]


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
