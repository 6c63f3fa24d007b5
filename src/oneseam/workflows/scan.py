"""`scan`: the graph, the heat and the ranking."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from oneseam.graph.build import build_graph
from oneseam.graph.model import Graph, Skipped
from oneseam.graph.outline import Outlines
from oneseam.project.errors import BadInput
from oneseam.project.files import source_files
from oneseam.project.root import Project
from oneseam.rank.heat import NO_HEAT, Heat, HeatSummary
from oneseam.rank.ranking import Ranking, rank
from oneseam.smoke.command import choose_smoke

FileName = str | os.PathLike[str]


@dataclass(frozen=True)
class Scan(Ranking):
    heat: HeatSummary
    files: int
    skipped: list[Skipped]


@dataclass(frozen=True)
class Survey:
    """Everything that a ranking is made from."""

    graph: Graph
    heat: Heat
    outlines: Outlines


def scan(
    project: Project,
    *,
    smoke: Sequence[str] | None = None,
    coverage: FileName | None = None,
    profile: FileName | None = None,
    graph: FileName | None = None,
    candidates: int = 2,
) -> Scan:
    """Rank the project's functions. With `graph`, also write both graphs to that .json or .dot file."""
    if graph:
        from oneseam.graph.export import both_graphs, writer_for

        write = writer_for(Path(graph))
    found = survey(project, smoke=smoke, coverage=coverage, profile=profile)
    project.progress("ranking")
    wanted = candidates if found.heat.measured or graph else 0
    ranking = rank(found.graph, found.heat, found.outlines, project.settings, wanted)
    if graph:
        text = write(both_graphs(found.graph, [candidate.target for candidate in ranking.candidates]))
        (project.directory / graph).write_text(text, encoding="utf-8")
    return Scan(
        **vars(ranking), heat=found.heat.summary, files=len(found.graph.imports), skipped=found.graph.skipped
    )


def survey(
    project: Project,
    *,
    smoke: Sequence[str] | None = None,
    coverage: FileName | None = None,
    profile: FileName | None = None,
) -> Survey:
    """With no data of the user's, the heat is that of the given, configured or remembered smoke."""
    if smoke and coverage:
        raise BadInput("a smoke and --coverage both say which lines ran", hint="give one of them")
    coverage_file, profile_file = (_existing(project, name) if name else None for name in (coverage, profile))
    argv = choose_smoke(project, smoke) if smoke or not (coverage or profile) else None
    graph, heat = _graph_and_smoke_heat(project, argv) if argv else (build_graph(project), NO_HEAT)
    outlines = Outlines(project)
    if coverage_file:
        from oneseam.rank.coverage_data import coverage_heat

        heat = coverage_heat(project, outlines, graph.imports, coverage_file)
    if profile_file:
        from oneseam.rank.profiles import profile_heat

        counted = profile_heat(project, outlines, graph, profile_file)
        summary = replace(counted.summary, stale=heat.summary.stale + counted.summary.stale)
        heat = replace(heat, summary=summary, hits=counted.hits)
    return Survey(graph, heat, outlines)


def _existing(project: Project, name: FileName) -> Path:
    file = project.directory / name
    if not file.is_file():
        raise BadInput(f"there is no file {name}", hint=f"the path is taken from {project.directory}")
    return file


def _graph_and_smoke_heat(project: Project, argv: Sequence[str]) -> tuple[Graph, Heat]:
    from oneseam.rank.coverage_data import smoke_heat
    from oneseam.smoke.heat import measure_heat

    # The smoke has the main thread, which gets the signals; the parsers work beside it.
    with ThreadPoolExecutor(1) as background:
        graph = background.submit(build_graph, replace(project, progress=lambda step: None))
        measured = measure_heat(project, argv, source_files(project))
    return graph.result(), smoke_heat(project, measured.hits, measured.coverage_file, reused=measured.reused)
