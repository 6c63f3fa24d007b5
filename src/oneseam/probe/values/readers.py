"""What a reader is, and the facts about a class that readers need."""

from __future__ import annotations

import sys
from _io import (
    BufferedRandom,
    BufferedReader,
    BufferedWriter,
    BytesIO,
    FileIO,
    StringIO,
    TextIOWrapper,
    _IOBase,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    #: Given the base class that it is registered for, and the instance's own class.
    MakeReader = Callable[[Any, Any], "Reader"]

# Through `type`'s own descriptors, since a metaclass may override any of them.
mro = vars(type)["__mro__"].__get__
namespace = vars(type)["__dict__"].__get__
#: Unlike `id`, this raises no audit event, each of which would cost a call of the probe's hook.
identity = object.__hash__
_STANDARD_FOLDER = sys.modules["os"].__file__.rpartition("os.py")[0]  # type: ignore[union-attr]

DATABASE = "a database connection"
NETWORK = "the network"
PROCESS = "a child process's work"


class Pairs(list):  # type: ignore[type-arg]
    """A mapping's keys and values, in order."""


class Members(list):  # type: ignore[type-arg]
    """A set's members, in no order."""


class Unread:
    """In a reader's answer: this part of the value cannot be seen, which is a blind spot."""

    def __init__(self, blind_spot: str) -> None:
        self.blind_spot = blind_spot


class Reader:
    def __init__(
        self,
        read: Any = None,
        *,
        attributes: bool = True,
        mutable: bool = True,
        light: bool = False,
        copies: bool = False,
        skips: tuple[str, ...] = (),
        name: Callable[[Any], str] | None = None,
    ) -> None:
        #: Gives text, a list, Pairs, Members, a dict of named parts, or Unread.
        self.read = read
        #: Whether the instance's `__dict__` and slots count too.
        self.attributes = attributes
        #: Whether it matters which instances are the same object.
        self.mutable = mutable
        #: Whether `read` is quick enough for every call of a hot function.
        self.light = light
        #: Whether `read` makes the containers that it gives.
        self.copies = copies
        #: Attributes that do not count.
        self.skips = skips
        #: For a function or a class: all that a fingerprint takes of it.
        self.name = name


def value_reader(read: Callable[[Any], object]) -> Reader:
    """For a small immutable value."""
    return Reader(read, attributes=False, mutable=False, light=True)


def by_name(base: type, cls: type) -> Reader:
    """For machinery whose insides are not the target's behaviour."""
    return Reader(attributes=False, mutable=False)


def unseen(blind_spot: str) -> MakeReader:
    return lambda base, cls: Reader(lambda value: Unread(blind_spot), attributes=False)


def about(cls: type, name: str) -> Any:
    return vars(type)[name].__get__(cls)


def module_name(cls: type) -> str:
    try:
        module = about(cls, "__module__")
    except AttributeError:
        return ""
    return module.replace("__mp_main__", "__main__") if type(module) is str else ""


def package(cls: type) -> str:
    return module_name(cls).partition(".")[0].lstrip("_")


def is_standard(cls: type) -> bool:
    top = module_name(cls).partition(".")[0]
    file = getattr(sys.modules.get(top), "__file__", None) or ""
    return top in sys.builtin_module_names or (file.startswith(_STANDARD_FOLDER) and "-packages" not in file)


def is_file_class(cls: type) -> bool:
    """Whether its instances keep their data elsewhere than in their attributes."""
    in_memory = issubclass(cls, (StringIO, BytesIO))
    wraps_a_file = issubclass(cls, (FileIO, BufferedReader, BufferedWriter, BufferedRandom, TextIOWrapper))
    return not in_memory and (wraps_a_file or (issubclass(cls, _IOBase) and is_standard(cls)))


def is_open_file(value: Any) -> bool:
    """Whether it is a file that can be written to now."""
    try:
        return issubclass(type(value), _IOBase) and is_file_class(type(value)) and value.writable()
    except ValueError:  # closed
        return False


def class_name(cls: type) -> str:
    """A name that survives a move into a helper, and the standard library's moves between versions."""
    module = package(cls) if is_standard(cls) else module_name(cls)
    name: str = about(cls, "__qualname__").rpartition("<locals>.")[2]
    return name if module in ("builtins", "") else f"{module}.{name}"
