"""`report`: a plan for a clean-up, from the ranking, the seams and the tapes."""

import shlex
from collections.abc import Sequence

from oneseam.graph.model import in_tests
from oneseam.graph.outline import lines_of
from oneseam.graph.sites import call_sites
from oneseam.project.root import Project
from oneseam.project.target import Function, Target, first_line
from oneseam.rank.ranking import Ranking, rank
from oneseam.report.hazards import hazards_near
from oneseam.report.model import Callee, Candidate, Listing, NextStep, Report, Row
from oneseam.report.quoting import quoted
from oneseam.report.rows import Rows
from oneseam.report.strength.results import kept_strengths
from oneseam.report.tapes import read_tapes, summary_of
from oneseam.report.unreached import statement_lines, unreached_in
from oneseam.seam.source import Source, read
from oneseam.smoke.command import PYTHON, ROOT, choose_smoke, holds_secret, portable
from oneseam.tape.model import Tape
from oneseam.workflows.default_target import begun_targets
from oneseam.workflows.report_seams import Planner
from oneseam.workflows.scan import FileName, Survey, survey

EXAMPLE_SMOKE = "python -m pytest -q"


def report(
    project: Project,
    *,
    smoke: Sequence[str] | None = None,
    coverage: FileName | None = None,
    profile: FileName | None = None,
    candidates: int = 3,
) -> Report:
    """Changes no source and no tape. `oneseam.report.formats.render` turns the result into text."""
    found = survey(project, smoke=smoke, coverage=coverage, profile=profile)
    project.progress("ranking")
    ranking = rank(found.graph, found.heat, found.outlines, project.settings, candidates)
    tape_files, unread_tapes = read_tapes(project)
    tapes = {tape.target: tape for tape in tape_files.values()}
    begun = list(begun_targets(project, ranking, tapes, has_heat=found.heat.measured))
    chosen = list(dict.fromkeys([*begun, *(each.target for each in ranking.candidates)]))[:candidates]
    rows = Rows(ranking, chosen, found.heat, found.outlines)
    top = {row.target: row for row in rows.top()}
    studied = [_candidate(project, found, top[target], tapes.get(target)) for target in chosen]
    # Later commands remember a smoke, unless the settings name another.
    argv = choose_smoke(project, smoke)
    knows_smoke = argv is not None and argv == choose_smoke(project)
    return Report(
        project=project.root.name,
        files=len(found.graph.imports),
        functions=len(rows.functions),
        heat=found.heat.summary,
        smoke=_spelt(project, argv) if argv and found.heat.summary.source == "smoke" else "",
        next_step=_next_step(found, ranking, studied, bool(begun), knows_smoke),
        ranking=list(top.values()),
        candidates=studied,
        tapes=[summary_of(file, tape, found.outlines) for file, tape in tape_files.items()],
        unread_tapes=unread_tapes,
        strengths=kept_strengths(project, list(tapes.values())),
        never_run=rows.never_run(tapes),
        import_cycles=found.graph.import_cycles(),
        skipped=found.graph.skipped,
    )


def _spelt(project: Project, argv: Sequence[str]) -> str:
    if holds_secret(argv):
        return ""
    return shlex.join(word.replace(PYTHON, "python").replace(ROOT, ".") for word in portable(project, argv))


def _next_step(
    found: Survey, ranking: Ranking, studied: list[Candidate], begun: bool, knows_smoke: bool
) -> NextStep:
    if not found.heat.measured and not begun:
        return NextStep("no-smoke", [], None, f"oneseam report -- {EXAMPLE_SMOKE}")
    if not studied:
        return NextStep("no-seam", [], None, f"oneseam report -- {EXAMPLE_SMOKE}")
    first = studied[0]
    command = shlex.join(["oneseam", "run", "--target", first.row.target])
    if not knows_smoke and not begun:
        command += " -- SMOKE"
    if ranking.tied and not begun:
        return NextStep("tie", ranking.tied, None, command)
    return NextStep("extract", [first.row.target], first.seams[0] if first.seams else None, command)


def _candidate(project: Project, found: Survey, row: Row, tape: Tape | None) -> Candidate:
    target = Target(row.target)
    project.progress(f"planning {target}")
    source, function = found.outlines.of(target.path).source, found.outlines.definition(target)
    assert function, "the ranking found a seam in it"
    smoke_ran, taped = found.heat.lines_run(target.path), tape.lines_run(source) if tape else None
    # A tape may hold only a sample of the calls, but it alone decides which seams `extract` takes.
    ran = taped if smoke_ran is None else smoke_ran
    planner = Planner(project, target, source, smoke_ran, taped)
    sites = call_sites(found.outlines, found.graph, target)
    others = (each for each in found.graph.callees(target) if each != target)
    callees = [Callee(each, found.graph.uses[each][target].guessed) for each in others]
    return Candidate(
        row,
        callers=sorted(sites, key=lambda site: (in_tests(site.caller), site.guessed, -site.refs)),
        callees=sorted(callees, key=lambda callee: (in_tests(callee.target), callee.guessed)),
        hazards=hazards_near(project, found.graph, target),
        seams=planner.best_seams(),
        unreached=None if ran is None else unreached_in(read(source), function, ran),
        plan=planner.commits(),
        listing=_listing(found, target, read(source), function),
    )


def _listing(found: Survey, target: Target, source: Source, function: Function) -> Listing:
    start = first_line(function)
    lines = [
        quoted(source, source.line(number).rstrip("\r\n")) for number in range(start, lines_of(function).stop)
    ]
    if found.heat.lines_run(target.path) is None:
        return Listing(start, lines, {})
    tests = found.heat.tests_by_line(target.path)
    return Listing(start, lines, {line: tests.get(line, 0) for line in sorted(statement_lines(function))})
