"""Comparing less than everything: at volatile paths, and where the user chose to."""

import re
from collections.abc import Callable, Mapping, Sequence

from oneseam.probe.paths import parse_path, rewrite, untag
from oneseam.tape.model import Choices, Tree
from oneseam.tape.trees import spell, type_of

Path = tuple[str | int | None, ...]
#: The parts of a call, in the order in which drifts are reported.
SECTIONS = (
    *("args", "raised", "result", "yields", "sent", "after", "paused", "globals"),
    *(
        "environment",
        "process",
        "stdout",
        "stderr",
        "written",
        "warnings",
        "logs",
        "files",
        "reached",
        "aliases",
        "detached",
    ),
)
NOTHING = "nothing"
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def shape(tree: Tree, *, lengths: bool = True) -> Tree:
    """Keys, types and None-ness. Without `lengths`, a list is the set of its items' shapes."""
    tag, content = untag(tree)
    if tree is None or tag in ("$any", "$same", "$redacted"):
        return tree
    if isinstance(content, list):
        content = [shape(item, lengths=lengths) for item in content]
        content = content if lengths else _sorted(list({spell(item): item for item in content}.values()))
    elif isinstance(content, dict):
        content = {key: shape(content[key], lengths=lengths) for key in sorted(content)}
    else:
        return {"$any": type_of(tree)}
    return {tag: content} if tag else content


def _sorted(tree: Tree) -> Tree:
    tag, content = untag(tree)
    if tag:
        return {tag: _sorted(content)}
    if isinstance(tree, dict):
        return dict(sorted(tree.items()))
    return sorted(tree, key=spell) if isinstance(tree, list) else tree


#: What may still be compared at a volatile path, from the most to the least.
LEVELS: dict[str, Callable[[Tree], Tree]] = {
    "all but order": _sorted,
    "all but numbers": lambda tree: _NUMBER.sub("#", tree) if isinstance(tree, str) else tree,
    "shape": shape,
    "shapes of items": lambda tree: shape(tree, lengths=False),
    "type": lambda tree: {"$any": type_of(tree)},
    NOTHING: lambda tree: {"$any": "value"},
}


def loosen(seen: dict[str, Tree], volatile: Mapping[str, str]) -> dict[str, Tree]:
    for text, level in volatile.items():
        path = parse_path(text)
        if level == NOTHING and len(path) == 1 + (path[0] == "after"):
            seen = _without(seen, path)
        else:
            seen = rewrite(seen, path, LEVELS[level])
    return seen


def _without(seen: dict[str, Tree], path: Path) -> dict[str, Tree]:
    """A section, or a parameter's later state, is only there when it has something to say."""
    if path[1:]:
        return {**seen, "after": _without(seen.get("after", {}), path[1:])}
    return {name: tree for name, tree in seen.items() if name != path[0]}


def meanings(text: str) -> list[Path]:
    """Where a user's path leads: it starts at a section, or else in the result, a yield or a parameter."""
    steps = parse_path(text)
    if steps[0] in SECTIONS:
        return [steps]
    within: Sequence[Path] = [("result",), ("yields", None)]
    if steps[0] is not None:
        within = [*within, ("args",), ("after",), ("paused", None)]
    return [(*start, *steps) for start in within]


def apply_choices(seen: dict[str, Tree], choices: Choices) -> dict[str, Tree]:
    for text in choices.volatile:
        for path in meanings(text):
            seen = rewrite(seen, path, shape)
    if not choices.shape_only:
        return seen
    stable = [path for text in choices.stable for path in meanings(text)]
    ledger: dict[str, Tree] = _shape_except(seen, [("args",), ("reached",), *stable])
    return ledger


def _shape_except(tree: Tree, stable: Sequence[Path]) -> Tree:
    tag, content = untag(tree)
    if () in stable:
        return tree
    if not stable or not isinstance(content, dict | list):
        return shape(tree)
    if tag:
        return {tag: _shape_except(content, stable)}

    def inside(step: str | int) -> list[Path]:
        return [path[1:] for path in stable if path[0] is None or str(path[0]) == str(step)]

    if isinstance(tree, dict):
        return {key: _shape_except(tree[key], inside(key)) for key in sorted(tree)}
    keys = [path for path in stable if isinstance(path[0], str)]
    return [_shape_except(item, inside(index) + keys) for index, item in enumerate(tree)]
