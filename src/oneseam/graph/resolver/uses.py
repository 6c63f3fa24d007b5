"""Reading the result: who refers to each function, and who calls it."""

import functools
import posixpath
from collections.abc import Iterable, Iterator

from oneseam.graph.facts import STORED
from oneseam.graph.layout import Importer
from oneseam.graph.model import MODULE, Use
from oneseam.graph.packaging import EntryPoint
from oneseam.graph.resolver.cells import Cell, Value
from oneseam.graph.resolver.guesses import guesses
from oneseam.graph.resolver.hierarchy import definers
from oneseam.graph.resolver.program import Program
from oneseam.graph.resolver.values import Collection, File, Function, Handle, Instance, NamedHandle


class Uses:
    def __init__(self, program: Program, entry_points: Iterable[EntryPoint]) -> None:
        self._program = program
        files = program.files.values()
        self.by_target: dict[str, dict[str, Use]] = {
            function.target: {} for file in files for function in file.functions if function.target
        }
        #: By a fact's owner, whose value for module level is the last index.
        self._callers = {
            file: [*(function.target for function in file.functions), f"{file.path}::{MODULE}"]
            for file in files
        }
        for file in files:
            self._count_mentions(file)
        self._add_iterations()
        self._add_descriptors()
        self._count_calls()
        for entry_point in entry_points:
            self._count_entry_point(entry_point)
        for file, mention, target in guesses(program):
            if (caller := self._callers[file][mention.owner]) != target:
                self.by_target[target].setdefault(caller, Use(0, [mention.spelling], guessed=True))

    def _add(self, caller: str, target: str, refs: int, spelling: str) -> None:
        if not target or target == caller:
            return
        uses = self.by_target[target]
        use = uses.get(caller) or uses.setdefault(caller, Use())
        if spelling not in use.spellings:
            use.spellings.append(spelling)
        if refs and not (caller.startswith(target) and caller[len(target)] == "."):
            use.refs += refs

    def _count_mentions(self, file: File) -> None:
        callers, cells = self._callers[file], file.cells
        for mention in file.facts.mentions:
            # By target, since a getter and its setter, or two overloads, are one function.
            found: dict[str, bool] = {}
            for value in cells[mention.cell].values:
                if isinstance(value, Handle):
                    named = type(value) is NamedHandle
                    if value.access == "getter" or (named and not mention.spelling.endswith(STORED)):
                        found[value.function.target] = named or value.function.target in found
            for target, named in found.items():
                self._add(callers[mention.owner], target, mention.count * named, mention.spelling)

    def _count_calls(self) -> None:
        counted, wrappers = set(), functools.cache(_wrappers)
        for file, call, function, implicit in self._program.operations.reached:
            caller, refs = self._callers[file][call.owner], 0
            # Calling a class or an instance mentions no function, so that ref is counted here.
            if implicit and (key := (file, call.cell, function.target)) not in counted:
                counted.add(key)
                refs = 1
            self._add(caller, function.target, refs, call.spelling)
            if function.fact.wrappers:
                for wrapper in wrappers(function):
                    self._add(caller, wrapper.target, 0, call.spelling)

    def _add_iterations(self) -> None:
        """A generator's body runs for whoever iterates over it, who need not be whoever called it."""
        generators = {
            file.cells[function.fact.yields]: function.target
            for file in self._callers
            for function in file.functions
            if function.fact.yields
        }
        for file, callers in self._callers.items():
            for cell, owner in file.facts.iterations:
                for value in _iterators(file.cells[cell]):
                    if type(value) is Collection:
                        self._add(callers[owner], generators.get(value.items, ""), 0, "")

    def _add_descriptors(self) -> None:
        """A decorator that is a class with `__get__` runs the function from there."""
        for function in (function for file in self._callers for function in file.functions):
            for value in _decorated_as(function):
                for cls in definers(value, "__get__") if type(value) is Instance else ():
                    self._add(f"{cls.file.path}::{cls.fact.qualname}.__get__", function.target, 0, "")

    def _count_entry_point(self, entry_point: EntryPoint) -> None:
        program = self._program
        module = program.modules.find(Importer(posixpath.dirname(entry_point.file)), 0, entry_point.module)
        cell = Cell((module,) if module else ())
        for name in entry_point.names:
            receivers, cell = cell.values, Cell()
            for receiver in receivers:
                program.attributes.read(cell, name, receiver)
            program.flow.settle()
        for target in dict.fromkeys(
            value.function.target for value in cell.values if isinstance(value, Handle)
        ):
            self._add(f"{entry_point.file}::{MODULE}", target, 1, "")


def _iterators(iterated: Cell) -> Iterator[Value]:
    for value in iterated.values:
        if type(value) is Instance and (methods := value.members.get("__iter__")):
            for function in (method.function for method in methods.values if isinstance(method, Handle)):
                yield from function.file.cells[function.fact.result].values
        else:
            yield value


def _decorated_as(function: Function) -> list[Value]:
    return [value for cell in function.fact.wrappers for value in function.file.cells[cell].values]


def _wrappers(function: Function) -> list[Function]:
    """The closures that decorators put in the function's place."""
    given = (value.function for value in _decorated_as(function) if isinstance(value, Handle))
    return [closure for closure in given if closure.fact.is_closure]
