"""What a call changes in the project's modules: globals, class attributes, and whatever they hold.

Encoding all of that twice a call would be far too slow. So each container is copied shallowly, and only one
that no longer holds the very same objects is looked into.
"""

from __future__ import annotations

from marshal import dumps
from operator import is_
from re import split
from types import FunctionType, ModuleType

from ..values.encoder import Encoder, TooLarge
from ..values.readers import Members, class_name, identity, module_name, namespace
from ..values.sketch import BY_VALUE, SCALARS
from .modules import CLASS, COLLECTION, FOREIGN, FUNCTION, INSTANCE, MAPPING, OWN, TUPLE
from .streams import tap_open_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any

    from .modules import Modules

MAX_WATCHED = 500_000
#: An object that cannot be copied shallowly is encoded, up to this many values.
MAX_OBJECT = 20_000
_REMOVED = "(removed)"


class ModuleState:
    def __init__(
        self,
        modules: Modules,
        frame: FrameType,
        arguments: Encoder,
        *,
        concurrent: bool,
        suspends: bool,
    ) -> None:
        self._modules = modules
        self._arguments = arguments.paths
        self._mappings: list[tuple[str, Any, list[Any], list[Any]]] = []
        self._collections: list[tuple[str, Any, list[Any]]] = []
        self._objects: list[tuple[str, Any, bytes]] = []
        #: How many values are watched.
        self.size = 0
        self._concurrent = concurrent
        self._named = modules.names_used(frame)
        #: By identity, where in a module each object is.
        self.paths: dict[int, str] = {}
        self.blind_spots: set[str] = set()
        for name, variables, is_smoke in modules.watched(frame.f_globals):
            at_home = variables is frame.f_globals
            if not is_smoke or not concurrent:
                # While a generator is paused, the smoke's own loop goes on rebinding its variables.
                self._watch(name, variables, at_home=at_home, rebinding=not (is_smoke and suspends))
        self._watch_closure(frame)
        for cls in modules.inner_classes(arguments.objects):
            self._watch(class_name(cls), namespace(cls), at_home=False, rebinding=True)

    def changes(self, encoder: Encoder) -> dict[str, Any]:
        text = self._modules.vocabulary.text
        found = {}
        for path, value in self._changed():
            # Other threads change things too, so only what the target names is laid at its door.
            if self._concurrent and not self._is_named(path):
                continue
            name = path.rpartition(".")[2]
            found[str(text(path))] = self._modules.vocabulary.hide(name, encoder.encode(value, path), path)
        return dict(sorted(found.items()))

    def _watch(self, name: str, variables: Any, *, at_home: bool, rebinding: bool) -> None:
        roles = self._modules.roles
        pending = self._copy_mapping(name, variables, compared=rebinding)
        for path, value in pending:
            key = identity(value)
            if key in self.paths or key in self._arguments:
                continue
            if self.size > MAX_WATCHED:
                self.blind_spots.add(f"module state beyond the first {MAX_WATCHED:,} values")
                return
            self.paths[key] = path
            role = roles[type(value)]
            if role == MAPPING:
                pending += self._copy_mapping(path, value)
            elif role == INSTANCE:
                pending += self._copy_mapping(path, self._modules.vocabulary.kinds[type(value)].vars(value))
            elif role in (COLLECTION, TUPLE):
                pending += self._copy_collection(path, value, compared=role == COLLECTION)
            elif role == CLASS and module_name(value) in self._modules.names:
                pending += self._copy_mapping(path, namespace(value))
            elif role == FUNCTION and at_home:
                pending += self._function_state(path, value)
            elif role == OWN or (role == FOREIGN and at_home and self._is_named(path)):
                self._encode_object(path, value)

    def _copy_mapping(self, path: str, mapping: Any, *, compared: bool = True) -> list[tuple[str, Any]]:
        keys, values = list(mapping), list(mapping.values())
        self.size += len(keys)
        if compared:
            self._mappings.append((path, mapping, keys, values))
        if SCALARS.issuperset(map(type, values)):
            return []
        roles = self._modules.roles
        return [
            (f"{path}.{key}" if type(key) is str else self._item_path(path, key), value)
            for key, value in zip(keys, values)
            if (role := roles[type(value)])
            and (role != FUNCTION or (type(key) is str and key in self._named))
            and not _is_machinery(key)
        ]

    def _copy_collection(self, path: str, collection: Any, *, compared: bool) -> list[tuple[str, Any]]:
        items = list(collection)
        self.size += len(items)
        if compared:
            self._collections.append((path, collection, items))
        if SCALARS.issuperset(map(type, items)):
            return []
        roles = self._modules.roles
        if type(collection) is set:
            return [(f"{path}[*]", item) for item in items if roles[type(item)]]
        return [(f"{path}[{index}]", item) for index, item in enumerate(items) if roles[type(item)]]

    def _function_state(self, path: str, function: FunctionType) -> list[tuple[str, Any]]:
        """Attributes, mutable defaults and closures, where caches and counters are kept."""
        if function.__name__ not in self._named:
            return []
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            self._encode_object(f"{path}.{name}", cell)
        return [
            *self._copy_mapping(path, function.__dict__),
            (f"{path}.defaults", function.__defaults__ or ()),
        ]

    def _watch_closure(self, frame: FrameType) -> None:
        for name, cell in self._modules.cells(frame):
            if identity(cell) not in self.paths:
                self._encode_object(f"nonlocal {name}", cell)

    def _is_named(self, path: str) -> bool:
        steps = split(r"[.\[ ]", path)
        return steps[0] == "nonlocal" or not self._named.isdisjoint(steps[1:])

    def _encode_object(self, path: str, value: object) -> None:
        encoder = Encoder(self._modules.vocabulary, MAX_OBJECT)
        try:
            self._objects.append((path, value, dumps(encoder.encode(value, path), BY_VALUE)))
        except TooLarge:
            encoder.blind_spots = {f"changes inside {path}, which is too large to watch"}
        self.paths[identity(value)] = path
        if self._is_named(path):
            self.blind_spots |= encoder.blind_spots
            for part in encoder.objects:
                tap_open_file(part)

    def _changed(self) -> Iterator[tuple[str, object]]:
        for path, mapping, keys, values in self._mappings:
            if not (_same(values, list(mapping.values())) and _same(keys, list(mapping))):
                yield from self._changed_items(path, list(zip(keys, values)), list(mapping.items()))
        for path, collection, items in self._collections:
            if not _same(items, now := list(collection)):
                yield from _changed_collection(path, type(collection), items, now)
        for path, value, before in self._objects:
            if dumps(Encoder(self._modules.vocabulary).encode(value, path), BY_VALUE) != before:
                yield path, value

    def _changed_items(self, path: str, old: list[Any], new: list[Any]) -> Iterator[tuple[str, object]]:
        before, after = (
            {self._item_path(path, key): (key, value) for key, value in pairs} for pairs in (old, new)
        )
        for place, (key, value) in after.items():
            # A submodule is bound in its package by whichever call happens to import it first.
            if _is_machinery(key) or type(value) is ModuleType:
                continue
            if place not in before or not _same_value(before[place][1], value):
                yield place, value
        yield from ((place, _REMOVED) for place in before if place not in after)
        kept = [place for place in after if place in before]
        if kept != [place for place in before if place in after]:
            yield f"{path} (order)", kept

    def _item_path(self, path: str, key: object) -> str:
        if type(key) is str:
            return f"{path}.{key}"
        parts = self._modules.vocabulary.sketcher.flatten((key,), 20)
        words = [hex(part) if type(part) is int and abs(part) > 2**64 else repr(part) for part in parts]
        return f"{path}[{', '.join(words)}]"


def _is_machinery(key: object) -> bool:
    return type(key) is str and key.startswith(("__", "@", "_abc_")) and key.endswith(("__", "_impl", "_ar"))


def _same(old: list[Any], new: list[Any]) -> bool:
    return len(old) == len(new) and all(map(is_, old, new))


def _same_value(old: Any, new: Any) -> bool:
    both_scalars = type(old) in SCALARS and type(new) in SCALARS
    return old is new or (both_scalars and dumps(old, BY_VALUE) == dumps(new, BY_VALUE))


def _changed_collection(path: str, cls: type, old: list[Any], new: list[Any]) -> Iterator[tuple[str, object]]:
    """As little as tells the change: what was there already may come from earlier tests."""
    if cls is set:
        for word, ours, theirs in (("added", new, old), ("removed", old, new)):
            others = set(map(identity, theirs))
            if members := Members(member for member in ours if identity(member) not in others):
                yield f"{path} ({word})", members
    elif len(old) > len(new) or not all(map(_same_value, old, new)):
        yield path, new
    elif len(new) > len(old):
        yield f"{path} (appended)", new[len(old) :]
