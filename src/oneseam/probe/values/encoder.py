"""Live values as typed, readable JSON: whole, and with the identity of mutable objects."""

from __future__ import annotations

from types import FunctionType

from ..paths import untag
from .readers import Members, Pairs, Unread, identity
from .secrecy import INNOCENT
from .standard import is_anonymous

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .vocabulary import Vocabulary

#: What lies deeper is continued from the top, so that no reader of the JSON needs a deep stack.
MAX_DEPTH = 24
MAX_VALUES = 2_000_000
_CHARACTERS_PER_VALUE = 50
_BIG = 2**63
_SORTING_REACH = 60


class TooLarge(Exception):
    """A call holds more values than can be compared."""


class Encoder:
    """One snapshot: an object that it meets again becomes a reference to where it was first."""

    def __init__(self, vocabulary: Vocabulary, limit: int = MAX_VALUES) -> None:
        self._vocabulary = vocabulary
        self._limit = limit
        self._continued: list[tuple[object, str]] = []
        self._root = ""
        self._copying = 0
        self._copies: list[object] = []
        self.count = 0
        self.blind_spots: set[str] = set()
        #: By identity, where each mutable object was first met.
        self.paths: dict[int, str] = {}
        #: Those objects, but for the ones that a reader made.
        self.objects: list[Any] = []
        #: The functions among them that have no importable name, so that their code is unknown.
        self.closures: list[object] = []

    def encode(self, value: object, path: str) -> Any:
        self._root, self._continued = path, []
        tree = self._vocabulary.hide(path, self._value(value, path, 0), path)
        if not self._continued:
            return tree
        return {"$deep": [tree, *(self._value(part, place, 0) for part, place in self._continued)]}

    def _value(self, value: Any, path: str, depth: int) -> Any:
        cls = type(value)
        if cls is str:
            if len(value) > _CHARACTERS_PER_VALUE:
                self._spend(len(value) // _CHARACTERS_PER_VALUE)
            return self._vocabulary.text(value)
        if value is None or cls is bool:
            return value
        if cls is int:
            return value if -_BIG < value < _BIG else {"$int": hex(value)}
        if cls is float:
            return value if value - value == 0 else {"$float": repr(value)}
        if cls is Unread or cls is Pairs or cls is Members:
            return self._content(value, path, depth)
        if (first := self.paths.get(identity(value))) is not None:
            return {"$same": self._vocabulary.text(first)}
        if depth > MAX_DEPTH:
            self._continued.append((value, f"{self._root}[{len(self._continued) + 1}]"))
            return {"$continued": len(self._continued)}
        return self._object(value, path, depth + 1)

    def _object(self, value: Any, path: str, depth: int) -> Any:
        cls = type(value)
        kind = self._vocabulary.kinds[cls]
        reader = kind.reader
        attributes = kind.attributes(value)
        # A subclass of tuple or str that has attributes can change, and can be part of a cycle.
        anonymous = reader.name and is_anonymous(value)
        if reader.mutable or attributes or anonymous:
            self.paths[identity(value)] = path
            (self._copies if self._copying else self.objects).append(value)
            if anonymous and cls is FunctionType:
                self.closures.append(value)
        if cls is list:
            return self._items(value.copy(), path, depth)
        if cls is dict:
            return self._pairs(list(value.items()), path, depth)
        if reader.read is None:
            return {kind.tag: self._attributes(attributes, path, depth)}
        self._copying += reader.copies
        content = reader.read(value)
        tree = self._content(content, path, depth)
        self._copying -= reader.copies
        if attributes:
            named = tree if type(content) is dict else {"(content)": tree}
            tree = {**named, **self._attributes(attributes, path, depth)}
        return {kind.tag: tree}

    def _content(self, content: Any, path: str, depth: int) -> Any:
        cls = type(content)
        if cls is list:
            return self._items(content, path, depth)
        if cls is dict or cls is Pairs:
            return self._pairs(list(content.items()) if cls is dict else content, path, depth)
        if cls is Members:
            return self._items(sorted(content, key=self._rank), path, depth)
        if cls is Unread:
            self.blind_spots.add(content.blind_spot)
            return "(not read)"
        return self._value(content, path, depth)

    def _attributes(self, attributes: dict[str, Any], path: str, depth: int) -> Any:
        """By name: the order in which a constructor happens to assign them is not behaviour."""
        names = sorted(attributes) if set(map(type, attributes)) <= {str} else attributes
        return self._pairs([(name, attributes[name]) for name in names], path, depth)

    def _items(self, items: list[Any], path: str, depth: int) -> list[Any]:
        self._spend(len(items))
        if len(items) > 16 and set(map(type, items)) == {int} and -_BIG < min(items) <= max(items) < _BIG:
            return items
        trees = [self._value(item, f"{path}[{index}]", depth) for index, item in enumerate(items)]
        return (
            self._vocabulary.hide_listed(trees) if 1 < len(trees) <= 40 and type(trees[0]) is str else trees
        )

    def _pairs(self, pairs: list[tuple[Any, Any]], path: str, depth: int) -> Any:
        self._spend(len(pairs))
        vocabulary = self._vocabulary
        names, texts = vocabulary.names, vocabulary.texts
        for key, _ in pairs:
            if type(key) is not str or not (key in names or vocabulary.is_name(key)):
                return {"$dict": self._odd_pairs(pairs, path, depth)}
        tree = {}
        for key, value in pairs:
            # The commonest values are dealt with here, to spare them a call.
            cls = type(value)
            if value is None or cls is bool or (cls is int and -_BIG < value < _BIG):
                encoded = value
            else:
                encoded = (cls is str and texts.get(value)) or self._value(value, f"{path}.{key}", depth)
            tree[key] = encoded if names[key] == INNOCENT else vocabulary.hide(key, encoded, f"{path}.{key}")
        return tree

    def _odd_pairs(self, pairs: Iterable[tuple[Any, Any]], path: str, depth: int) -> list[Any]:
        trees = []
        for index, (key, value) in enumerate(pairs):
            place = f"{path}[{index}]"
            pair = [self._value(key, place + "[0]", depth), self._value(value, place + "[1]", depth)]
            if isinstance(name := untag(pair[0])[1], str):
                pair[1] = self._vocabulary.hide(name, pair[1], f"{path}.{name}")
            trees.append(pair)
        return trees

    def _rank(self, member: object) -> tuple[int, Any]:
        """A set's order comes from addresses, so its members are sorted by what they hold."""
        if type(member) is int:
            return 0, member
        if type(member) is str:
            return 1, self._vocabulary.places.replace(member)
        return 2, self._vocabulary.sketcher.fingerprint((member,), _SORTING_REACH)

    def _spend(self, values: int) -> None:
        self.count += values + 1
        if self.count > self._limit:
            characters = self._limit * _CHARACTERS_PER_VALUE
            raise TooLarge(f"a call holds more than {self._limit:,} values, or {characters:,} characters")
