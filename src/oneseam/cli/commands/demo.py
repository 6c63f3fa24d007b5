from pathlib import Path

import click

from oneseam.cli.options import json_option, progress
from oneseam.cli.output import bold, say, say_json

EXAMPLES = """\b
Examples:
  oneseam demo
  oneseam demo --keep billing
"""


@click.command("demo", epilog=EXAMPLES)
@click.option(
    "--keep", metavar="DIR", type=click.Path(), help="Make the copy in this new folder, and keep it."
)
@json_option
def command(keep: str | None, as_json: bool) -> int:
    """Run the real loop on a copy of a small legacy billing package."""
    from oneseam.cli.account import say_account
    from oneseam.workflows.demo import demo

    folder = Path(click.get_current_context().obj, keep) if keep else None
    with progress() as tell:
        outcome = demo(folder, progress=tell)
    if as_json:
        say_json(outcome)
    else:
        say("In a copy of the sample project: oneseam run -- python -m unittest\n")
        say_account(outcome)
        say(f"{bold('Next:')} in a project of your own, `oneseam run -- python -m pytest -q`")
    return int(outcome.verdict == "red")
