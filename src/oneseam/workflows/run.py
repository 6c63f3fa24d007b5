"""The whole loop: scan, record, extract, verify."""

from collections.abc import Sequence
from dataclasses import dataclass

from oneseam.project.errors import BadInput, Stopped
from oneseam.project.git import commit_only, in_repository, is_dirty, try_git
from oneseam.project.lookup import resolve_target
from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.smoke.command import require_smoke
from oneseam.tape.store import read_tape, tape_path, tape_paths
from oneseam.workflows.default_target import begun_targets, require_pick
from oneseam.workflows.extract import Extraction, extract, require_clean
from oneseam.workflows.record import record


@dataclass(frozen=True)
class Run(Extraction):
    #: Why this function, in sentences.
    why: list[str]
    tape: str
    #: Whether this run recorded the tape, rather than kept it.
    recorded: bool
    commits: list[str]


def run(
    project: Project,
    target: str | None = None,
    *,
    smoke: Sequence[str] | None = None,
    name: str | None = None,
    commit: bool = False,
    allow_dirty: bool = False,
) -> Run:
    """Take one safe step in `target`, or else in the function that the ranking picks."""
    if commit:
        _require_committable(project)
    with project.locked():
        if target:
            function, why = resolve_target(project, target), ["You named it."]
        else:
            function, why = _choose(project, require_smoke(project, smoke))
        if commit and allow_dirty and is_dirty(project.root, function.path):
            raise Stopped(
                f"{function.path} has uncommitted changes, and --commit would take them along",
                hint="commit them first, or leave out --commit",
                code="dirty",
            )
        if not allow_dirty:
            require_clean(project, function.path)
        file = tape_path(project, function)
        recorded = not file.exists()
        if recorded:
            record(project, function, smoke=smoke)
        extraction = extract(project, function, name=name, allow_dirty=allow_dirty)
    tape = file.relative_to(project.root).as_posix()
    # Outside the lock, since a commit hook may run the gate.
    commits = _commit(project, tape, extraction) if commit and extraction.written else []
    return Run(**vars(extraction), why=why, tape=tape, recorded=recorded, commits=commits)


def _choose(project: Project, smoke: Sequence[str]) -> tuple[Target, list[str]]:
    from oneseam.workflows.scan import scan

    ranking = scan(project, smoke=smoke)
    tapes = {tape.target: tape for tape in map(read_tape, tape_paths(project))}
    if begun := next(begun_targets(project, ranking, tapes), None):
        return begun, ["It has a tape already, and a seam is left in it."]
    function = require_pick(ranking)
    pick, *others = ranking.candidates
    why = [
        f"{pick.refs:,} refs × {pick.hits:,} hits scores {pick.score:,}, the most of any function "
        f"with a seam. It has {pick.lines} lines and complexity {pick.complexity}."
    ]
    why += [f"The runner-up, {other.target}, scores {other.score:,}." for other in others[:1]]
    if hotter := [other for other in ranking.passed_over if other.score > pick.score]:
        why.append(
            f"Passed over: {hotter[0].target} ({hotter[0].reason})"
            + (f" and {len(hotter) - 1} more; `oneseam scan` lists them." if len(hotter) > 1 else ".")
        )
    return function, why


def _require_committable(project: Project) -> None:
    if not in_repository(project.root):
        raise BadInput("--commit needs a git repository", hint="run `git init`, or leave out --commit")
    if try_git(project.root, "var", "GIT_COMMITTER_IDENT").returncode:
        raise BadInput("git does not know who commits", hint="set user.name and user.email with `git config`")


def _commit(project: Project, tape: str, extraction: Extraction) -> list[str]:
    function = Target(extraction.target)
    compared = extraction.verification.calls_in_full + extraction.verification.calls_by_checksum
    steps = {
        tape: f"Record a tape of {function.qualname}",
        function.path: f"Extract {extraction.helper} from {function.qualname}\n\n"
        f"Proved by inlining it back, and verified against {compared:,} recorded calls.",
    }
    try:
        return [
            commit_only(project.root, [path], message)
            for path, message in steps.items()
            if path == function.path or is_dirty(project.root, path)
        ]
    except BadInput as error:
        error.hint = f"the extract is verified and written; mend that, then commit {tape} and {function.path}"
        raise
