"""Exporting: a tape's plain calls become tests that need no oneseam."""

import ast
import os
import subprocess
import sys
from dataclasses import dataclass

from oneseam.project.atomic import write_atomically
from oneseam.project.errors import Stopped
from oneseam.project.root import Project
from oneseam.project.target import Function, definitions, parse_source
from oneseam.smoke.cases import importable_as
from oneseam.tape.export import tests_from
from oneseam.tape.model import MIN_CALLS, Tape
from oneseam.tape.statements import signature_of
from oneseam.workflows.show import chosen_tape

#: Any other decorator may pass the body other arguments than its caller gave, or change the result.
TRANSPARENT_DECORATORS = ("staticmethod", "classmethod", "cache", "lru_cache")


@dataclass(frozen=True)
class Export:
    target: str
    #: The pytest file's path from the root.
    file: str
    exported: int
    #: Calls on the tape that have no test: they are not plain, have effects, or repeat another.
    left_out: int


def export(
    project: Project,
    target: str | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    force: bool = False,
) -> Export:
    tape = chosen_tape(project, target)
    name = "_".join(tape.function.qualname.lower().replace("_", " ").replace(".", " ").split())
    folder = next((each for each in ("tests", "test") if (project.root / each).is_dir()), "")
    path = project.directory / output if output else project.root / folder / f"test_{name}_taped.py"
    shown = os.path.relpath(path, project.root).replace(os.sep, "/")
    if path.exists() and not force:
        raise Stopped(f"{shown} exists", hint="name another file with -o, or add --force", code="file-exists")
    tests = tests_from(tape, _callable(project, tape), importable_as(project, tape.function.path)[1])
    if tests.tests < MIN_CALLS:
        raise Stopped(
            f"a test file needs {MIN_CALLS} calls with plain arguments, a plain outcome and no effects, "
            f"and the tape has {tests.tests} (of {len(tape.sample)})",
            hint="keep using the tape, which compares objects and effects too",
            code="too-few-calls",
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, _formatted(tests.source))
    return Export(tape.target, shown, tests.tests, len(tape.sample) - tests.tests)


def _callable(project: Project, tape: Tape) -> Function:
    target, source = tape.function, project.read(tape.function.path)
    if signature_of(source, target) != tape.signature:
        raise Stopped(
            f"{target} no longer has the taped signature", hint="see `oneseam verify`", code="signature"
        )
    tree = parse_source(source, target.path)
    function = definitions(tree, target.qualname)[-1]
    decorators = {ast.unparse(each).partition("(")[0].rpartition(".")[2] for each in function.decorator_list}
    module = importable_as(project, target.path)[1]
    obstacles = {
        "it has a decorator": not decorators.issubset(TRANSPARENT_DECORATORS),
        "it is a generator": any("yields" in call.seen for call in tape.sample),
        "it is inside another function": bool(definitions(tree, target.qualname.rpartition(".")[0])),
        "its file's name cannot be imported": not all(map(str.isidentifier, module.split("."))),
    }
    if obstacle := next((reason for reason, applies in obstacles.items() if applies), None):
        raise Stopped(
            f"a test cannot make the calls of {target} as they were taped: {obstacle}",
            hint="keep using the tape",
            code="too-few-calls",
        )
    return function


def _formatted(source: str) -> bytes:
    command = [sys.executable, "-P", "-m", "ruff", "format", "--no-cache", "--isolated", "-"]
    return subprocess.run(command, input=source.encode(), capture_output=True, check=True).stdout
