"""From a project to its graph, doing again only what a change has made necessary."""

import contextlib
import gc
import os
from collections.abc import Iterator, Mapping

import msgspec

from oneseam.graph import cache
from oneseam.graph.facts import FileFacts, Unreadable
from oneseam.graph.model import Graph, Skipped
from oneseam.graph.packaging import read_packaging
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
        from oneseam.graph.resolver.resolve import resolve

        graph = resolve(_facts(project, sources, digests), skipped, packaging, project.root.name)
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
    project: Project, sources: Mapping[str, bytes], digests: Mapping[str, bytes]
) -> Iterator[tuple[str, FileFacts | Unreadable]]:
    """The cached ones come first, so that the caller has work while the others are parsed."""
    from oneseam.graph.parsing import parsing

    decode = msgspec.msgpack.Decoder(FileFacts | Unreadable).decode
    encoded = cache.load(project, "facts", dict[bytes, bytes]) or {}
    new = {key: sources[path] for path, key in digests.items() if key not in encoded}
    with parsing(new) as parsed:
        yield from ((path, decode(encoded[key])) for path, key in digests.items() if key not in new)
        encoded |= parsed()
    if new:
        cache.save(project, "facts", {key: encoded[key] for key in digests.values()})
    yield from ((path, decode(encoded[key])) for path, key in digests.items() if key in new)


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Millions of small objects are made, and none becomes garbage before the end."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This moves them to the oldest generation unseen, or the next allocation would look at them all.
        gc.freeze()
        gc.unfreeze()
        if was_enabled:
            gc.enable()
