"""List what could become a helper."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.seam.model import RefusedSeam, Seam
from oneseam.seam.search import find_seams
from oneseam.workflows.default_target import default_target
from oneseam.workflows.surroundings import surroundings

if TYPE_CHECKING:
    from oneseam.tape.model import Tape


@dataclass(frozen=True)
class Seams:
    target: Target
    #: Best first. `extract --seam N` counts them from 1.
    seams: tuple[Seam, ...]
    refused: tuple[RefusedSeam, ...]
    #: With a tape, only seams that its calls reach are listed.
    taped: bool


def tape_of(project: Project, target: Target) -> "Tape | None":
    from oneseam.tape.store import read_tape, tape_path

    path = tape_path(project, target)
    return read_tape(path) if path.exists() else None


def seams(project: Project, target: str | None = None) -> Seams:
    function = default_target(project, target)
    source, tape = project.read(function.path), tape_of(project, function)
    lines_run = tape.lines_run(source) if tape else None
    found = find_seams(source, function.qualname, lines_run, surroundings(project, function, source))
    return Seams(function, found.seams, found.refused, taped=tape is not None)
