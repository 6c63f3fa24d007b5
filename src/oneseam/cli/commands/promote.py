"""`oneseam promote`."""

import click

from oneseam.cli import options
from oneseam.cli.output import bold, say, say_diff, say_json

EXAMPLES = """\b
Examples:
  oneseam promote _to_cents --to billing.money
  oneseam promote billing/totals.py::_to_cents --to billing/money.py
"""


@click.command("promote", epilog=EXAMPLES)
@click.argument("helper")
@click.option("--to", required=True, metavar="MODULE", help="A new or existing module: dotted, or a path.")
@options.allow_dirty_option
@options.timeout_option
@options.verbose_option
@options.json_option
def command(
    helper: str, to: str, allow_dirty: bool, timeout: float | None, verbose: bool, as_json: bool
) -> int:
    """Move HELPER to another module with the imports that it needs, and leave an import behind."""
    from oneseam.cli.verdicts import say_verdict
    from oneseam.workflows.promote import promote

    with options.working(verbose=verbose, timeout=timeout) as project:
        done = promote(project, helper, to=to, allow_dirty=allow_dirty)
    if as_json:
        say_json(done)
        return int(not done.written)
    say_diff(done.diff)
    say()
    for verdict in done.verifications:
        say_verdict(verdict, verbose=verbose)
    if done.written:
        say(f"{bold('Moved')} {done.helper.name} to {done.destination}.")
        say(f"{bold('Next:')} review the diff and commit both files.")
    else:
        say("Neither file was changed.")
    return int(not done.written)
