"""The kinds of value that are followed: modules, classes, instances, functions and collections."""

import sys
from collections.abc import Sequence
from typing import Literal

from oneseam.graph.facts import ClassFact, FileFacts, FunctionFact, Kind
from oneseam.graph.layout import Location
from oneseam.graph.resolver.cells import Cell, Value

#: A "property" is what `property(f)` makes, and a "getter" what reading one from its class runs.
Access = Literal["plain", "bound", "property", "getter"]


class File:
    def __init__(self, path: str, facts: FileFacts) -> None:
        self.path = path
        self.facts = facts
        self.cells = [Cell() for _ in range(facts.cells)]
        self.functions = [Function(self, fact) for fact in facts.functions]
        self.classes = [Class(self, fact) for fact in facts.classes]
        #: The cells of `self`, `cls` and `super()`.
        self.own_cells: set[int] = set()
        #: The module that each of the file's imports names, where it is the project's.
        self.imported: list[Module | None] = []


class Module(Value):
    __slots__ = ("file", "location", "members")

    def __init__(self, location: Location, file: File | None) -> None:
        super().__init__()
        self.location = location
        self.file = file
        self.members: dict[str, Cell] = {}


class Function:
    __slots__ = ("_handles", "fact", "file", "target")

    def __init__(self, file: File, fact: FunctionFact) -> None:
        self.file = file
        self.fact = fact
        #: Empty for a lambda.
        self.target = fact.qualname and f"{file.path}::{fact.qualname}"
        self._handles: dict[tuple[Access, bool], Handle] = {}

    def handle(self, access: Access, *, named: bool) -> "Handle":
        if not (handle := self._handles.get((access, named))):
            handle = self._handles[access, named] = (NamedHandle if named else Handle)(self, access)
            if access == "getter":
                handle.stored = None  # reading a property gives its result, not the property
            elif named:
                handle.stored = self.handle(access, named=False)
        return handle

    def access_through(self, *, instance: bool) -> Access:
        kind = self.fact.kind
        if kind is Kind.PROPERTY:
            return "getter"
        binds = kind is Kind.CLASS_METHOD or (instance and kind is not Kind.STATIC_METHOD)
        return "bound" if binds else "plain"


class Handle(Value):
    """A function that came through a variable, a parameter or a collection."""

    __slots__ = ("access", "function")
    tabled = True

    def __init__(self, function: Function, access: Access) -> None:
        super().__init__()
        self.function = function
        self.access = access


class NamedHandle(Handle):
    """A function under a name of its own. Only a mention of one of these is a ref."""

    __slots__ = ()
    crowd = sys.maxsize


class Family:
    """Classes that inheritance connects, and the attributes that any of them has."""

    def __init__(self) -> None:
        #: The names in the bodies of its classes, in order, and those with the assigned ones.
        self.defined: dict[str, None] = {}
        self.names: set[str] = set()
        #: For each name, where it is assigned on each class, and who reads it.
        self.fields: dict[str, dict[Class, Cell]] = {}
        self.readers: dict[str, list[tuple[frozenset[Class], Cell]]] = {}


class Class:
    def __init__(self, file: File, fact: ClassFact) -> None:
        self.file = file
        self.fact = fact
        self.bases: list[Class] = []
        self.order: list[Class] = []
        #: The class itself and all that derive from it.
        self.descendants: list[Class] = []
        self.family: Family
        self.itself = ClassObject(self, exact=True)
        self.any_subclass = ClassObject(self, exact=False)
        self.instance = Instance(self, exact=True)
        self.any_instance = Instance(self, exact=False)
        #: What `isinstance` suggests. It stays in its variable, since the test may well have failed.
        self.suspect = Instance(self, exact=False)
        self.suspect.stored, self.suspect.members = None, self.any_instance.members
        self.super = Super(self, exact=False)


class Receiver(Value):
    """Something whose attributes come from a class: that very class, or any that derives from it."""

    __slots__ = ("cls", "exact", "members", "relatives")

    def __init__(self, cls: Class, *, exact: bool) -> None:
        super().__init__()
        self.cls = cls
        self.exact = exact
        self.members: dict[str, Cell] = {}
        self.relatives: frozenset[Class] | None = None


class ClassObject(Receiver):
    __slots__ = ()
    tabled = True


class Instance(Receiver):
    __slots__ = ()


class Super(Receiver):
    __slots__ = ()


class Collection(Value):
    __slots__ = ("items", "keys", "methods", "parts")
    crowd = 5

    def __init__(self, items: Cell, keys: Cell, parts: Sequence[Cell] = ()) -> None:
        super().__init__()
        self.items = items
        self.keys = keys
        self.parts = parts
        self.methods: dict[str, CollectionMethod] = {}


class CollectionMethod(Value):
    __slots__ = ("collection", "name", "view")

    def __init__(self, collection: Collection, name: str) -> None:
        super().__init__()
        self.collection = collection
        self.name = name
        #: What `values()` or `items()` gives, made once.
        self.view: Collection | None = None
