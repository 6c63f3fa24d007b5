"""All the files together: connects their facts, and lets the values flow."""

from collections.abc import Mapping
from functools import partial

from oneseam.graph.facts import BY_KEY, Kind
from oneseam.graph.layout import Layout
from oneseam.graph.resolver.attributes import Attributes
from oneseam.graph.resolver.cells import Flow
from oneseam.graph.resolver.collections import insert
from oneseam.graph.resolver.fixtures import connect_fixtures
from oneseam.graph.resolver.hierarchy import link_classes
from oneseam.graph.resolver.modules import Modules
from oneseam.graph.resolver.operations import Operations
from oneseam.graph.resolver.values import Collection, File


class Program:
    def __init__(self, files: Mapping[str, File], layout: Layout) -> None:
        self.files = files
        self.classes = [cls for file in self.files.values() for cls in file.classes]
        self.flow = Flow()
        self.modules = Modules(self.flow, layout, self.files)
        spelled = {attribute.name for file in files.values() for attribute in file.facts.attributes}
        self.attributes = Attributes(self.flow, self.modules, spelled)
        self.operations = Operations(self.flow, self.attributes)

        # Names first: there can be no instance until every class knows its bases.
        for file in self.files.values():
            self._connect_names(file)
        self.flow.settle()
        link_classes(self.classes)
        self.attributes.hierarchy_is_linked()
        for file in self.files.values():
            self._connect_objects(file)
        connect_fixtures(self.flow, files)
        self.flow.settle()

    def _connect_names(self, file: File) -> None:
        flow, facts, cells = self.flow, file.facts, file.cells
        for source, destination in facts.aliases:
            flow.alias(cells[source], cells[destination])
        for source, destination in facts.assignments:
            flow.assign(cells[source], cells[destination])
        for function in file.functions:
            flow.add(cells[function.fact.cell], function.handle("plain", named=True))
        for cls in file.classes:
            flow.add(cells[cls.fact.cell], cls.itself)
        self.modules.connect(file)
        read, element = self.attributes.read, self.operations.element
        for attribute in facts.attributes:
            flow.watch(cells[attribute.receiver], partial(read, cells[attribute.cell], attribute.name))
        for fact in facts.elements:
            if fact.position == BY_KEY:  # a base may be written `Generic[T]`
                flow.watch(cells[fact.collection], partial(element, cells[fact.cell], fact.position))

    def _connect_objects(self, file: File) -> None:
        flow, facts, cells = self.flow, file.facts, file.cells
        attributes, operations = self.attributes, self.operations
        for function in facts.functions:
            if function.positional and function.kind not in (Kind.FUNCTION, Kind.STATIC_METHOD):
                cls = file.classes[function.class_index]
                own = cls.any_subclass if function.kind is Kind.CLASS_METHOD else cls.any_instance
                flow.add(cells[function.positional[0]], own)
                file.own_cells.add(function.positional[0])
        for use in facts.supers:
            file.own_cells.add(use.cell)
            flow.add(cells[use.cell], file.classes[use.class_index].super)
        for made in facts.collections:
            parts = [cells[part] for part in made.parts]
            flow.add(cells[made.cell], Collection(cells[made.items], cells[made.keys], parts))
        for call in facts.calls:
            flow.watch(cells[call.callee], partial(operations.call, file, call))
        for fact in facts.elements:
            if fact.position != BY_KEY:
                flow.watch(
                    cells[fact.collection], partial(operations.element, cells[fact.cell], fact.position)
                )
        for store in facts.stores:
            flow.watch(cells[store.receiver], partial(attributes.store, cells[store.value], store.name))
        for entry in facts.inserts:
            flow.watch(cells[entry.collection], partial(insert, flow, cells[entry.key], cells[entry.value]))
        for change in facts.conversions:
            flow.watch(cells[change.source], partial(operations.convert, cells[change.cell], change.to))
        for dispatch in facts.dispatches:
            flow.watch(cells[dispatch.receiver], partial(attributes.dispatch, cells[dispatch.cell], dispatch))
