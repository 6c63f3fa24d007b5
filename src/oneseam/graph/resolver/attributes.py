"""Reading and assigning attributes: methods, overrides, properties and fields."""

from collections.abc import Iterable, Set
from functools import partial

from oneseam.graph.facts import DispatchFact
from oneseam.graph.resolver.cells import Cell, Flow, Value
from oneseam.graph.resolver.collections import METHODS
from oneseam.graph.resolver.hierarchy import definers, relatives
from oneseam.graph.resolver.modules import Modules
from oneseam.graph.resolver.values import (
    Access,
    ClassObject,
    Collection,
    CollectionMethod,
    Handle,
    Instance,
    Module,
    NamedHandle,
    Receiver,
)


class Attributes:
    def __init__(self, flow: Flow, modules: Modules, spelled: Set[str]) -> None:
        self._flow = flow
        self._modules = modules
        #: The names of all attributes that the code spells out.
        self._spelled = spelled
        #: Reads that wait for the hierarchy, which itself needs some attributes resolved.
        self._waiting: list[tuple[Cell, str, Value]] | None = []

    def hierarchy_is_linked(self) -> None:
        waiting, self._waiting = self._waiting, None
        for read in waiting or ():
            self.read(*read)

    def read(self, result: Cell, name: str, receiver: Value) -> None:
        if isinstance(receiver, Receiver):
            if self._waiting is None:
                self._flow.alias(receiver.members.get(name) or self.member(receiver, name), result)
            else:
                self._read_nested_class(result, name, receiver)
                self._waiting.append((result, name, receiver))
        elif type(receiver) is Module:
            self._flow.alias(self._modules.member(receiver, name), result)
        elif type(receiver) is Collection and name in METHODS:
            if name not in receiver.methods:
                receiver.methods[name] = CollectionMethod(receiver, name)
            self._flow.add(result, receiver.methods[name])

    def _read_nested_class(self, result: Cell, name: str, outer: Receiver) -> None:
        def keep_classes(value: Value) -> None:
            if isinstance(value, ClassObject):
                self._flow.add(result, value)

        if cell := outer.cls.fact.names.get(name):
            self._flow.watch(outer.cls.file.cells[cell], keep_classes)

    def member(self, receiver: Receiver, name: str) -> Cell:
        if cell := receiver.members.get(name):
            return cell
        cell = receiver.members[name] = Cell()
        for cls in definers(receiver, name):
            self._flow.watch(cls.file.cells[cls.fact.names[name]], partial(self._bind, cell, receiver))
        family, related = receiver.cls.family, relatives(receiver)
        family.readers.setdefault(name, []).append((related, cell))
        for cls, field in family.fields.get(name, {}).items():
            if cls in related:
                self._flow.alias(field, cell)
        return cell

    def _bind(self, member: Cell, receiver: Receiver, value: Value) -> None:
        """What something in a class body becomes when it is read."""
        if isinstance(value, Handle):
            function = value.function
            access: Access = "getter" if value.access == "property" else value.access
            if access == "plain":
                access = function.access_through(instance=type(receiver) is not ClassObject)
            if access == "getter":
                self._flow.assign(function.file.cells[function.fact.result], member)
            value = function.handle(access, named=type(value) is NamedHandle)
        elif type(value) is Instance and "__get__" in value.cls.family.defined:
            self._flow.watch(self.member(value, "__get__"), partial(self.take_result, member))
        self._flow.add(member, value)

    def take_result(self, destination: Cell, method: Value) -> None:
        """For the special methods that Python calls by itself."""
        if isinstance(method, Handle):
            function = method.function
            for cell in (function.fact.result, *function.fact.returned):
                self._flow.assign(function.file.cells[cell], destination)

    def store(self, source: Cell, name: str, receiver: Value) -> None:
        if isinstance(receiver, Receiver):
            self._flow.assign(source, self._field(receiver, name))
        elif type(receiver) is Module:
            self._flow.assign(source, self._modules.member(receiver, name))

    def _field(self, receiver: Receiver, name: str) -> Cell:
        cls = receiver.cls
        fields = cls.family.fields.setdefault(name, {})
        if cls not in fields:
            fields[cls] = Cell()
            for related, reader in cls.family.readers.get(name, ()):
                if cls in related:
                    self._flow.alias(fields[cls], reader)
        return fields[cls]

    def dispatch(self, result: Cell, fact: DispatchFact, receiver: Value) -> None:
        """`getattr(self, "visit_" + kind)` can give every member whose name fits.

        With no part of the name known, it is taken to be there for the object's own unnamed methods.
        """
        if not fact.prefix and not fact.suffix:
            if type(receiver) is Instance:
                for name in receiver.cls.family.defined:
                    if name not in self._spelled and not name.startswith("_"):
                        self.read(result, name, receiver)
            return
        names: Iterable[str] = ()
        if isinstance(receiver, Receiver):
            names = receiver.cls.family.defined
        elif isinstance(receiver, Module) and receiver.file:
            names = receiver.file.facts.names
        for name in names:
            if name.startswith(fact.prefix) and name.endswith(fact.suffix):
                self.read(result, name, receiver)
