"""`oneseam record`"""

import click

from oneseam.cli.options import (
    SmokeCommand,
    json_option,
    target_argument,
    timeout_option,
    verbose_option,
    working,
)
from oneseam.cli.output import bold, say, say_json
from oneseam.cli.verdicts import say_blind_spots, say_drifts

EXAMPLES = """\b
Examples:
  oneseam record billing.py::total -- python -m pytest -q
  oneseam record total --cases cases/total
  oneseam record total --shape-only --stable lines.tax --stable lines.total
  oneseam record total --update
"""


@click.command("record", cls=SmokeCommand, epilog=EXAMPLES)
@target_argument
@click.option("--cases", metavar="DIR", type=click.Path(), help="Call it once for each JSON file in DIR.")
@click.option(
    "--update", is_flag=True, help="Replace the tape, after an intended change, and show what changes."
)
@click.option("--shape-only", is_flag=True, help="Pin keys, types and None-ness, and no values.")
@click.option(
    "--stable", multiple=True, metavar="PATH", help="With --shape-only: pin the values at PATH too."
)
@click.option("--volatile", multiple=True, metavar="PATH", help="Compare only the shape at PATH.")
@timeout_option
@verbose_option
@json_option
def command(
    target: str | None,
    smoke: list[str] | None,
    cases: str | None,
    update: bool,
    shape_only: bool,
    stable: tuple[str, ...],
    volatile: tuple[str, ...],
    timeout: float | None,
    verbose: bool,
    as_json: bool,
) -> int:
    """Record TARGET's real calls on a tape in tapes/. With no TARGET, that of the ranking's pick."""
    from oneseam.workflows.record import record

    with working(verbose=verbose, timeout=timeout) as project:
        recording = record(
            project,
            target,
            smoke=smoke,
            cases=cases,
            update=update,
            shape_only=shape_only,
            stable=stable,
            volatile=volatile,
        )
    if as_json:
        say_json(recording)
        return 0
    say(f"Recorded {bold(recording.target)} on {recording.tape}")
    say(
        f"  {recording.calls:,} calls, {recording.calls_in_full:,} of them in full, which run "
        f"{recording.statements_run} of its {recording.statements} statements"
    )
    say_blind_spots(recording.blind_spots)
    if recording.replaced:
        say(
            "What changed, old → new:" if recording.changes else "Nothing that the old tape held has changed."
        )
        say_drifts(recording.changes, verbose)
    say(f"{bold('Next:')} commit the tape, then `oneseam seams` to see what could become a helper")
    return 0
