"""Hits from cProfile's data, or from call counts in a CSV or JSON file."""

import marshal
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path

import msgspec

from oneseam.graph.model import Graph
from oneseam.graph.outline import Outlines
from oneseam.project.errors import BadInput
from oneseam.project.root import Project
from oneseam.project.target import Target, first_line
from oneseam.rank.counts import FORMS, Count, parse_counts
from oneseam.rank.heat import Heat, HeatSummary, Stale
from oneseam.rank.paths import changed_since, match_paths

MAX_PROFILE_BYTES = 200_000_000
#: By file, first line and name: primitive calls, all calls, and then times and callers.
Stats = dict[tuple[str, int, str], tuple[int, int, float, float, object]]


def profile_heat(project: Project, outlines: Outlines, graph: Graph, file: Path) -> Heat:
    if file.stat().st_size > MAX_PROFILE_BYTES:
        raise BadInput(
            f"{file.name} is over the limit of {MAX_PROFILE_BYTES:,} bytes", hint="sum it by function"
        )
    data = file.read_bytes()
    stale: list[Stale] = []
    notes: list[str] = []
    if data[:1] in (b"{", b"\xfb") and b"\0" in data:  # a dict in marshal's format
        hits, stale = _from_stats(project, outlines, graph.imports, _parse_stats(data, file.name))
    else:
        hits, notes = _from_counts(project, graph, parse_counts(data, file.name))
    if not hits:
        raise BadInput(f"{file.name} names none of this project's functions", hint=" ".join(notes) or FORMS)
    others = {Target(target).path for target in hits} - {entry.path for entry in stale}
    stale += changed_since(project.root, file, others)
    return Heat(HeatSummary("profile", "calls", stale=stale, notes=notes), hits)


def _parse_stats(data: bytes, name: str) -> Stats:
    try:
        return msgspec.convert(marshal.loads(data), Stats)
    except (EOFError, ValueError, TypeError, MemoryError, msgspec.ValidationError) as error:
        raise BadInput(
            f"{name} is not whole cProfile data: {error}", hint="write it with `python -m cProfile -o FILE`"
        ) from None


def _from_stats(
    project: Project, outlines: Outlines, files: Collection[str], stats: Stats
) -> tuple[Counter[str], list[Stale]]:
    paths = match_paths(project.root, files, {file for file, _, _ in stats})
    hits: Counter[str] = Counter()
    stale = {}
    for (file, line, name), (_, calls, *_) in stats.items():
        if not (path := paths.get(file)) or name.startswith("<"):
            continue
        try:
            functions = outlines.of(path).functions
        except BadInput:
            continue
        namesakes = [qualname for qualname in functions if f".{qualname}".endswith(f".{name}")]
        here = [qualname for qualname in namesakes if line in map(first_line, functions[qualname])]
        if namesakes and not here:
            stale[path] = Stale(
                path, f"{name} is no longer at line {line}, so it was found by name", used=True
            )
        if len(matches := here or namesakes) == 1:
            hits[f"{path}::{matches[0]}"] += calls
    return hits, sorted(stale.values(), key=lambda entry: entry.path)


def _from_counts(project: Project, graph: Graph, counts: list[Count]) -> tuple[Counter[str], list[str]]:
    by_name = defaultdict(list)
    for target in map(Target, graph.functions):
        by_name[target.name].append(target)
    paths = match_paths(project.root, graph.imports, {count.path for count in counts if count.path})
    hits: Counter[str] = Counter()
    unknown: list[str] = []
    ambiguous: list[str] = []
    for count in counts:
        matches = _matches(by_name[count.name.rpartition(".")[2]], count, paths.get(count.path))
        if len(matches) == 1:
            hits[matches[0]] += count.calls
        else:
            (ambiguous if matches else unknown).append(f"{count.path}::{count.name}".removeprefix("::"))
    notes = [
        f"Left out, {why}: {', '.join(names[:5])}{f' and {len(names) - 5} more' if len(names) > 5 else ''}."
        for why, names in [("as not in this project", unknown), ("as fitting several functions", ambiguous)]
        if names
    ]
    return hits, notes


def _matches(namesakes: list[Target], count: Count, path: str | None) -> list[Target]:
    """Those with the exact name, else those whose dotted name ends in it."""
    if count.path:
        namesakes = [target for target in namesakes if target.path == path]
        if exact := [target for target in namesakes if target.qualname == count.name]:
            return exact
    dotted = {target: _dotted(target) for target in namesakes}
    exact = [target for target in namesakes if dotted[target] == count.name]
    return exact or [target for target in namesakes if f".{dotted[target]}".endswith(f".{count.name}")]


def _dotted(target: Target) -> str:
    module = target.path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return f"{module}.{target.qualname}"
