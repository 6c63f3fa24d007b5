"""How many faults in each project's pick its tape catches, against its own tests.

usage: python benchmarks/strength.py [--limit N] [PROJECT ...]
"""

import argparse
import shutil
import sys
from pathlib import Path

from corpus import PROJECTS, checkout, scratch
from timing import table

import oneseam
from oneseam.project.target import Target
from oneseam.report.strength.results import Strength

SAMPLE = "sample_repo"


def measure(name: str, limit: int) -> Strength:
    if name == SAMPLE:
        root = shutil.copytree(Path(__file__).parents[1] / SAMPLE, scratch() / SAMPLE)
        return oneseam.strength(oneseam.open_project(root), smoke=[sys.executable, "-m", "unittest"], limit=0)
    root = checkout(name)
    return oneseam.strength(
        oneseam.open_project(root), smoke=PROJECTS[name].smoke_in(root), limit=limit, jobs=2
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--limit", type=int, default=30)
    parser.add_argument("projects", nargs="*", default=[SAMPLE, *PROJECTS])
    arguments = parser.parse_args()
    results: dict[str, Strength] = {}

    def row(name: str) -> list[object]:
        found = results[name] = measure(name, arguments.limit)
        counts = [
            found.caught_by_smoke,
            found.caught_by_tape,
            len(found.with_outcome("smoke")),
            found.survived,
        ]
        return [name, f"`{Target(found.target).qualname}`", f"{found.tried} of {found.possible}", *counts]

    header = ["Project", "Pick", "Faults tried", "Tests catch", "Tape catches", "Only tests catch", "Survive"]
    table(header, map(row, arguments.projects))
    table(
        ["Project", "Outcome", "Line", "Fault"],
        (
            [name, fate.outcome, f"{fate.line}:{fate.column}", f"`{fate.old}` → `{fate.new}`"]
            for name, found in results.items()
            for fate in found.faults
            if fate.outcome in ("survived", "smoke", "timeout")
        ),
    )


if __name__ == "__main__":
    main()
