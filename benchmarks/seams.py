"""Finding seams, and extracting one from a cold start, against rope. Both use CPython's `_pydecimal.py`."""

import ast
import json
import shutil
import subprocess
import sysconfig
import time
from pathlib import Path

from corpus import peer, scratch
from timing import ONESEAM, in_process, table, timed

from oneseam.project.target import definitions
from oneseam.seam.search import MAX_SIBLINGS, find_seams
from oneseam.seam.syntax import statements_in, suites

ROPE = "rope==1.16.0"
MODULE = Path(sysconfig.get_path("stdlib"), "_pydecimal.py")
FUNCTION = "Decimal._power_exact"
ASK_ROPE = """
import json, sys, time
from rope.base.exceptions import RefactoringError
from rope.base.project import Project
from rope.refactor.extract import ExtractMethod

project = Project(".", ropefolder=None)
file = project.get_file("subject.py")
starts = [0]
for line in file.read().splitlines(True):
    starts.append(starts[-1] + len(line))
started = time.perf_counter()
for first, last in json.loads(sys.argv[1]):
    try:
        changes = ExtractMethod(project, file, starts[first - 1], starts[last] - 1).get_changes("_helper")
    except RefactoringError:
        if sys.argv[2:]:
            raise
print(changes.get_description() if sys.argv[2:] else time.perf_counter() - started)
"""


def spans(function: ast.FunctionDef) -> list[tuple[int, int]]:
    """The runs of statements that oneseam weighs. It weighs expressions and repeats besides."""
    every = [function.body[1:], *(suite for each in statements_in(function.body) for suite in suites(each))]
    return [
        (first.lineno, last.end_lineno)
        for suite in every
        for index, first in enumerate(suite)
        for last in suite[index : index + MAX_SIBLINGS]
    ]


def alone(text: str) -> str:
    """The function with nothing else in its file, which spares both tools the rest of the module."""
    [function] = definitions(ast.parse(text), FUNCTION)
    return "class Decimal:\n" + "".join(text.splitlines(True)[function.lineno - 1 : function.end_lineno])


def searching(rope: Path, source: str, where: str) -> list[object]:
    [function] = definitions(ast.parse(source), FUNCTION)
    asked = spans(function)
    (root := scratch()).joinpath("subject.py").write_text(source)
    theirs = float(subprocess.check_output([rope, "-c", ASK_ROPE, json.dumps(asked)], cwd=root))
    # A new comment each time, so that nothing is remembered from the last run.
    ours = in_process(lambda: find_seams(f"{source}# {time.time()}".encode(), FUNCTION), lambda: None, 5)
    length = function.end_lineno - function.lineno + 1
    task = f"Every seam of a {length}-line function {where} ({len(asked)} runs of statements)"
    return [task, f"{ours:.3f} s", f"{theirs:.2f} s", f"{theirs / ours:.0f}×"]


def extracting(rope: Path) -> list[object]:
    root = scratch()
    shutil.copy(MODULE, root / "subject.py")
    first, last = find_seams(MODULE.read_bytes(), FUNCTION).seams[0].lines
    selection = [f"subject.py::{FUNCTION}", "--lines", f"{first}-{last}", "--name", "_helper"]
    ours = timed([ONESEAM, "extract", *selection, "--diff"], root, runs=11)
    theirs = timed([rope, "-c", ASK_ROPE, json.dumps([[first, last]]), "--diff"], root, runs=11)
    task = f"One patch in a {len(MODULE.read_bytes().splitlines()):,}-line file, from a cold start"
    cells = [f"{each.wall:.2f} s ({each.cpu:.2f} CPU)" for each in (ours, theirs)]
    return [task, *cells, f"{theirs.wall / ours.wall:.1f}×"]


if __name__ == "__main__":
    python = peer(ROPE) / "python"
    text = MODULE.read_text()
    rows = [
        searching(python, text, "in its module"),
        searching(python, alone(text), "alone"),
        extracting(python),
    ]
    table(["Task", "oneseam", ROPE.replace("==", " "), "Faster by"], rows)
