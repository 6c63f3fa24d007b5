import click

from oneseam.cli.options import (
    SmokeCommand,
    allow_dirty_option,
    json_option,
    timeout_option,
    verbose_option,
    working,
)
from oneseam.cli.output import bold, say, say_json

EXAMPLES = """\b
Examples:
  oneseam run -- python -m pytest -q
  oneseam run --commit
  oneseam run --target billing.py::total --name _apply_discount -- python smoke.py
"""


@click.command("run", cls=SmokeCommand, epilog=EXAMPLES)
@click.option("--target", metavar="TARGET", help="Work on this function, not the ranking's pick.")
@click.option("--name", metavar="NAME", help="Name the helper.")
@click.option("--commit", is_flag=True, help="Commit the tape, then the extract.")
@allow_dirty_option
@json_option
@verbose_option
@timeout_option
def command(
    target: str | None,
    name: str | None,
    commit: bool,
    allow_dirty: bool,
    as_json: bool,
    verbose: bool,
    timeout: float | None,
    smoke: list[str] | None,
) -> int:
    """Rank the functions, record the top one, extract one helper, and write it if the tape stays green."""
    from oneseam.cli.account import next_step, say_account
    from oneseam.workflows.run import run

    with working(verbose=verbose, timeout=timeout) as project:
        outcome = run(project, target, smoke=smoke, name=name, commit=commit, allow_dirty=allow_dirty)
    if as_json:
        say_json(outcome)
    else:
        say_account(outcome)
        if outcome.written:
            say(f"{bold('Next:')} {next_step(outcome)}")
    return int(outcome.verdict == "red")
