"""Paths into encoded values, such as `result.lines[*].tax`.

An encoded value is JSON. An object whose only key starts with "$" is a typed value: the key names the type,
and paths lead straight through it to its content.
"""

from __future__ import annotations

import re
from json import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Union

    #: A key, an index, or None for every key or index.
    Step = Union[str, int, None]

_BARE = r'[^\s.\[\]"*]+'
_STEP = re.compile(rf'\.(?P<key>{_BARE})|\[(?P<json>0|[1-9][0-9]{{0,11}}|"(?:[^"\\]|\\.)*")\]|\.\*|\[\*?\]')
_is_bare = re.compile(_BARE).fullmatch


def parse_path(text: str) -> tuple[Step, ...]:
    dotted = text if text.startswith("[") else "." + text
    steps, position = [], 0
    while position < len(dotted):
        found = _STEP.match(dotted, position)
        if not found:
            raise ValueError(f"{text!r} is not a path: it goes wrong at {dotted[position:][:20]!r}")
        steps.append(loads(found["json"]) if found["json"] else found["key"])
        position = found.end()
    return tuple(steps)


def spell_path(steps: Sequence[Step]) -> str:
    return "".join(map(_spell_step, steps)).removeprefix(".")


def _spell_step(step: Step) -> str:
    if step is None:
        return "[*]"
    return f".{step}" if isinstance(step, str) and _is_bare(step) else f"[{dumps(step, ensure_ascii=False)}]"


def untag(tree: Any) -> tuple[str, Any]:
    """A typed value's tag and content. Any other value has the tag "" and is its own content."""
    if type(tree) is dict and len(tree) == 1:
        [(key, content)] = tree.items()
        if key.startswith("$"):
            return key, content
    return "", tree


def rewrite(tree: Any, steps: Sequence[Step], change: Callable[[Any], Any]) -> Any:
    """A copy with `change` applied wherever the path leads. A key is looked up in every item of a list."""
    if not steps:
        return change(tree)
    tag, content = untag(tree)
    step, rest = steps[0], steps[1:]
    if tag:
        return {tag: rewrite(content, steps, change)}
    if type(tree) is dict:
        return {k: rewrite(v, rest, change) if step is None or k == str(step) else v for k, v in tree.items()}
    if type(tree) is not list:
        return tree
    if isinstance(step, str) and not step.isdecimal():
        return [rewrite(item, steps, change) for item in tree]
    return [
        rewrite(v, rest, change) if step is None or str(i) == str(step) else v for i, v in enumerate(tree)
    ]


def values_at(tree: Any, steps: Sequence[Step]) -> list[Any]:
    found: list[Any] = []
    rewrite(tree, steps, found.append)
    return found
