"""`oneseam seams`."""

import shlex
from typing import TYPE_CHECKING

import click

from oneseam.cli import options
from oneseam.cli.output import bold, dim, say, say_json

if TYPE_CHECKING:
    from oneseam.seam.model import Seam, Selection
    from oneseam.workflows.seams import Seams

EXAMPLES = """\b
Examples:
  oneseam seams
  oneseam seams billing.py::total --refused
"""


@click.command("seams", epilog=EXAMPLES)
@options.target_argument
@click.option("--refused", is_flag=True, help="Also say why other blocks were refused.")
@options.json_option
def command(target: str | None, refused: bool, as_json: bool) -> int:
    """List the blocks and expressions of TARGET that could become a helper, best first."""
    from oneseam.workflows.seams import seams

    with options.working() as project:
        found = seams(project, target)
    if as_json:
        say_json(found)
        return 0
    _say_seams(found)
    if refused:
        say(f"\n{bold('Refused:')}" if found.refused else "\nNo block was refused.")
        for each in found.refused:
            where, refusal = _where(each.selection), each.refusal
            say(f"  {where}: line {refusal.line}: {refusal.reason} {dim(f'[{refusal.code}]')}")
    if found.seams:
        preview = "" if found.taped else " --diff"
        say(f"\n{bold('Next:')} oneseam extract {shlex.quote(found.target)} --seam 1{preview}")
    return 0


def _say_seams(found: "Seams") -> None:
    if not found.seams:
        say(f"{found.target} has no seam worth extracting{' that its tape reaches' * found.taped}.")
        return
    say(bold(found.target))
    for number, seam in enumerate(found.seams, 1):
        flow = f"({', '.join(seam.inputs)}){' → ' * bool(seam.outputs)}{', '.join(seam.outputs)}"
        say(f"\n{number:>3}. {bold(seam.name)}{flow}")
        say(f"     {_where(seam.selection)}")
        say(dim(f"     {_facts(seam)}"))


def _where(selection: "Selection") -> str:
    ranges = (part.lines for part in (selection, *selection.repeats))
    places = ", ".join(f"{first}-{last}" if first < last else str(first) for first, last in ranges)
    text = " ".join((selection.expr or "").split())
    shortened = text if len(text) <= 70 else text[:69] + "…"
    return f"line{'s' * (not places.isdigit())} {places}{': ' * bool(text)}{shortened}"


def _facts(seam: "Seam") -> str:
    effects = "pure" if seam.pure else "does I/O" if seam.does_io else "not pure"
    taped = (
        "no tape" if seam.taped_lines is None else f"{seam.taped_lines} of {seam.statement_lines} lines taped"
    )
    return f"{seam.kind}, {effects}, {taped}, complexity {seam.complexity_before} → {seam.complexity_after}"
