"""How a verdict reads on a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from oneseam.cli.output import bold, dim, say, say_diff, verdict_word

if TYPE_CHECKING:
    from oneseam.tape.verdict import Drift, Verdict

SHOWN_DRIFTS = 20
_BEYOND = ("the network", "a child process's work", "a database connection")


def say_verdict(verdict: "Verdict", verbose: bool = False) -> None:
    compared = f"{verdict.calls_in_full:,} calls compared in full"
    if verdict.calls_by_checksum:
        compared += f", {verdict.calls_by_checksum:,} more by checksum"
    if verdict.quick:
        compared += " (quick: only the tests that reach it were run)"
    say(f"{verdict_word(verdict.verdict)} {bold(verdict.target)}: {compared}")
    say_drifts(verdict.drifts, verbose)
    for line in (*verdict.smoke_failure.splitlines(), *verdict.notes):
        say(f"  {line}")
    say_blind_spots(verdict.blind_spots)


def say_drifts(drifts: Sequence["Drift"], verbose: bool) -> None:
    for drift in drifts if verbose else drifts[:SHOWN_DRIFTS]:
        say(drift.line.replace("\n", "\\n"))
        if verbose and drift.diff:
            say_diff(drift.diff)
    if not verbose and drifts[SHOWN_DRIFTS:]:
        say(dim(f"… and {len(drifts) - SHOWN_DRIFTS:,} more; -v shows them all, each with a diff"))


def say_blind_spots(spots: Sequence[str]) -> None:
    for spot in spots:
        say(f"  Blind spot: {spot}")
    if any(spot in _BEYOND for spot in spots):
        say(dim("  A tape cannot see past the process. Put a seam there first, and fake what is behind it."))
