"""How the instances of each class are read."""

from __future__ import annotations

import sys
from itertools import chain, islice
from operator import attrgetter
from types import GetSetDescriptorType, MemberDescriptorType, WrapperDescriptorType

from . import libraries, standard
from .readers import Reader, about, class_name, mro, namespace, package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any

_READERS = standard.READERS | libraries.READERS
_NATIVE = (GetSetDescriptorType, MemberDescriptorType)
_WORD = tuple.__itemsize__
_NOT_SLOTS = ("__dict__", "__weakref__", "__dictoffset__", "__weaklistoffset__", "__vectorcalloffset__")


class Kind:
    """A class's reader, and its attributes as they are stored: no property or `__getattr__` is asked."""

    def __init__(self, cls: type, adapters: Mapping[str, str]) -> None:
        self.name = class_name(cls)
        self.tag = "$" + self.name
        stored = [(name, field) for base in mro(cls) for name, field in namespace(base).items()]
        self._slots = [
            (name, field.__get__)
            for name, field in stored
            if type(field) is MemberDescriptorType and name not in _NOT_SLOTS
        ]
        getters = [field.__get__ for name, field in stored if name == "__dict__" and type(field) in _NATIVE]
        self.vars: Callable[[Any], dict[str, Any]] | None = getters[0] if getters else None
        self.reader = _adapter(cls, adapters) or _known_reader(cls) or self._fallback(cls)
        #: Whether all of an instance's state is in its `__dict__`.
        self.is_plain = self.reader is _PLAIN and not self._slots
        self._has_attributes = self.reader.attributes and bool(self.vars or self._slots)
        self.glance = self._glance(cls)

    def attributes(self, value: object) -> dict[str, Any]:
        if not self._has_attributes:
            return {}
        found = dict.copy(self.vars(value)) if self.vars else {}
        for name, get in self._slots:
            try:
                found[name] = get(value)
            except AttributeError:  # never assigned
                continue
        for name in self.reader.skips:
            found.pop(name, None)
        return found

    def _fallback(self, cls: type) -> Reader:
        pointers = len(self._slots) + sum(
            about(cls, name) > 0 for name in ("__dictoffset__", "__weakrefoffset__")
        )
        if (
            not about(cls, "__itemsize__")
            and about(cls, "__basicsize__") <= object.__basicsize__ + pointers * _WORD
        ):
            return _PLAIN
        return standard.native_reader(cls)

    def _glance(self, cls: type) -> Callable[[Any, int], Iterable[Any]]:
        """Gives about so many of an instance's parts, at a cost that does not grow with its size."""
        get_vars, reader = self.vars, self.reader
        if self.is_plain and get_vars and _is_direct(cls, ["__dict__"]):
            return lambda value, width: value.__dict__.values()
        if self.is_plain and get_vars:
            return lambda value, width: get_vars(value).values()
        if cls is list or cls is tuple:
            return lambda items, width: (len(items), *items[:width])
        if name := reader.name:
            return lambda value, width: (name(value),)
        if reader.light and reader.read:
            return lambda value, width: _parts(reader.read(value))
        if reader.attributes:
            base = next((base for base in (list, tuple, dict, set, frozenset) if base in mro(cls)), None)
            if base is None:
                return self._glance_at_slots(cls)
            return _GLANCES[base]
        return lambda value, width: ()

    def _glance_at_slots(self, cls: type) -> Callable[[Any, int], Iterable[Any]]:
        names = [name for name, _ in self._slots]
        if self.vars or len(names) < 2 or not _is_direct(cls, names):
            return lambda value, width: self.attributes(value).values()
        get_all = attrgetter(*names)

        def glance(value: object, width: int) -> Iterable[Any]:
            try:
                return get_all(value)
            except AttributeError:  # one was never assigned
                return self.attributes(value).values()

        return glance


class Kinds(dict):  # type: ignore[type-arg]
    """Each class's Kind, worked out when it is first met."""

    def __init__(self, adapters: Mapping[str, str]) -> None:
        self._adapters = adapters

    def __missing__(self, cls: type) -> Kind:
        kind = self[cls] = Kind(cls, self._adapters)
        return kind


_PLAIN = Reader()


def _is_direct(cls: type, names: list[str]) -> bool:
    """Whether plain attribute access, which is much quicker, reaches these past none of the user's code."""
    hooks = {*names, "__getattr__", "__getattribute__"}
    fields = [field for base in mro(cls) for name, field in namespace(base).items() if name in hooks]
    return all(type(field) in (*_NATIVE, WrapperDescriptorType) for field in fields)


def _parts(content: Any) -> Iterable[Any]:
    return content.values() if type(content) is dict else content if type(content) is list else (content,)


def _glance_set(members: Any, width: int) -> Iterable[Any]:
    base: Any = set if issubclass(type(members), set) else frozenset
    items = list(islice(base.__iter__(members), width + 1))
    sortable = len(items) <= width and set(map(type, items)) in ({str}, {int})
    return [base.__len__(members), *(sorted(items) if sortable else ())]


_GLANCES: dict[type, Callable[[Any, int], Iterable[Any]]] = {
    list: lambda items, width: [list.__len__(items), *islice(list.__iter__(items), width)],
    tuple: lambda items, width: [tuple.__len__(items), *islice(tuple.__iter__(items), width)],
    dict: lambda items, width: [dict.__len__(items), *chain.from_iterable(islice(dict.items(items), width))],
    set: _glance_set,
    frozenset: _glance_set,
}


def _short_name(cls: type) -> str:
    return f"{package(cls)}.{about(cls, '__name__')}"


def _known_reader(cls: type) -> Reader | None:
    # An IntEnum is an enum before it is an int.
    bases = sorted(mro(cls), key=lambda base: package(base) != "enum")
    for base in bases:
        if reader := _READERS.get(_short_name(base)):
            return reader(base, cls)
    for base in bases:
        if reader := _READERS.get(f"{package(base)}.*"):
            return reader(base, cls)
    return None


def _adapter(cls: type, adapters: Mapping[str, str]) -> Reader | None:
    names = (name for base in mro(cls) for name in (class_name(base), _short_name(base)))
    function = next((adapters[name] for name in names if name in adapters), None)
    if function is None:
        return None

    def adapt(value: object) -> dict[str, object]:
        module, _, name = function.rpartition(":" if ":" in function else ".")
        try:
            __import__(module)
            return {"adapted": getattr(sys.modules[module], name)(value)}
        except Exception as error:
            raise AdapterFailed(f"the adapter {function} failed with {type(error).__name__}") from None

    return Reader(adapt, attributes=False, copies=True)


class AdapterFailed(Exception):
    """The user's own function for a type could not be found, or raised."""
