"""What the rest of the project means for an extract in one file."""

import re
from typing import Any

from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.seam.model import Surroundings
from oneseam.seam.source import read


def setting(project: Project, *keys: str) -> Any:
    """A value from pyproject.toml, or None."""
    value: Any = project.pyproject
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def surroundings(project: Project, target: Target, source: bytes) -> Surroundings:
    known = Surroundings(oldest_python=_oldest_python(project), line_length=line_length(project))
    classes = {each.name for each in read(source).classes}
    scopes = target.qualname.split(".")[:-1]
    while scopes and scopes[-1] not in classes:
        scopes.pop()
    if not scopes:
        return known
    from oneseam.workflows.class_family import class_family

    names, borrowed = class_family(project, Target.of(target.path, ".".join(scopes)), target.name, source)
    return Surroundings(names, borrowed, known.oldest_python, known.line_length)


def _oldest_python(project: Project) -> tuple[int, int]:
    required = setting(project, "project", "requires-python") or setting(
        project, "tool", "poetry", "dependencies", "python"
    )
    found = re.search(r"(?:>=?|~=?|==|\^)\s*3\.(\d+)", str(required))
    return (3, int(found[1])) if found else Surroundings().oldest_python


def line_length(project: Project) -> int:
    lengths = (setting(project, "tool", tool, "line-length") for tool in ("ruff", "black"))
    return next((length for length in lengths if isinstance(length, int)), Surroundings().line_length)
