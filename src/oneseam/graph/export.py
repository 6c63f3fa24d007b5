"""Both graphs in one file: networkx's node-link JSON, or Graphviz's DOT."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import networkx

from oneseam.graph.model import Graph
from oneseam.project.errors import BadInput

Writer = Callable[["networkx.DiGraph[str]"], str]


def writer_for(file: Path) -> Writer:
    writers = {".json": _node_link, ".dot": _dot, ".gv": _dot}
    if file.suffix.lower() not in writers:
        raise BadInput(f"the format of {file.name} is not clear", hint="end the name in .json or .dot")
    return writers[file.suffix.lower()]


def both_graphs(graph: Graph, candidates: Sequence[str]) -> "networkx.DiGraph[str]":
    """Files and functions have different names, so the two graphs lie side by side, told apart by `kind`."""
    calls, imports = graph.call_graph(), graph.import_graph()
    both: networkx.DiGraph[str] = networkx.DiGraph(
        import_cycles=graph.import_cycles(),
        transitive_callers={target: graph.transitive_callers(target) for target in candidates},
    )
    both.add_nodes_from(imports, kind="file")
    both.add_nodes_from(calls.nodes(data=True), kind="function")
    both.add_edges_from(imports.edges(data=True), kind="import")
    both.add_edges_from(calls.edges(data=True), kind="call")
    return both


def _node_link(graph: "networkx.DiGraph[str]") -> str:
    return json.dumps(networkx.node_link_data(graph, edges="edges")) + "\n"


def _dot(graph: "networkx.DiGraph[str]") -> str:
    return "".join(f"{line}\n" for line in _dot_lines(graph))


def _dot_lines(graph: "networkx.DiGraph[str]") -> Iterator[str]:
    cycle_of = {path: index for index, cycle in enumerate(graph.graph["import_cycles"]) for path in cycle}
    candidates = graph.graph["transitive_callers"]
    upstream = {caller for callers in candidates.values() for caller in callers}
    yield "digraph oneseam {"
    yield "  rankdir=LR;"
    for node, data in graph.nodes(data=True):
        look = {"shape": "note" if data["kind"] == "file" else "box"}
        if node in candidates or node in upstream:
            look |= {"style": "filled", "fillcolor": "gold" if node in candidates else "lightyellow"}
        yield f"  {_quoted(node)} {_attributes(data | look)};"
    for source, destination, data in graph.edges(data=True):
        look = {} if data.get("refs") or data.get("eager") else {"style": "dashed"}
        if data.get("eager") and source in cycle_of and cycle_of[source] == cycle_of.get(destination):
            look["color"] = "red"
        yield f"  {_quoted(source)} -> {_quoted(destination)} {_attributes(data | look)};"
    yield "}"


def _attributes(data: dict[str, object]) -> str:
    return "[" + ", ".join(f"{name}={_quoted(str(value))}" for name, value in data.items()) + "]"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
