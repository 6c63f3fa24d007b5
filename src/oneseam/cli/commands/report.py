"""`oneseam report`."""

from pathlib import Path
from typing import Literal

import click

from oneseam.cli.options import SmokeCommand, json_option, timeout_option, verbose_option, working
from oneseam.cli.output import json_document, say, say_json
from oneseam.project.errors import BadInput

Format = Literal["text", "markdown", "html", "json"]

EXAMPLES = """\b
Examples:
  oneseam report -- python -m pytest -q
  oneseam report -o plan.html
  oneseam report --format markdown | gh issue create --title "Clean-up" --body-file -
"""
_BY_SUFFIX: dict[str, Format] = {".md": "markdown", ".html": "html", ".htm": "html", ".json": "json"}
_NEVER_WRITTEN = (".py", ".pyi", ".pyw", ".jsonl", ".toml")


@click.command("report", cls=SmokeCommand, epilog=EXAMPLES)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "markdown", "html", "json"]),
    help="The default follows FILE's suffix, or else is text.",
)
@click.option("-o", "--output", metavar="FILE", help="Write the report there, not to stdout.")
@click.option("--coverage", metavar="FILE", help="Take heat from coverage.py data, and run nothing.")
@click.option("--profile", metavar="FILE", help="Take hits from cProfile data, or CSV or JSON call counts.")
@click.option(
    "--top",
    type=click.IntRange(1, 20),
    default=3,
    metavar="N",
    help="How many candidates to plan.",
    show_default=True,
)
@timeout_option
@verbose_option
@json_option
def command(
    format_name: Format | None,
    output: str | None,
    coverage: str | None,
    profile: str | None,
    top: int,
    timeout: float | None,
    verbose: bool,
    as_json: bool,
    smoke: list[str] | None,
) -> int:
    """Write a plan for a clean-up. It changes no source and no tape."""
    from oneseam.project.atomic import write_atomically
    from oneseam.report.formats import render
    from oneseam.workflows.report import report

    if as_json and format_name not in (None, "json"):
        raise BadInput(f"--json and --format {format_name} ask for different things", hint="give one of them")
    by_suffix = _BY_SUFFIX.get(Path(output or "").suffix.lower(), "text")
    chosen: Format = "json" if as_json else format_name or by_suffix
    with working(verbose=verbose, timeout=timeout) as project:
        file = _destination(project.directory, output) if output not in (None, "-") else None
        plan = report(project, smoke=smoke, coverage=coverage, profile=profile, candidates=top)
    text = json_document(plan) + "\n" if chosen == "json" else render(plan, chosen)
    if file:
        write_atomically(file, text.encode(errors="backslashreplace"), durable=False)
        if as_json:
            say_json(plan)
        else:
            say(f"Wrote {output}.")
    elif chosen == "text":
        say(text.removesuffix("\n"))
    else:
        # These formats are UTF-8 whatever the terminal's encoding.
        click.echo(text.encode(errors="backslashreplace"), nl=False)
    return 0


def _destination(directory: Path, output: str) -> Path:
    """Checked before the smoke runs, which may take long."""
    from oneseam.project.atomic import require_writable

    file = directory / output
    if file.resolve().suffix.lower() in _NEVER_WRITTEN:
        raise BadInput(
            f"{output} is named like a source, a tape or settings", hint="try plan.html or plan.md"
        )
    if not file.parent.is_dir() or (file.exists() and not file.is_file()):
        raise BadInput(f"cannot write a file at {output}", hint="name a plain file in a folder that exists")
    require_writable(file)
    return file
