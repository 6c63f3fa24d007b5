"""The `oneseam` command: finds the subcommand, and turns every failure into a message and an exit code."""

import gc
import importlib
import io
import itertools
import os
import signal
import sys
from typing import NoReturn

import click

from oneseam.cli.output import show_error
from oneseam.project.errors import BadInput, OneseamError

COMMANDS = {
    "run": "Scan, record, extract one helper and verify it.",
    "demo": "Do all of that on a copy of a sample project.",
    "scan": "Rank functions by refs × hits.",
    "record": "Record a function's real calls on a tape.",
    "seams": "List what could become a helper, best first.",
    "extract": "Extract one helper: prove, verify, then write.",
    "verify": "Check the code against its tapes.",
    "promote": "Move an extracted helper to another module.",
    "gate": "Judge anyone's patch.",
    "brief": "Print what a coding agent needs for one step.",
    "report": "Write a plan for a clean-up.",
    "strength": "Measure which faults a tape would catch.",
    "show": "Print a tape readably.",
    "export": "Write a tape's plain calls as a pytest file.",
}
EXAMPLES = """\b
Examples:
  oneseam demo
  oneseam run -- python -m pytest -q
  oneseam record billing.py::total -- python -m unittest
  oneseam extract total --lines 40-52 --name _apply_discount
  oneseam gate --base origin/main

\b
Exit codes: 0 done or green, 1 red, 2 bad input, 3 stopped on purpose.
Completion: eval "$(_ONESEAM_COMPLETE=bash_source oneseam)"   (or zsh_source, fish_source)
"""


class LazyGroup(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"oneseam.cli.commands.{cmd_name}").command
        command.short_help = COMMANDS[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=LazyGroup, epilog=EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "directory", default=".", metavar="DIR", type=click.Path(), help="Start in DIR.")
@click.version_option(package_name="oneseam")
@click.pass_context
def group(context: click.Context, directory: str) -> None:
    """Make one small refactoring step provably safe."""
    context.obj = directory


def _as_ours(error: Exception) -> OneseamError:
    if isinstance(error, OneseamError):
        return error
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "oneseam"
        return BadInput(error.format_message(), hint=f"see `{command} --help`", code="usage")
    if os.environ.get("ONESEAM_DEBUG"):
        raise error
    if isinstance(error, OSError):
        return BadInput(str(error), hint="check the path, its permissions and the free space", code="system")
    return OneseamError(
        f"oneseam itself failed: {type(error).__name__}: {error}",
        hint="please report it, with the traceback that ONESEAM_DEBUG=1 prints",
        code="internal",
    )


def _wants_json(words: list[str]) -> bool:
    """From the words themselves, since the failure may be that they could not be parsed."""
    return "--json" in words or "--format=json" in words or ("--format", "json") in itertools.pairwise(words)


def main() -> NoReturn:
    # Syntax trees are many small objects that live until exit; looking for cycles in them is wasted.
    gc.set_threshold(100_000, 50, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Unwinding stops the smoke and removes temporary files, which being killed outright would not.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    arguments = sys.argv[1:]
    ours = arguments[: arguments.index("--")] if "--" in arguments else arguments
    try:
        status = group.main(arguments or ["--help"], "oneseam", standalone_mode=False)
    except click.Abort:
        click.echo("Interrupted.", err=True)
        status = 130
    except Exception as error:
        failure = _as_ours(error)
        show_error(failure, as_json=_wants_json(ours))
        status = failure.exit_code
    gc.freeze()
    sys.exit(status)
