"""From a project to its graph, doing again only what a change has made necessary."""

import contextlib
import gc
import os
from collections.abc import Iterator, Mapping

import msgspec

from oneseam.graph import cache
from oneseam.graph.facts import FileFacts, Unreadable
from oneseam.graph.model import Graph, Skipped
from oneseam.graph.packaging import Packaging, read_packaging
from oneseam.project.files import project_files, python_sources
from oneseam.project.root import Project
from oneseam.project.target import MAX_SOURCE_BYTES


def build_graph(project: Project) -> Graph:
    project.progress("reading the sources")
    paths = project_files(project)
    sources, skipped = _read(project, python_sources(project, paths))
    digests = {path: cache.digest(source) for path, source in sources.items()}
    packaging = read_packaging(project, paths)
    inputs = cache.digest(ascii((project.root.name, digests, skipped, packaging)).encode())
    with _collector_paused():
        if graph := cache.load(project, "graph", Graph, inputs):
            return graph
        facts = _facts(project, sources, digests, skipped)
        project.progress("resolving names")
        graph = _resolve(project, facts, packaging, skipped)
        cache.save(project, "graph", graph, inputs)
    return graph


def _read(project: Project, paths: list[str]) -> tuple[dict[str, bytes], list[Skipped]]:
    sources, skipped = {}, []
    for path in paths:
        if (printable := path.encode(errors="replace").decode()) != path:
            skipped.append(Skipped(printable, "its name is not valid UTF-8"))
            continue
        try:
            with open(os.path.join(project.root, path), "rb") as file:
                if os.fstat(file.fileno()).st_size > MAX_SOURCE_BYTES:
                    skipped.append(Skipped(path, f"it is over the limit of {MAX_SOURCE_BYTES:,} bytes"))
                else:
                    sources[path] = file.read()
        except OSError as error:
            skipped.append(Skipped(path, f"it cannot be read: {error.strerror}"))
    return sources, skipped


def _facts(
    project: Project, sources: Mapping[str, bytes], digests: Mapping[str, bytes], skipped: list[Skipped]
) -> dict[str, FileFacts]:
    """Adds the files that cannot be parsed to `skipped`."""
    from oneseam.graph.parsing import parse_all

    encoded = cache.load(project, "facts", dict[bytes, bytes]) or {}
    if new := {key: sources[path] for path, key in digests.items() if key not in encoded}:
        encoded |= parse_all(new)
        cache.save(project, "facts", {key: encoded[key] for key in digests.values()})
    decoder = msgspec.msgpack.Decoder(FileFacts | Unreadable)
    facts = {}
    for path, key in digests.items():
        if isinstance(found := decoder.decode(encoded[key]), Unreadable):
            skipped.append(Skipped(path, found.cause))
        else:
            facts[path] = found
    return facts


def _resolve(
    project: Project, facts: Mapping[str, FileFacts], packaging: Packaging, skipped: list[Skipped]
) -> Graph:
    from oneseam.graph.layout import Layout
    from oneseam.graph.resolver.program import Program
    from oneseam.graph.resolver.uses import Uses, class_families

    layout = Layout([*facts, *(file.path for file in skipped)], project.root.name, packaging.import_roots)
    program = Program(facts, layout)
    return Graph(
        Uses(program, packaging.entry_points).by_target,
        {path: program.modules.imports_of(file) for path, file in program.files.items()},
        class_families(program),
        sorted(skipped, key=lambda file: file.path),
    )


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Millions of small objects are made, and none becomes garbage before the end."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
