"""The shapes of encoded values, and comparing only those where the user chose to."""

from __future__ import annotations

from .paths import parse_path, rewrite, untag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .paths import Step

    Path = tuple[Step, ...]

#: The parts of a call, in the order in which drifts are reported.
SECTIONS = (
    *("args", "raised", "result", "yields", "sent", "after", "paused", "globals", "environment", "process"),
    *("stdout", "stderr", "written", "warnings", "logs", "files", "reached", "aliases", "detached"),
)


def type_of(tree: Any) -> str:
    tag, content = untag(tree)
    if tag in ("$any", "$redacted"):
        return str(content)
    return tag[1:] or ("None" if tree is None else type(tree).__name__)


def shape(tree: Any, stable: Sequence[Path] = ()) -> Any:
    """Keys, types and None-ness, and whole values at the `stable` paths."""
    tag, content = untag(tree)
    if tree is None or () in stable or tag in ("$any", "$same", "$redacted"):
        return tree
    if not isinstance(content, (dict, list)):
        return {"$any": type_of(tree)}
    if tag == "$dict" and all(type(pair) is list and len(pair) == 2 for pair in content):
        return {tag: [[key, shape(value, _inside(stable, key))] for key, value in content]}
    if tag:
        return {tag: shape(content, stable)}
    if isinstance(tree, dict):
        return {key: shape(tree[key], _inside(stable, key)) for key in sorted(tree)}
    keys = [path for path in stable if isinstance(path[0], str)]
    return [shape(item, _inside(stable, index) + keys) for index, item in enumerate(tree)]


def _inside(paths: Sequence[Path], step: object) -> list[Path]:
    return [path[1:] for path in paths if path[0] is None or str(path[0]) == str(step)]


def meanings(text: str) -> list[Path]:
    """Where a user's path leads: it starts in the result, a yield or a parameter, or else at a section."""
    steps = parse_path(text)
    starts: list[Path] = [("result",), ("yields", None)]
    if steps[0] in SECTIONS:
        starts += [()]
    elif steps[0] is not None:
        starts += [("args",), ("after",), ("paused", None)]
    return [(*start, *steps) for start in starts]


class Ledger:
    def __init__(self, shape_only: bool, stable: Sequence[str], volatile: Sequence[str]) -> None:
        self._shape_only = shape_only
        self._stable = [("args",), ("reached",), *(path for text in stable for path in meanings(text))]
        self._volatile = [path for text in volatile for path in meanings(text)]

    def apply(self, seen: dict[str, Any]) -> dict[str, Any]:
        for path in self._volatile:
            seen = rewrite(seen, path, shape)
        return shape(seen, self._stable) if self._shape_only else seen
