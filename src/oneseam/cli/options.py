"""The arguments and options that commands share."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from oneseam.project.root import Project


class SmokeCommand(click.Command):
    """A command whose callback takes the words after `--` as `smoke`, or None if there are none."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        smoke = args[cut + 1 :]
        rest = super().parse_args(ctx, args[:cut])
        ctx.params["smoke"] = smoke or None
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- SMOKE]"]


target_argument = click.argument("target", required=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
verbose_option = click.option(
    "-v", "--verbose", is_flag=True, help="Show the smoke's output, and more detail."
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Stop a run of the smoke that takes longer.",
)
allow_dirty_option = click.option(
    "--allow-dirty", is_flag=True, help="Go on although the file has uncommitted changes."
)


def _echo(chunk: bytes) -> None:
    click.echo(chunk, err=True, nl=False)


@contextlib.contextmanager
def progress(wanted: bool = True) -> Iterator[Callable[[str], None]]:
    if not (wanted and sys.stderr.isatty()):
        yield lambda step: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda step: status.update(Text(step))


@contextlib.contextmanager
def working(
    *,
    verbose: bool = False,
    timeout: float | None = None,
    read_settings: bool = True,
) -> Iterator["Project"]:
    """Open the project, with progress shown on a terminal. Print the result after leaving the block."""
    from oneseam.project.root import open_project

    directory, echo = click.get_current_context().obj, _echo if verbose else None
    with progress(not verbose) as tell:
        yield open_project(directory, timeout=timeout, progress=tell, echo=echo, read_settings=read_settings)
