"""A candidate's best seams, and its plan of commits. Each is extracted and proved, in memory only."""

import ast
import itertools
import shlex
from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from oneseam.graph.outline import length
from oneseam.project.root import Project
from oneseam.project.target import Target, definitions
from oneseam.report.model import Commit, Proposal
from oneseam.report.quoting import quoted
from oneseam.seam.diff import unified_diff
from oneseam.seam.extract import extract
from oneseam.seam.model import Edit, Seam, Selection
from oneseam.seam.search import find_seams
from oneseam.seam.source import read
from oneseam.tape.statements import lines_matching, spell_statements
from oneseam.workflows.formatting import formatted
from oneseam.workflows.surroundings import surroundings

BEST_SEAMS = 3
MOST_COMMITS = 5


class Planner:
    def __init__(
        self,
        project: Project,
        target: Target,
        source: bytes,
        smoke_ran: Set[int] | None,
        taped: Set[int] | None,
    ) -> None:
        self._project = project
        self._target = target
        self._source = source
        self._has_tape = taped is not None
        self._lines_run = smoke_ran if taped is None else taped
        self._surroundings = surroundings(project, target, source)
        self._seams = self._find(source, self._lines_run)
        self._best = list(itertools.islice(self._proved(source, self._seams), BEST_SEAMS))

    def best_seams(self) -> list[Proposal]:
        return [
            Proposal(
                edit.helper,
                [part.lines for part in (seam.selection, *seam.selection.repeats)],
                seam.inputs,
                seam.outputs,
                self._returns_value(edit),
                edit.complexity_before,
                edit.complexity_after,
                self._diff(edit),
                self._command(seam.selection),
            )
            for seam, edit in self._best
        ]

    def commits(self) -> list[Commit]:
        """What `run` would do, again and again, until the function is simple."""
        commits: list[Commit] = []
        step = next(iter(self._best), None)
        while step and not step[0].does_io:
            edit = step[1]
            left = max(map(length, definitions(read(edit.source).tree, self._target.qualname)))
            commits.append(Commit(edit.helper, left, edit.complexity_after))
            if len(commits) == MOST_COMMITS or edit.complexity_after < self._project.settings.min_complexity:
                break
            step = next(self._proved(edit.source, self._find(edit.source, self._lines_in(edit.source))), None)
        return commits

    def _find(self, source: bytes, lines_run: Set[int] | None) -> tuple[Seam, ...]:
        return find_seams(source, self._target.qualname, lines_run, self._surroundings).seams

    def _proved(self, source: bytes, seams: Iterable[Seam]) -> Iterator[tuple[Seam, Edit]]:
        for seam in seams:
            edit = extract(source, self._target.qualname, seam.selection, None, self._surroundings)
            if isinstance(edit, Edit):
                yield seam, formatted(self._project, self._target, source, edit, self._surroundings)

    def _lines_in(self, edited: bytes) -> Set[int] | None:
        """The lines that ran, followed through the edits as a tape follows them."""
        if self._lines_run is None:
            return None
        return lines_matching(
            spell_statements(self._source, self._target, self._lines_run), edited, self._target
        )

    def _returns_value(self, edit: Edit) -> bool:
        first, last = edit.helper_lines
        inside = (each for each in read(edit.source).statements if first <= each.lineno <= last)
        return any(isinstance(each, ast.Return) and each.value for each in inside)

    def _diff(self, edit: Edit) -> str:
        before, after = (read(source).text.encode() for source in (self._source, edit.source))
        diff = unified_diff(self._target.path, before, after).decode(errors="replace")
        return quoted(read(self._source), diff.replace("\r\n", "\n"))

    def _command(self, selection: Selection) -> str:
        """With no tape, an extract can only be previewed."""
        if not selection.repeats:
            choice = ["--lines", str(selection)]
            choice += ["--expr", quoted(read(self._source), selection.expr)] if selection.expr else []
        elif selection in self._numbered:
            choice = ["--seam", str(self._numbered.index(selection) + 1)]
        else:
            return shlex.join(["oneseam", "seams", self._target])
        return shlex.join(
            ["oneseam", "extract", self._target, *choice, *([] if self._has_tape else ["--diff"])]
        )

    @cached_property
    def _numbered(self) -> list[Selection]:
        """As `oneseam seams` lists them, which knows of a tape but not of heat."""
        same_list = self._has_tape or self._lines_run is None
        return [seam.selection for seam in (self._seams if same_list else self._find(self._source, None))]
