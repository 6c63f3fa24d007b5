"""Encoded values: their one spelling, their types, and where two of them differ."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from oneseam.probe.paths import untag

#: A value as the probe encodes it: JSON, in which an object whose only key starts with "$" is a typed value.
Tree = Any
#: A call's sections, by name.
Seen = dict[str, Tree]
Steps = tuple[str | int, ...]
#: Stands for a key or an item that one side lacks.
ABSENT: Tree = {"$absent": None}
LARGE = "$large"
PREVIEW_LENGTH = 60
#: Below this, a share of a value's room would hold nothing but a digest.
_SMALLEST_SHARE = 150

_encode = msgspec.json.Encoder().encode
# A digest outlives any version of msgspec, so it is made of the standard library's spelling.
_lasting = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class Difference:
    path: Steps
    old: Tree
    new: Tree


def spell(tree: Tree) -> str:
    """Python's `==` would take 1 for 1.0 and True, and would ignore the order of keys. This text does not."""
    return _encode(tree).decode()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def shrink(tree: Tree, room: int) -> Tree:
    """The value, with a digest and a preview in place of what does not fit in about `room` characters."""
    if len(_encode(tree)) <= room:
        return tree
    tag, content = untag(tree)
    if isinstance(content, dict | list) and content and (share := room // len(content)) >= _SMALLEST_SHARE:
        if isinstance(content, list):
            content = [shrink(item, share) for item in content]
        else:
            content = {key: shrink(item, share) for key, item in content.items()}
        return {tag: content} if tag else content
    text = _lasting(tree)
    return {LARGE: f"{_digest(text)} {text[: min(room // 2, PREVIEW_LENGTH)]}"}


def differences(old: Tree, new: Tree, path: Steps = (), *, itemwise: bool = True) -> Iterator[Difference]:
    """The innermost places that differ. `old` may have been shrunk.

    Without `itemwise`, a container whose keys or length changed is one difference.
    """
    if old is new or _encode(old) == _encode(new):
        return
    (old_tag, before), (new_tag, after) = untag(old), untag(new)
    if old_tag == LARGE and str(before).partition(" ")[0] == _digest(_lasting(new)):
        return
    if old_tag != new_tag or type(before) is not type(after) or not isinstance(before, dict | list):
        yield Difference(path, old, new)
        return
    olds, news = _children(before), _children(after)
    if _reordered(before, after) or (list(olds) != list(news) and not itemwise):
        yield Difference(path, old, new)
        return
    for step in olds | news:
        inner = (*path, step)
        yield from differences(olds.get(step, ABSENT), news.get(step, ABSENT), inner, itemwise=itemwise)


def _children(content: Tree) -> dict[str | int, Tree]:
    return dict(enumerate(content)) if isinstance(content, list) else content


def _reordered(before: Tree, after: Tree) -> bool:
    if isinstance(before, dict):
        return [key for key in before if key in after] != [key for key in after if key in before]
    return len(before) == len(after) and sorted(map(_encode, before)) == sorted(map(_encode, after))
