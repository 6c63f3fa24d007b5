"""`oneseam extract`."""

import gc
import re

import click

from oneseam.cli import options
from oneseam.cli.output import bold, say, say_json

EXAMPLES = """\b
Examples:
  oneseam extract                        the best seam of the taped function
  oneseam extract total --seam 2 --name _apply_discount
  oneseam extract total --lines 40-52
  oneseam extract total --lines 61 --expr 'round(net * rate, 2)'
  oneseam extract total --diff | git apply
"""


def _line_range(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text.strip())
    first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 1 <= first <= last:
        raise click.BadParameter(f"{text!r} is not a range of lines such as 40-52")
    return first, last


@click.command("extract", epilog=EXAMPLES)
@options.target_argument
@click.option("--seam", type=click.IntRange(1), metavar="N", help="Take seam N of `oneseam seams`.")
@click.option("--lines", callback=_line_range, metavar="A-B", help="Take the statements on these lines.")
@click.option("--expr", metavar="TEXT", help="Take this expression, wherever it is on those lines.")
@click.option("--name", metavar="NAME", help="Name the helper.")
@click.option("--diff", is_flag=True, help="Only print the proved patch. Needs no tape.")
@options.allow_dirty_option
@options.timeout_option
@options.verbose_option
@options.json_option
def command(
    target: str | None,
    seam: int | None,
    lines: tuple[int, int] | None,
    expr: str | None,
    name: str | None,
    diff: bool,
    allow_dirty: bool,
    timeout: float | None,
    verbose: bool,
    as_json: bool,
) -> int:
    """Extract one helper from TARGET: prove it, verify it against the tape, and only then write it."""
    from oneseam.workflows.extract import extract, preview

    if diff:
        # The process is about to end, and nearly all that it makes is syntax trees that stay in use.
        gc.disable()
        with options.working() as project:
            planned = preview(project, target, seam=seam, lines=lines, expr=expr, name=name)
        if as_json:
            say_json(
                {
                    "target": planned.target,
                    "helper": planned.edit.helper,
                    "diff": planned.diff,
                    "verdict": None,
                }
            )
        else:
            click.echo(planned.patch, nl=False)
        return 0

    from oneseam.cli.extraction import say_extraction

    with options.working(verbose=verbose, timeout=timeout) as project:
        done = extract(project, target, seam=seam, lines=lines, expr=expr, name=name, allow_dirty=allow_dirty)
    if as_json:
        say_json(done)
    else:
        say_extraction(done, verbose=verbose)
        advice = (
            "review the diff and commit it"
            if done.written
            else "`oneseam verify` shows if it drifts without the edit"
        )
        say(f"{bold('Next:')} {advice}.")
    return int(not done.written)
