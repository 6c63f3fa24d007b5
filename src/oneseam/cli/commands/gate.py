import os

import click

from oneseam.cli.options import json_option, timeout_option, verbose_option, working
from oneseam.cli.output import say, say_json

EXAMPLES = """\b
Examples:
  oneseam gate
  oneseam gate --base origin/main --taped-only --format github
  oneseam gate --intended billing.py::total
"""


@click.command("gate", epilog=EXAMPLES)
@click.option("--base", default="HEAD", metavar="REF", help="Compare with the merge base with REF [HEAD].")
@click.option("--taped-only", is_flag=True, help="Hold only taped functions to the rules.")
@click.option(
    "--intended", multiple=True, metavar="TARGET", help="Accept its re-recorded tape (for reviewers)."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "github"]),
    default="text",
    help="github prints annotations, and adds the Markdown to the job's summary.",
)
@json_option
@verbose_option
@timeout_option
def command(
    base: str,
    taped_only: bool,
    intended: tuple[str, ...],
    form: str,
    as_json: bool,
    verbose: bool,
    timeout: float | None,
) -> int:
    """Judge committed, staged, unstaged and untracked changes together. Changes nothing."""
    from oneseam.cli.judgement import as_annotations, as_markdown, say_judgement
    from oneseam.project.git import git
    from oneseam.workflows.gate import gate

    with working(verbose=verbose, read_settings=False) as project:
        judgement = gate(project, base=base, taped_only=taped_only, intended=intended, timeout=timeout)
    if as_json:
        say_json(judgement)
    elif form == "text":
        say_judgement(judgement, verbose=verbose)
    elif form == "markdown":
        say(as_markdown(judgement))
    else:
        prefix = os.fsdecode(git(project.root, "rev-parse", "--show-prefix")).removesuffix("\n")
        say("\n".join(as_annotations(judgement, prefix)))
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary, "a", encoding="utf-8") as stream:
                stream.write(as_markdown(judgement))
    return int(judgement.verdict == "red")
