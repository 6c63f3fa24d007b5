"""Python's scoping: which bindings a name can mean at the point where it is read."""

import builtins
import unicodedata
from collections.abc import Iterable

from oneseam.graph.facts import (
    MODULE_LEVEL,
    NO_CLASS,
    NOTHING,
    CallFact,
    FunctionFact,
    MentionFact,
)
from oneseam.graph.reader.notes import Notes

Bindings = dict[str, int]
_BUILTINS = frozenset(dir(builtins))


class Scope:
    #: Where in the file's facts the function and the class around this code are.
    owner = MODULE_LEVEL
    class_index = NO_CLASS
    #: The start of the qualified names that are defined here.
    prefix = ""
    eager = True
    conditional = False

    def __init__(self, notes: Notes) -> None:
        self.notes = notes
        #: The bindings that reach the statement being read.
        self.live: Bindings = {}
        #: The bindings at the top of the loop being read, which its later rounds change.
        self.loop_entry: Bindings = {}
        self.mentions: dict[tuple[int, str], int] = {}
        #: Names declared global or nonlocal, with the cells that they share.
        self.shared: Bindings = {}
        #: Names with an annotation, which holds for their later values too.
        self.declared: Bindings = {}

    def read(self, name: str) -> int:
        raise NotImplementedError

    def read_from_inside(self, name: str) -> int:
        """What a class body or a comprehension sees, which runs at once."""
        return self.read(name)

    def read_later(self, name: str) -> int:
        """What a function that is defined here sees, whenever it is called."""
        raise NotImplementedError

    def bind(self, name: str, cell: int) -> None:
        self.live[name] = cell
        self.notes.assign(cell, self.shared.get(name) or self.loop_entry.get(name, NOTHING))

    def merge(self, branches: Iterable[Bindings]) -> None:
        """Go on with whatever any of these branches left bound."""
        self.live, *others = branches
        for other in others:
            for name, cell in other.items():
                if (known := self.live.setdefault(name, cell)) != cell:
                    self.live[name] = self.notes.either((known, cell))

    def mention(self, cell: int, spelling: str) -> None:
        if cell:
            self.mentions[cell, spelling] = self.mentions.get((cell, spelling), 0) + 1

    def call(self, callee: int, positional: list[int], by_keyword: Bindings, spelling: str) -> int:
        if not callee:
            return NOTHING
        cell = self.notes.cell()
        self.notes.facts.calls.append(CallFact(cell, callee, positional, by_keyword, self.owner, spelling))
        return cell

    def iterate(self, collection: int) -> int:
        if collection:
            self.notes.facts.iterations.append((collection, self.owner))
        return self.notes.element(collection)

    def qualified(self, name: str) -> str:
        """As Python names it, which folds letters such as the micro sign."""
        return unicodedata.normalize("NFKC", self.prefix + name)

    def mangled(self, name: str) -> str:
        """`__x` belongs to its class alone: a subclass's `__x` does not override it."""
        if not name.startswith("__") or name.endswith("__") or self.class_index == NO_CLASS:
            return name
        class_name = self.notes.facts.classes[self.class_index].qualname.rpartition(".")[2]
        return f"_{class_name.lstrip('_')}{name}"

    def close(self) -> None:
        self.notes.facts.mentions += [
            MentionFact(cell, self.owner, spelling, count)
            for (cell, spelling), count in self.mentions.items()
        ]


class ModuleScope(Scope):
    def read(self, name: str) -> int:
        return self.live.get(name) or self.read_later(name)

    def read_later(self, name: str) -> int:
        if name in self.live or name not in _BUILTINS or self.notes.has_star_import:
            return self.notes.global_name(name)
        return NOTHING


class InnerScope(Scope):
    def __init__(self, parent: Scope) -> None:
        super().__init__(parent.notes)
        self.parent = parent
        self.owner = parent.owner
        self.class_index = parent.class_index
        self.prefix = parent.prefix
        self.eager = parent.eager

    def read(self, name: str) -> int:
        return self.live.get(name) or self.parent.read_from_inside(name)


class ClassScope(InnerScope):
    """Its names are invisible to the functions and comprehensions inside it."""

    def read_from_inside(self, name: str) -> int:
        return self.parent.read_from_inside(name)

    def read_later(self, name: str) -> int:
        return self.parent.read_later(name)


class ComprehensionScope(InnerScope):
    def read_later(self, name: str) -> int:
        return self.live.get(name) or self.parent.read_later(name)


class FunctionScope(InnerScope):
    def __init__(self, parent: Scope, function: FunctionFact) -> None:
        super().__init__(parent)
        self.function = function
        self.eager = False
        self._bindings: dict[str, list[int]] = {}
        self._captured: Bindings = {}
        self._free: Bindings = {}

    def read(self, name: str) -> int:
        if cell := self.live.get(name) or self.shared.get(name):
            return cell
        if name in self._bindings:
            return self.notes.either(self._bindings[name])
        if name not in self._free:
            self._free[name] = self.parent.read_later(name)
        return self._free[name]

    def read_later(self, name: str) -> int:
        if name in self.shared or name not in self._bindings:
            return self.shared.get(name) or self.parent.read_later(name)
        if name not in self._captured:
            self._captured[name] = self.notes.either(self._bindings[name])
        return self._captured[name]

    def bind(self, name: str, cell: int) -> None:
        super().bind(name, cell)
        self._bindings.setdefault(name, []).append(cell)

    def close(self) -> None:
        # A name that is bound anywhere in a function is local in all of it, even above the binding.
        for name in self._free.keys() & self._bindings.keys():
            self.mentions.pop((self._free[name], name), None)
        super().close()
