"""The import graph and the call graph of a project."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING

import msgspec

from oneseam.project.files import is_test

if TYPE_CHECKING:
    import networkx

MODULE = "<module>"


class Use(msgspec.Struct, array_like=True, gc=False):
    """How one caller uses one function. With no refs, it calls a value that it was handed."""

    refs: int = 0
    spellings: list[str] = []
    #: The receiver is unknown, and only the names that are asked of it fit. Such a use has no refs.
    guessed: bool = False


class Skipped(msgspec.Struct, frozen=True):
    path: str
    cause: str


class ClassFamily(msgspec.Struct, array_like=True):
    """Classes that inheritance connects, as targets, with the names that each defines or is assigned."""

    names: dict[str, list[str]]


class Graph(msgspec.Struct, dict=True):
    #: Every function, by target, with its callers. Module level is `file.py::<module>`.
    uses: dict[str, dict[str, Use]]
    #: Every file that was read, the files that it imports, and whether it does so as it loads.
    imports: dict[str, dict[str, bool]]
    families: list[ClassFamily]
    skipped: list[Skipped]

    @property
    def functions(self) -> Iterable[str]:
        return self.uses.keys()

    def refs(self, target: str) -> int:
        return sum([use.refs for use in self.uses[target].values()])

    def test_refs(self, target: str) -> int:
        """The part of the refs that is in tests."""
        return sum([use.refs for caller, use in self.uses[target].items() if in_tests(caller)])

    def callers(self, target: str) -> list[str]:
        return sorted(self.uses[target])

    def guessed_callers(self, target: str) -> list[str]:
        return sorted([caller for caller, use in self.uses[target].items() if use.guessed])

    def callees(self, caller: str) -> list[str]:
        return sorted(target for target, uses in self.uses.items() if caller in uses)

    def transitive_callers(self, target: str) -> list[str]:
        found, pending = {target}, [target]
        while pending:
            new = self.uses.get(pending.pop(), {}).keys() - found
            found |= new
            pending += new
        return sorted(found - {target})

    def family_of(self, class_target: str) -> dict[str, list[str]]:
        """For `file.py::Class`: each class in its family, in any file, with its names."""
        return next((family.names for family in self.families if class_target in family.names), {})

    def call_graph(self) -> "networkx.DiGraph[str]":
        """From caller to callee. Nodes and edges carry `refs`."""
        import networkx

        graph: networkx.DiGraph[str] = networkx.DiGraph()
        graph.add_nodes_from((target, {"refs": self.refs(target)}) for target in self.uses)
        for target, uses in self.uses.items():
            graph.add_edges_from(
                (caller, target, {"refs": use.refs, "guessed": use.guessed}) for caller, use in uses.items()
            )
        return graph

    def import_graph(self) -> "networkx.DiGraph[str]":
        """From importer to imported. An edge is `eager` if the import runs as the file loads."""
        import networkx

        graph: networkx.DiGraph[str] = networkx.DiGraph()
        graph.add_nodes_from(self.imports)
        for path, imported in self.imports.items():
            graph.add_edges_from((path, other, {"eager": eager}) for other, eager in imported.items())
        return graph

    def import_cycles(self) -> list[list[str]]:
        """Groups of files that import one another as they load, largest first."""
        import networkx

        graph = self.import_graph()
        graph.remove_edges_from([edge for edge in graph.edges if not graph.edges[edge]["eager"]])
        groups = (sorted(group) for group in networkx.strongly_connected_components(graph) if len(group) > 1)
        return sorted(groups, key=lambda group: (-len(group), group))


_is_test = functools.cache(is_test)


def in_tests(target: str) -> bool:
    return _is_test(target.rpartition("::")[0])
