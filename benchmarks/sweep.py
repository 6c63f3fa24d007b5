"""Extracts random blocks of standard library modules, one after another, then runs CPython's tests."""

import argparse
import os
import random
import subprocess
import sys
import sysconfig
from collections import Counter
from pathlib import Path

from corpus import scratch
from timing import table

from oneseam.project.target import first_line
from oneseam.seam.extract import extract
from oneseam.seam.model import Edit, Selection
from oneseam.seam.source import read
from oneseam.seam.syntax import Definition, is_string, statements_in, suites

MODULES = """
    base64 calendar configparser difflib fractions getopt graphlib heapq ipaddress netrc optparse
    plistlib pprint sched shlex statistics string textwrap tokenize wave
"""


def runs(source: bytes) -> list[tuple[str, Selection]]:
    """Every run of two to six sibling statements in a function that the module had to begin with."""
    found = []
    for name, function in read(source).functions:
        if "_swept" in name:
            continue
        inner = (each for each in statements_in(function.body) if not isinstance(each, Definition))
        body = function.body[is_string(function.body[0]) :]
        for suite in [body, *(suite for each in inner for suite in suites(each))]:
            for index, first in enumerate(suite):
                lasts = suite[index + 1 : index + 6]
                found += [(name, Selection((first_line(first), last.end_lineno))) for last in lasts]
    return found


def sweep(module: str, chance: random.Random, count: int) -> tuple[Counter[str], bool]:
    source = Path(sysconfig.get_path("stdlib"), f"{module}.py").read_bytes()
    outcomes: Counter[str] = Counter()
    for number in range(count):
        if not (choices := runs(source)):
            break
        outcome = extract(source, *chance.choice(choices), f"_swept_{number}")
        outcomes["extracted" if isinstance(outcome, Edit) else outcome.code] += 1
        source = outcome.source if isinstance(outcome, Edit) else source
    (folder := scratch()).joinpath(f"{module}.py").write_bytes(source)
    tests = [sys.executable, "-S", "-m", "unittest", f"test.test_{module}"]
    done = subprocess.run(
        tests, cwd=scratch(), env=os.environ | {"PYTHONPATH": str(folder)}, capture_output=True
    )
    if done.returncode:
        print(done.stderr.decode()[-1500:], file=sys.stderr)
    return outcomes, not done.returncode


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", default=MODULES.split())
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--blocks", type=int, default=40, help="how many to try in each module")
    given = parser.parse_args()
    chance, rows = random.Random(given.seed), []
    for module in given.modules:
        outcomes, passed = sweep(module, chance, given.blocks)
        extracted = outcomes.pop("extracted", 0)
        refused = ", ".join(f"{times} {code}" for code, times in outcomes.most_common())
        rows.append([module, extracted, refused, "pass" if passed else "FAIL"])
    table(["Module", "Extracted", "Refused", "CPython's tests"], rows)
