"""`oneseam verify`"""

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
from oneseam.cli.verdicts import say_verdict

EXAMPLES = """\b
Examples:
  oneseam verify
  oneseam verify total -v
  oneseam verify --quick
"""


@click.command("verify", cls=SmokeCommand, epilog=EXAMPLES)
@target_argument
@click.option("--quick", is_flag=True, help="Run only the pytest or unittest tests that reach the target.")
@timeout_option
@verbose_option
@json_option
def command(
    target: str | None,
    smoke: list[str] | None,
    quick: bool,
    timeout: float | None,
    verbose: bool,
    as_json: bool,
) -> int:
    """Run the smoke again, and compare TARGET's calls with its tape. With no TARGET, check every tape."""
    from oneseam.workflows.verify import verify

    with working(verbose=verbose, timeout=timeout) as project:
        verification = verify(project, target, quick=quick, smoke=smoke)
    if as_json:
        say_json(verification)
    else:
        for verdict in verification.tapes:
            say_verdict(verdict, verbose)
        if verification.verdict == "red":
            say(f"{bold('Next:')} revert the code. `oneseam record --update` is only for an intended change")
    return int(verification.verdict == "red")
