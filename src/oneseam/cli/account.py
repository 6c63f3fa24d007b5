"""The account of a `run`, for a reviewer."""

import shlex

from oneseam.cli.extraction import say_extraction
from oneseam.cli.output import bold, say
from oneseam.project.target import Target
from oneseam.workflows.run import Run


def say_account(outcome: Run) -> None:
    say(f"{bold('Target')}  {outcome.target}")
    for sentence in outcome.why:
        say(f"        {sentence}")
    say(f"{bold('Tape')}    {outcome.tape} ({'recorded now' if outcome.recorded else 'kept as it was'})\n")
    say_extraction(outcome)


def next_step(outcome: Run) -> str:
    if outcome.commits:
        return f"review {' and '.join(outcome.commits)}; then `oneseam run` takes the next seam"
    paths = shlex.join([outcome.tape, Target(outcome.target).path])
    return f"read the diff and commit it (`git add {paths}`); then `oneseam run` takes the next seam"
