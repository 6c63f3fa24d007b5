"""The whole loop on real projects: its cost, its result, and the gate's verdicts on it.

Arguments name the projects; the default is all of them.
"""

import ast
import json
import subprocess
import sys
from pathlib import Path

import corpus
from corpus import forget
from timing import ONESEAM, table, timed


def oneseam(root: Path, *words: str) -> dict:
    return json.loads(
        subprocess.run([ONESEAM, words[0], "--json", *words[1:]], cwd=root, capture_output=True).stdout
    )


def alter_a_moved_line(file: Path, helper: str) -> None:
    """Negate the helper's first condition or, if it has none, put None for its last value."""
    source = file.read_bytes()
    function = next(node for node in ast.walk(ast.parse(source)) if getattr(node, "name", None) == helper)
    tests = [node.test for node in ast.walk(function) if isinstance(node, ast.If | ast.IfExp | ast.While)]
    values = [
        node.value
        for node in ast.walk(function)
        if isinstance(node, ast.stmt) and getattr(node, "value", None)
    ]
    node, form = (tests[0], b"not (%b)") if tests else (values[-1], b"(%b) and None")
    lines = source.splitlines(keepends=True)
    start = len(b"".join(lines[: node.lineno - 1])) + node.col_offset
    end = len(b"".join(lines[: node.end_lineno - 1])) + node.end_col_offset
    file.write_bytes(source[:start] + form % source[start:end] + source[end:])


def measure(name: str) -> list[object]:
    root = corpus.checkout(name)
    smoke = corpus.PROJECTS[name].smoke_in(root)
    plain = timed(smoke, root, 5).wall
    scan = oneseam(root, "scan", "--", *smoke)
    # A tie stops `run`, so there the time is that of the stop and of a run on the first of the tied.
    words = ["--target", scan["tied"][0]] if scan["tied"] else []
    took = timed([ONESEAM, "run", "--", *smoke], root, 3, lambda: forget(root), statuses=(0, 3)).wall
    if words:
        took += timed([ONESEAM, "run", *words, "--", *smoke], root, 3, lambda: forget(root)).wall
    forget(root)
    result = oneseam(root, "run", *words, "--", *smoke)
    calls = result["verification"]["calls_in_full"] + result["verification"]["calls_by_checksum"]
    path, _, function = result["target"].partition("::")
    accepted = oneseam(root, "gate")["verdict"]
    alter_a_moved_line(root / path, result["helper"])
    altered = oneseam(root, "gate")["verdict"]
    times = [f"{value:.1f}" for value in (plain, took, 7 * plain + 3 + 30e-6 * calls)]
    return [name, f"`{function}`", f"`{result['helper']}`", f"{calls:,}", *times, f"{accepted}, {altered}"]


def main() -> None:
    header = [
        "Project",
        "Target",
        "Helper",
        "Calls",
        "Smoke, s",
        "`run`, s",
        "Budget, s",
        "Gate: as is, altered",
    ]
    table(header, map(measure, sys.argv[1:] or corpus.PROJECTS))


if __name__ == "__main__":
    main()
