"""Keeping formatted code formatted: a line that loses a level of indentation may have to be joined."""

import subprocess

from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

from oneseam.project.root import Project
from oneseam.project.target import Target, first_line
from oneseam.seam.extract import proved_edit
from oneseam.seam.model import Edit, Refused, Surroundings
from oneseam.seam.selection import definitions_of
from oneseam.seam.source import read
from oneseam.seam.syntax import last_line
from oneseam.workflows.surroundings import setting


def _ruff(project: Project, path: str, text: str, *arguments: str) -> str | None:
    """None where ruff declines, as it does for settings of another version."""
    command = [find_ruff_bin(), *arguments, "--no-cache", "--quiet", f"--stdin-filename={path}"]
    done = subprocess.run(command, input=text.encode(), cwd=project.root, capture_output=True)
    return None if done.returncode else done.stdout.decode()


def _format(project: Project, path: str, text: str, lines: tuple[int, int] | None = None) -> str | None:
    """Ruff reads its own settings. Black's style is the same, given black's settings."""
    options = ["--config=format.quote-style='preserve'"]
    if isinstance(length := setting(project, "tool", "black", "line-length"), int):
        options.append(f"--line-length={length}")
    if setting(project, "tool", "black", "skip-magic-trailing-comma"):
        options.append("--config=format.skip-magic-trailing-comma=true")
    if lines:
        options.append(f"--range={lines[0]}-{lines[1] + 1}")
    return _ruff(project, path, text, "format", *options)


def formatted(project: Project, target: Target, before: bytes, edit: Edit, around: Surroundings) -> Edit:
    """The edit with its two functions formatted and proved again, if the function was formatted before."""
    old, new = read(before), read(edit.source)
    functions = definitions_of(old, target.qualname)
    extent = (first_line(functions[0]), last_line(functions[-1]))
    if _format(project, target.path, old.text, extent) != old.text:
        return edit
    text = new.text
    for lines in sorted([edit.helper_lines, edit.function_lines], reverse=True):
        text = _format(project, target.path, text, lines) or text
    if text == new.text:
        return edit
    try:
        return proved_edit(before, text.encode(new.encoding), target.qualname, edit.helper, around)
    except Refused:
        return edit


def with_sorted_imports(project: Project, path: str, before: bytes | None, after: bytes) -> bytes:
    """Put a new import in its place, if the file's imports were in order."""
    sort = ("check", "--select=I001", "--fix", "--exit-zero")
    old, new = read(before or b"").text, read(after)
    if old and _ruff(project, path, old, *sort) != old:
        return after
    return (_ruff(project, path, new.text, *sort) or new.text).encode(new.encoding)
