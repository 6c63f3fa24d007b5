import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from oneseam.cli.options import json_option, target_argument, timeout_option, working
from oneseam.cli.output import say, say_json
from oneseam.report.markdown_text import code, fenced, text

if TYPE_CHECKING:
    from oneseam.workflows.brief import Brief

EXAMPLES = """\b
Examples:
  oneseam brief
  oneseam brief billing.py::total > brief.md
"""
SHOWN_DRIFTS = 10


@click.command("brief", epilog=EXAMPLES)
@target_argument
@json_option
@timeout_option
def command(target: str | None, as_json: bool, timeout: float | None) -> int:
    """Print one function, its best seams, the rules, any drift and the command to check with."""
    from oneseam.workflows.brief import brief

    with working(timeout=timeout) as project:
        task = brief(project, target)
    if as_json:
        say_json(task)
    else:
        say("\n\n".join(_sections(task)))
    return 0


def _sections(task: "Brief") -> Iterator[str]:
    yield f"# One step in {code(task.target)}"
    yield fenced("\n".join(f"{number:4} {line}".rstrip() for number, line in task.source.items()))
    yield "## Best seams"
    yield (
        "\n".join(
            "{}. Lines {}-{}: ".format(number, *seam.lines)
            + code(f"{seam.name}({', '.join(seam.inputs)})")
            + f", complexity {seam.complexity_before} → {seam.complexity_after}. To take it: "
            + code(shlex.join(["oneseam", "extract", task.target, "--seam", str(number)]))
            for number, seam in enumerate(task.seams, 1)
        )
        or "None is worth extracting."
    )
    yield "## Rules"
    yield "\n".join(f"- {text(rule)}" for rule in task.rules)
    if verdict := task.verification:
        yield f"## The tape is {verdict.verdict}"
        found = [drift.line for drift in verdict.drifts[:SHOWN_DRIFTS]]
        found += [f"Blind spot: {spot}" for spot in verdict.blind_spots]
        yield fenced("\n".join(found)) if found else "No drift."
    else:
        yield "## There is no tape yet"
        yield "Before any edit, record one with a command that exercises the function:"
        yield fenced(f"oneseam record {shlex.quote(task.target)} -- SMOKE", "sh")
    yield "## Check with"
    yield fenced(task.check, "sh")
