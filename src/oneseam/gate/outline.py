"""Which functions a change to one file touches, and whether it touches anything else."""

import ast
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from importlib.util import decode_source

from oneseam.project.target import Function, first_line, functions_in, parse_source

#: A qualified name, and which of the definitions with that name.
Key = tuple[str, int]


class Outline:
    def __init__(self, source: bytes, path: str) -> None:
        self.source = source
        self.tree = parse_source(source, path)
        self._lines = decode_source(source).split("\n")
        seen: Counter[str] = Counter()
        self.functions: dict[Key, Function] = {}
        for name, node in functions_in(self.tree):
            self.functions[name, seen[name]] = node
            seen[name] += 1

    def span(self, key: Key) -> range:
        """The function's lines, with any comments that end its body."""
        node = self.functions[key]
        last = node.end_lineno or node.lineno
        for number, line in enumerate(self._lines[last:], last + 1):
            code = line.lstrip()
            if code.startswith("#") and len(line) - len(code) > node.col_offset:
                last = number
            elif code:
                break
        return range(first_line(node), last + 1)

    def comments_above(self, key: Key) -> range:
        first = top = first_line(self.functions[key])
        while top > 1 and self._lines[top - 2].lstrip().startswith("#"):
            top -= 1
        return range(top, first)

    def text(self, lines: Iterable[int]) -> list[str]:
        return [self._lines[number - 1] for number in lines if self._lines[number - 1].strip()]

    def exact_text(self, key: Key) -> list[str]:
        span = self.span(key)
        return self._lines[span.start - 1 : span.stop - 1]

    def outermost(self, keys: Collection[Key], among: Collection[Key] = ()) -> list[Key]:
        """Those of `keys` that are inside no other of them, nor inside any of `among`."""
        around = [self.span(key) for key in (*keys, *among)]
        return [
            key
            for key in keys
            if not any(span.start < first_line(self.functions[key]) < span.stop for span in around)
        ]

    def own_part(self, key: Key | None, kept: Collection[Key], dropped: Collection[Key]) -> "_Part":
        """A function, or the module, with a placeholder for each of `kept` and nothing for `dropped`."""
        span = self.span(key) if key else range(1, len(self._lines) + 1)
        inside = {
            other: self.span(other)
            for other in (*kept, *dropped)
            if other != key and self.functions[other].lineno in span
        }
        hidden = {number for lines in inside.values() for number in lines}
        masks = {id(self.functions[other]): None if other in dropped else other for other in inside}
        notes = {number for other in dropped if other in inside for number in self.comments_above(other)}
        return _Part(
            structure(self.functions[key] if key else self.tree, masks),
            self.text(number for number in span if number not in hidden),
            self.text(number for number in span if number not in hidden and number not in notes),
        )


@dataclass(frozen=True)
class _Part:
    structure: list[object]
    text: list[str]
    #: A comment above a new function may have come with it.
    text_without_notes: list[str]

    def is_as(self, before: "_Part") -> bool:
        return self.structure == before.structure and before.text in (self.text, self.text_without_notes)


@dataclass(frozen=True)
class FileEdit:
    path: str
    before: Outline
    after: Outline
    #: Functions whose own code or comments differ, apart from the functions inside them.
    changed: list[Key]
    #: Without the functions that came or went inside another that did.
    added: list[Key]
    removed: list[Key]
    rest_changed: bool


def compare_file(path: str, old: bytes, new: bytes) -> FileEdit:
    before, after = Outline(old, path), Outline(new, path)
    common = [key for key in before.functions if key in after.functions]
    new_keys = [key for key in after.functions if key not in before.functions]

    def differs(key: Key | None) -> bool:
        if key and before.exact_text(key) == after.exact_text(key):
            return False
        return not after.own_part(key, common, new_keys).is_as(before.own_part(key, common, ()))

    changed = [key for key in common if differs(key)]
    removed = before.outermost([key for key in before.functions if key not in after.functions])
    return FileEdit(path, before, after, changed, after.outermost(new_keys), removed, differs(None))


def structure(root: object, masks: dict[int, Key | None] | None = None) -> list[object]:
    """A flat form of a tree, equal for trees that differ only in layout and comments."""
    flat: list[object] = []
    pending = [root]
    masks = masks or {}
    while pending:
        node = pending.pop()
        if id(node) in masks:
            flat.append(masks[id(node)])
        elif isinstance(node, ast.AST):
            flat.append(type(node))
            pending += [getattr(node, field, None) for field in node._fields if field != "kind"]
        elif isinstance(node, list):
            items = [item for item in node if masks.get(id(item), item) is not None or item is None]
            flat.append(len(items))
            pending += items
        else:
            # With its type, since 1, 1.0 and True are equal.
            flat.append((type(node), node))
    return flat
