"""`oneseam scan`."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from oneseam.cli.options import SmokeCommand, json_option, timeout_option, verbose_option, working
from oneseam.cli.output import bold, dim, say, say_json

if TYPE_CHECKING:
    from oneseam.rank.ranking import Examined
    from oneseam.workflows.scan import Scan

EXAMPLES = """\b
Examples:
  oneseam scan -- python -m pytest -q
  oneseam scan --coverage .coverage
  oneseam scan --profile calls.csv
  oneseam scan --graph graph.dot
"""
_HITS = {"calls": "calls", "tests": "the tests that reached it", "ran": "1 if it ran"}
_LISTED = 10


@click.command("scan", cls=SmokeCommand, epilog=EXAMPLES)
@click.option("--coverage", metavar="FILE", help="Take heat from coverage.py data, and run nothing.")
@click.option("--profile", metavar="FILE", help="Take hits from cProfile data, or CSV or JSON call counts.")
@click.option("--graph", metavar="FILE", help="Write the import and call graphs, as .json or .dot.")
@click.option(
    "--top",
    type=click.IntRange(1),
    default=5,
    metavar="N",
    help="How many candidates to show.",
    show_default=True,
)
@timeout_option
@verbose_option
@json_option
def command(
    coverage: str | None,
    profile: str | None,
    graph: str | None,
    top: int,
    timeout: float | None,
    verbose: bool,
    as_json: bool,
    smoke: list[str] | None,
) -> int:
    """Rank functions by refs × hits, or by refs alone if there is no heat."""
    from oneseam.workflows.scan import scan

    with working(verbose=verbose, timeout=timeout) as project:
        result = scan(project, smoke=smoke, coverage=coverage, profile=profile, graph=graph, candidates=top)
    if as_json:
        say_json(result)
        return 0
    say(f"{len(result.functions):,} functions in {result.files:,} files.")
    if result.heat.source == "none":
        _say_refs(result, max(top, _LISTED))
    else:
        _say_ranking(result, None if verbose else _LISTED)
    _say_warnings(result, None if verbose else _LISTED)
    if graph:
        say(f"\nWrote the graphs to {graph}.")
    say(f"\n{_conclusion(result)}")
    return 0


def _say_refs(result: "Scan", limit: int) -> None:
    rows = [((f.refs, f.test_refs), f.target) for f in result.functions[:limit]]
    _say_table("By refs alone, since there is no heat", ("refs", "in tests"), rows)


def _say_ranking(result: "Scan", limit: int | None) -> None:
    heat = result.heat
    reused = ", reused since nothing has changed" if heat.reused else ""
    say(f"Score = max(refs, 1) × hits. Hits are {_HITS[heat.unit]}, from the {heat.source}{reused}.")
    _say_examined("Candidates", result.candidates)
    _say_examined("Passed over", result.passed_over[:limit])
    _say_rest(result.passed_over, limit)


def _say_examined(title: str, functions: Sequence["Examined"]) -> None:
    rows = [
        (
            (f.score, f.refs, f.test_refs, f.hits, f.lines, f.complexity),
            f"{f.target}  {dim(f'({f.reason})')}" if f.reason else f.target,
        )
        for f in functions
    ]
    _say_table(title, ("score", "refs", "in tests", "hits", "lines", "complexity"), rows)


def _say_table(title: str, headings: Sequence[str], rows: Sequence[tuple[Sequence[int], str]]) -> None:
    if not rows:
        return
    figures = [headings, *([f"{figure:,}" for figure in row] for row, _ in rows)]
    widths = [max(map(len, column)) for column in zip(*figures, strict=True)]
    header, *lines = ("  ".join(map(str.rjust, row, widths)) for row in figures)
    say(f"\n{bold(title)}")
    say(dim(f"  {header}  function"))
    for line, (_, name) in zip(lines, rows, strict=True):
        say(f"  {line}  {name}")


def _say_warnings(result: "Scan", limit: int | None) -> None:
    stale = [
        f"{f.path}: {f.cause}; its heat is {'used' if f.used else 'left out'}" for f in result.heat.stale
    ]
    skipped = [f"{file.path}: {file.cause}" for file in result.skipped]
    for title, lines in [("Heat", result.heat.notes), ("Stale heat", stale), ("Skipped", skipped)]:
        if lines:
            say(f"\n{click.style(title, fg='yellow', bold=True)}")
            say("\n".join(f"  {line}" for line in lines[:limit]))
            _say_rest(lines, limit)


def _say_rest(entries: Sequence[object], limit: int | None) -> None:
    if limit and len(entries) > limit:
        say(dim(f"  and {len(entries) - limit:,} more, which -v shows"))


def _conclusion(result: "Scan") -> str:
    if result.heat.source == "none":
        return f"{bold('Next:')} add a smoke, as in `oneseam scan -- python -m pytest -q`"
    if not result.pick and not result.tied:
        return f"{bold('No pick:')} no function that ran has a seam worth extracting."
    best = result.pick or result.tied[0]
    outcome = f"{bold('Pick:')} {best}" if result.pick else f"{bold('Tie:')} {', '.join(result.tied)}"
    smoke = "" if result.heat.source == "smoke" else " -- SMOKE"
    return f"{outcome}\n{bold('Next:')} oneseam run --target {shlex.quote(best)}{smoke}"
