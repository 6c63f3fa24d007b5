"""Comparing less than everything at a volatile path."""

import re
from collections.abc import Callable, Mapping

from oneseam.probe.paths import parse_path, rewrite, untag
from oneseam.probe.shapes import shape, type_of
from oneseam.tape.trees import Seen, Tree, spell

Path = tuple[str | int | None, ...]
NOTHING = "nothing"
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def _sorted(tree: Tree) -> Tree:
    tag, content = untag(tree)
    if tag:
        return {tag: _sorted(content)}
    if isinstance(tree, dict):
        return dict(sorted(tree.items()))
    return sorted(tree, key=spell) if isinstance(tree, list) else tree


def _without_repeats(tree: Tree) -> Tree:
    if isinstance(tree, list):
        return _sorted(list({spell(item): item for item in map(_without_repeats, tree)}.values()))
    return {key: _without_repeats(item) for key, item in tree.items()} if isinstance(tree, dict) else tree


#: What may still be compared at a volatile path, from the most to the least.
LEVELS: dict[str, Callable[[Tree], Tree]] = {
    "all but order": _sorted,
    "all but numbers": lambda tree: _NUMBER.sub("#", tree) if isinstance(tree, str) else tree,
    "shape": shape,
    "shapes of items": lambda tree: _without_repeats(shape(tree)),
    "type": lambda tree: {"$any": type_of(tree)},
    NOTHING: lambda tree: {"$any": "value"},
}


def loosen(seen: Seen, volatile: Mapping[str, str]) -> Seen:
    for text, level in volatile.items():
        path = parse_path(text)
        if level == NOTHING and len(path) == 1 + (path[0] == "after"):
            seen = _without(seen, path)
        else:
            seen = rewrite(seen, path, LEVELS[level])
    return seen


def _without(seen: Seen, path: Path) -> Seen:
    """A section, or a parameter's later state, is only there when it has something to say."""
    if path[1:]:
        return {**seen, "after": _without(seen.get("after", {}), path[1:])}
    return {name: tree for name, tree in seen.items() if name != path[0]}
