"""`oneseam show`"""

import itertools
import shlex
import sys
from typing import TYPE_CHECKING

import click

from oneseam.cli.options import json_option, target_argument, working
from oneseam.cli.output import bold, dim, say, say_json
from oneseam.cli.verdicts import say_blind_spots

if TYPE_CHECKING:
    from oneseam.workflows.show import Showing

EXAMPLES = """\b
Examples:
  oneseam show
  oneseam show total -k test_refund -v
"""
LINE_LENGTH = 110


@click.command("show", epilog=EXAMPLES)
@target_argument
@click.option(
    "-k", "test", default="", metavar="TEXT", help="Only the tests or cases with TEXT in their name."
)
@click.option("-v", "--verbose", is_flag=True, help="Show all that the tape holds of each value.")
@json_option
def command(target: str | None, test: str, verbose: bool, as_json: bool) -> int:
    """Print TARGET's tape, call by call. With no TARGET, the newest tape."""
    from oneseam.workflows.show import show

    with working() as project:
        showing = show(project, target, test=test)
    if as_json:
        say_json(showing)
    else:
        _say_showing(showing, sys.maxsize if verbose else LINE_LENGTH)
    return 0


def _say_showing(showing: "Showing", length: int) -> None:
    from oneseam.tape.showing import describe_call

    smoke = f"the cases in {showing.cases}" if showing.cases else shlex.join(showing.smoke)
    say(f"{bold(showing.target)} on {showing.tape}")
    say(f"  {showing.signature}")
    say(f"  Smoke: {smoke} (Python {showing.python})")
    say(
        f"  Calls: {showing.calls:,}. Tests: {showing.tests:,}. Shown in full below: {len(showing.sample):,}."
    )
    if showing.changed_since:
        say("  Its file has changed since; `oneseam verify` tells whether its behaviour has.")
    say_blind_spots(showing.blind_spots)
    for test, calls in itertools.groupby(showing.sample, key=lambda call: call.test):
        say(f"\n{bold(test)}")
        for call in calls:
            first, *details = describe_call(showing.target.rpartition("::")[2], call, length)
            say(f"  {first}")
            for detail in details:
                say(dim(f"      {detail}"))
