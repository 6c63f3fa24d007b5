"""The account of an extract, for `extract` and `run`."""

from typing import TYPE_CHECKING

from oneseam.cli.output import bold, say, say_diff
from oneseam.cli.verdicts import say_verdict

if TYPE_CHECKING:
    from oneseam.workflows.extract import Extraction


def say_extraction(extraction: "Extraction", *, verbose: bool = False) -> None:
    path = extraction.target.path
    say_diff(extraction.diff)
    say()
    say(f"{bold('Proved:')} with {extraction.helper} inlined, {extraction.target.name} is what it was.")
    say_verdict(extraction.verification, verbose=verbose)
    if not extraction.written:
        say(f"{path} was not changed.")
        return
    moved, run = extraction.moved_lines, extraction.moved_lines_run
    missed = ", ".join(str(line) for line in moved if line not in run)
    rest = f"; the proof alone covers line{'s' * (',' in missed)} {missed}" if missed else ""
    say(f"Those calls ran {len(run)} of the {len(moved)} moved statement{'s' * (len(moved) > 1)}{rest}.")
    change = f"{extraction.complexity_before} → {extraction.complexity_after}"
    say(f"Cognitive complexity of {extraction.target.name}: {change}.")
    say(f"{bold('Wrote')} {extraction.helper} to {path}.")
