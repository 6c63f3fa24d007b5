"""The target that a command works on when the user names none."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from oneseam.project.errors import Stopped
from oneseam.project.files import is_test
from oneseam.project.lookup import resolve_target
from oneseam.project.root import Project
from oneseam.project.target import Target

if TYPE_CHECKING:
    from oneseam.rank.ranking import Ranking
    from oneseam.tape.model import Tape


def default_target(project: Project, text: str | None, smoke: Sequence[str] | None = None) -> Target:
    """The one named, else that of the newest tape, else the ranking's pick."""
    if text:
        return resolve_target(project, text)
    from oneseam.tape.store import read_tape, tape_paths

    if paths := tape_paths(project):
        return Target(read_tape(max(paths, key=lambda path: path.stat().st_mtime_ns)).target)
    return picked_target(project, smoke)


def picked_target(project: Project, smoke: Sequence[str] | None = None) -> Target:
    from oneseam.workflows.scan import scan

    return require_pick(scan(project, smoke=smoke))


def begun_targets(
    project: Project, ranking: "Ranking", tapes: Mapping[str, "Tape"], *, has_heat: bool = True
) -> Iterator[Target]:
    """Those with a tape and a seam left, which `run` finishes before it begins another."""
    from oneseam.seam.search import has_seam

    for ranked in ranking.functions:
        function = Target(ranked.target)
        if function in tapes and (ranked.hits or not has_heat) and not is_test(function.path):
            source = project.read(function.path)
            if has_seam(source, function.qualname, tapes[function].lines_run(source)):
                yield function


def require_pick(ranking: "Ranking") -> Target:
    if ranking.tied:
        raise Stopped(
            f"the ranking is a tie between {' and '.join(ranking.tied)}",
            hint="name the one that you want (for `run`, with --target), or use a smoke closer to real use",
            code="tie",
            tied=ranking.tied,
        )
    if not ranking.pick:
        raise Stopped(
            "no function that the smoke runs has a seam worth extracting",
            hint="`oneseam scan` shows what was passed over and why; widen the smoke, or name a target",
            code="no-seam",
        )
    return Target(ranking.pick)
