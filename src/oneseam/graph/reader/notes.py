"""Writing facts down. Each method gives the cell of its result, and skips what is known to be empty."""

from collections import deque
from collections.abc import Callable, Iterable

from oneseam.graph.facts import (
    BY_ITERATION,
    NOTHING,
    AttributeFact,
    CollectionFact,
    Conversion,
    ConversionFact,
    ElementFact,
    FileFacts,
    GlobalFact,
)


class Notes:
    def __init__(self) -> None:
        self.facts = FileFacts()
        #: Function bodies, which are read once the scopes around them are complete.
        self.postponed: deque[Callable[[], None]] = deque()
        #: How the computed strings in some variables start and end, for `getattr`.
        self.string_ends: dict[int, tuple[str, str]] = {}
        #: Cells that hold no function by its name, so that reading them is not worth a note.
        self.variables: set[int] = set()
        #: For each narrowed variable, the cell that it had before.
        self.originals: dict[int, int] = {}
        self.has_star_import = False
        self._known: dict[tuple[object, ...], int] = {}

    def cell(self) -> int:
        self.facts.cells += 1
        return self.facts.cells - 1

    def assign(self, source: int, destination: int) -> None:
        if source and destination and source != destination:
            self.facts.assignments.append((source, destination))

    def variable(self, *sources: int) -> int:
        """A new cell, to which more can be assigned later."""
        cell = self.cell()
        self.variables.add(cell)
        for source in sources:
            self.assign(source, cell)
        return cell

    def alias(self, source: int) -> int:
        cell = self.cell()
        self.facts.aliases.append((source, cell))
        return cell

    def either(self, sources: Iterable[int]) -> int:
        distinct = [source for source in dict.fromkeys(sources) if source]
        if len(distinct) < 2:
            return distinct[0] if distinct else NOTHING
        cell = self.cell()
        self.facts.aliases += [(source, cell) for source in distinct]
        if self.variables.issuperset(distinct):
            self.variables.add(cell)
        return cell

    def global_name(self, name: str) -> int:
        if not (cell := self._known.get((name,))):
            cell = self._known[name,] = self.cell()
            self.facts.globals.append(GlobalFact(cell, name))
        return cell

    def attribute(self, receiver: int, name: str) -> int:
        if not receiver:
            return NOTHING
        if not (cell := self._known.get((receiver, name))):
            cell = self._known[receiver, name] = self.cell()
            self.facts.attributes.append(AttributeFact(cell, receiver, name))
        return cell

    def element(self, collection: int, position: int = BY_ITERATION) -> int:
        if not collection:
            return NOTHING
        if not (cell := self._known.get((collection, position))):
            cell = self._known[collection, position] = self.cell()
            self.facts.elements.append(ElementFact(cell, collection, position))
        return cell

    def converted(self, source: int, to: Conversion) -> int:
        if not source:
            return NOTHING
        if not (cell := self._known.get((to, source))):
            cell = self._known[to, source] = self.cell()
            self.facts.conversions.append(ConversionFact(cell, source, to))
            self.variables.add(cell)
        return cell

    def narrowed(self, original: int, instances: int) -> int:
        """A variable that has been tested for being one of these instances."""
        cell = self.either([original, self.converted(instances, "suspect")])
        self.originals[cell] = self.originals.get(original, original)
        return cell

    def collection(self, items: int, keys: int, parts: Iterable[int] = ()) -> int:
        cell = self.cell()
        self.facts.collections.append(CollectionFact(cell, items, keys, list(parts)))
        return cell

    def sequence(self, *sources: int) -> int:
        items = self.variable(*sources)
        return self.collection(items, items)

    def mapping(self, keys: Iterable[int], values: Iterable[int]) -> int:
        return self.collection(self.variable(*values), self.variable(*keys))

    def record(self, parts: list[int]) -> int:
        """A tuple, whose elements keep their positions."""
        if not any(parts):
            return NOTHING
        items = self.variable(*parts)
        return self.collection(items, items, parts)
