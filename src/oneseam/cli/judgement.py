"""The gate's judgement for a terminal, for a pull request, and as GitHub annotations."""

import click

from oneseam.cli.output import bold, say, verdict_word
from oneseam.cli.verdicts import say_verdict
from oneseam.gate.rule import Rule
from oneseam.report import markdown_text as markdown
from oneseam.workflows.gate import Judgement

COLOURS = {"pass": "green", "fail": "red", "skip": "yellow"}
SET_ASIDE = "To set the patch aside and lose nothing: `git stash -u` (commits stay on their branch)."
SHOWN_CHANGES = 20


def say_judgement(judgement: Judgement, *, verbose: bool) -> None:
    say(f"The patch since {judgement.base[:10]}:")
    for rule in judgement.rules:
        say(f"  {click.style(rule.decision, fg=COLOURS[rule.decision])}  {rule.name:15}  {rule.observation}")
        if rule.next_step:
            say(f"{'':25}{bold('next:')} {rule.next_step}")
    for verdict in judgement.tapes:
        say()
        say_verdict(verdict, verbose=verbose)
    for target in judgement.behaviour_changes:
        say(f"\n{bold('Behaviour change')} in {target}, old → new:")
        for line in _changes(judgement, target):
            say(f"  {line}")
    say(f"\n{verdict_word(judgement.verdict)}: {_headline(judgement)}")
    if judgement.verdict == "red":
        say(SET_ASIDE)


def as_markdown(judgement: Judgement) -> str:
    rows = [
        [rule.name, "**fail**" if rule.decision == "fail" else rule.decision]
        + [markdown.text(cell) for cell in (rule.observation, rule.next_step)]
        for rule in judgement.rules
    ]
    parts = [
        f"### oneseam gate is {judgement.verdict}: {_headline(judgement)}",
        markdown.table(["Rule", "Decision", "Observation", "Next step"], rows),
    ]
    for verdict in judgement.tapes:
        drifts = [drift.line for drift in verdict.drifts[:SHOWN_CHANGES]]
        for title, lines in [("Drift", drifts), ("Blind spots", verdict.blind_spots)]:
            if lines:
                parts += [f"{title} in {markdown.code(verdict.target)}:", markdown.fenced("\n".join(lines))]
    for target in judgement.behaviour_changes:
        changes = markdown.fenced("\n".join(_changes(judgement, target)))
        parts += [f"**Behaviour change** in {markdown.code(target)}, old → new:", changes]
    return "\n\n".join([*parts, *[SET_ASIDE] * (judgement.verdict == "red")]) + "\n"


def as_annotations(judgement: Judgement, prefix: str) -> list[str]:
    """`prefix` is the root's path in its repository, which is where GitHub starts."""
    lines = [_annotation(rule, prefix) for rule in judgement.rules if rule.decision == "fail"]
    for target in judgement.behaviour_changes:
        message = "\n".join([target, *_changes(judgement, target)])
        lines.append(f"::warning title=oneseam behaviour change::{_data(message)}")
    level = "error" if judgement.verdict == "red" else "notice"
    ending = f" {SET_ASIDE}" if judgement.verdict == "red" else ""
    return [*lines, f"::{level} title=oneseam gate::{_data(_headline(judgement) + ending)}"]


def _headline(judgement: Judgement) -> str:
    if judgement.verdict == "red":
        return "the patch is rejected."
    return f"the patch is accepted{', as a behaviour change' if judgement.behaviour_changes else ''}."


def _changes(judgement: Judgement, target: str) -> list[str]:
    drifts = judgement.behaviour_changes[target]
    more = [f"and {len(drifts) - SHOWN_CHANGES} more"] * (len(drifts) > SHOWN_CHANGES)
    return [drift.line for drift in drifts[:SHOWN_CHANGES]] + more or ["no taped call differs"]


def _annotation(rule: Rule, prefix: str) -> str:
    properties = {
        "file": rule.path and prefix + rule.path,
        "line": rule.line,
        "title": f"oneseam {rule.name}",
    }
    spelt = ",".join(
        f"{name}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    next_step = f"\nNext: {rule.next_step}" if rule.next_step else ""
    return f"::error {spelt}::{_data(rule.observation + next_step)}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
