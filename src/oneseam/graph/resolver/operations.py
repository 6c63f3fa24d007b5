"""What calling, indexing, iterating and converting do to each kind of value."""

from functools import partial

from oneseam.graph.facts import BY_ITERATION, BY_KEY, CallFact, Conversion, Kind
from oneseam.graph.resolver.attributes import Attributes
from oneseam.graph.resolver.cells import Cell, Flow, Value
from oneseam.graph.resolver.collections import call_method
from oneseam.graph.resolver.values import (
    ClassObject,
    Collection,
    CollectionMethod,
    File,
    Function,
    Handle,
    Instance,
)

CONSTRUCTORS = ("__new__", "__init__", "__post_init__")


class Operations:
    def __init__(self, flow: Flow, attributes: Attributes) -> None:
        self._flow = flow
        self._attributes = attributes
        #: Each function that a call reaches, and whether that is as a constructor or a `__call__`.
        self.reached: list[tuple[File, CallFact, Function, bool]] = []

    def call(self, file: File, call: CallFact, callee: Value) -> None:
        if isinstance(callee, Handle):
            if callee.access in ("plain", "bound"):
                self.reached.append((file, call, callee.function, False))
                self._enter(file, call, callee.function, bound=callee.access == "bound")
        elif type(callee) is CollectionMethod:
            arguments = [file.cells[cell] for cell in call.positional]
            call_method(self._flow, callee, arguments, file.cells[call.cell])
        elif type(callee) is ClassObject:
            self._construct(file, call, callee)
        elif type(callee) is Instance:
            self._call_special(file, call, callee, "__call__")

    def _construct(self, file: File, call: CallFact, callee: ClassObject) -> None:
        cls = callee.cls
        instance = cls.instance if callee.exact else cls.any_instance
        self._flow.add(file.cells[call.cell], instance)
        for name in CONSTRUCTORS:
            self._call_special(file, call, instance, name)
        if not any("__init__" in ancestor.fact.names for ancestor in cls.order):
            # A dataclass or a named tuple: the arguments become its fields.
            fields = (name for ancestor in reversed(cls.order) for name in ancestor.fact.fields)
            for name, cell in (*zip(fields, call.positional, strict=False), *call.by_keyword.items()):
                self._attributes.store(file.cells[cell], name, instance)

    def _call_special(self, file: File, call: CallFact, instance: Instance, name: str) -> None:
        def enter(method: Value) -> None:
            if isinstance(method, Handle):
                self.reached.append((file, call, method.function, True))
                self._enter(file, call, method.function, bound=True, gives_result=name == "__call__")

        if name in instance.cls.family.defined:
            self._flow.watch(self._attributes.member(instance, name), enter)

    def _enter(
        self, file: File, call: CallFact, function: Function, *, bound: bool, gives_result: bool = True
    ) -> None:
        assign, fact, inside, outside = self._flow.assign, function.fact, function.file.cells, file.cells
        result, parameters = outside[call.cell], fact.positional
        # A method's own class says what `self` can be, better than its callers do.
        own = parameters[0] if parameters and fact.kind not in (Kind.FUNCTION, Kind.STATIC_METHOD) else None
        for position, argument in enumerate(call.positional, bound):
            parameter = parameters[position] if position < len(parameters) else fact.extra_positional
            if argument and parameter and parameter != own:
                assign(outside[argument], inside[parameter])
                if parameter in fact.returned:
                    assign(outside[argument], result)
        for name, argument in call.by_keyword.items():
            if parameter := fact.by_keyword.get(name, fact.extra_keywords):
                assign(outside[argument], inside[parameter])
                if parameter in fact.returned:
                    assign(outside[argument], result)
        if gives_result:
            assign(inside[fact.result], result)
            if own and own in fact.returned:
                assign(inside[own], result)

    def element(self, result: Cell, position: int, collection: Value) -> None:
        if type(collection) is Collection:
            if 0 <= position < len(collection.parts):
                self._flow.assign(collection.parts[position], result)
            else:
                self._flow.assign(collection.keys if position == BY_ITERATION else collection.items, result)
        elif type(collection) is ClassObject:
            # Indexing a generic class gives the class, and iterating over an enum gives its members.
            self._flow.add(result, collection.cls.instance if position == BY_ITERATION else collection)
        elif type(collection) is Instance:
            if position != BY_ITERATION:
                self._take_special(result, collection, "__getitem__")
            if position != BY_KEY:
                self._iterate(result, collection)

    def _take_special(self, result: Cell, instance: Instance, name: str) -> None:
        if name in instance.cls.family.defined:
            member = self._attributes.member(instance, name)
            self._flow.watch(member, partial(self._attributes.take_result, result))

    def _iterate(self, result: Cell, instance: Instance) -> None:
        def advance(iterator: Value) -> None:
            if type(iterator) is Collection:
                self._flow.assign(iterator.keys, result)
            elif type(iterator) is Instance:
                self._take_special(result, iterator, "__next__")

        for name in ("__iter__", "__aiter__"):
            if name in instance.cls.family.defined:
                iterators = Cell()
                self._take_special(iterators, instance, name)
                self._flow.watch(iterators, advance)

    def convert(self, result: Cell, to: Conversion, value: Value) -> None:
        if to == "instance" and type(value) is ClassObject:
            self._flow.add(result, value.cls.any_instance)
        elif to == "type" and type(value) is Instance:
            self._flow.add(result, value.cls.itself if value.exact else value.cls.any_subclass)
        elif to == "suspect" and type(value) is Instance:
            self._flow.add(result, value.cls.suspect)
        elif to == "property" and isinstance(value, Handle):
            self._flow.add(result, value.function.handle("property", named=False))
