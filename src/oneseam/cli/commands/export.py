"""`oneseam export`"""

import shlex

import click

from oneseam.cli.options import json_option, target_argument, working
from oneseam.cli.output import bold, say, say_json

EXAMPLES = """\b
Examples:
  oneseam export
  oneseam export total -o tests/test_total.py
"""


@click.command("export", epilog=EXAMPLES)
@target_argument
@click.option(
    "-o", "--output", metavar="FILE", type=click.Path(dir_okay=False), help="Where to write the tests."
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@json_option
def command(target: str | None, output: str | None, force: bool, as_json: bool) -> int:
    """Write the calls on TARGET's tape that have plain inputs and no effects as an ordinary pytest file."""
    from oneseam.workflows.export import export

    with working() as project:
        done = export(project, target, output=output, force=force)
    if as_json:
        say_json(done)
        return 0
    say(f"Wrote {done.exported} tests of {bold(done.target)} to {done.file}")
    say(f"  Calls left out, for objects, effects, large values or as repeats: {done.left_out}")
    say(f"{bold('Next:')} run `pytest {shlex.quote(done.file)}`; a call that relied on a mock will fail")
    return 0
