"""`oneseam strength`."""

import click

from oneseam.cli import options
from oneseam.cli.output import say, say_json

EXAMPLES = """\b
Examples:
  oneseam strength
  oneseam strength billing.py::total -- python -m pytest -q
  oneseam strength total --limit 0 --jobs 4
"""


@click.command("strength", cls=options.SmokeCommand, epilog=EXAMPLES)
@options.target_argument
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=100,
    show_default=True,
    metavar="N",
    help="Try at most N faults, drawn evenly. 0 tries all.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    default=1,
    metavar="N",
    help="Try N at once, each in its own copy, if the smoke shares no port, database or outside file.",
)
@options.timeout_option
@click.option("-v", "--verbose", is_flag=True, help="Also list the faults that only the tape catches.")
@options.json_option
def command(
    target: str | None,
    limit: int,
    jobs: int,
    timeout: float | None,
    verbose: bool,
    as_json: bool,
    smoke: list[str] | None,
) -> int:
    """Make small faults in TARGET, in a copy of the project, and count those that its tape catches."""
    from oneseam.report.as_text import as_text
    from oneseam.report.strength.prose import account
    from oneseam.workflows.strength import strength

    with options.working(timeout=timeout) as project:
        result = strength(project, target, smoke=smoke, limit=limit, jobs=jobs)
    if as_json:
        say_json(result)
    else:
        say(as_text(account(result, with_catches=verbose)).removesuffix("\n"))
    return 0
