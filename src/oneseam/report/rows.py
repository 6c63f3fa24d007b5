"""The ranking's rows, with every factor."""

import contextlib
from collections.abc import Container, Sequence

from oneseam.graph.model import in_tests
from oneseam.graph.outline import Outlines, length
from oneseam.project.errors import BadInput
from oneseam.project.target import Function, Target
from oneseam.rank.heat import Heat
from oneseam.rank.ranking import Ranked, Ranking
from oneseam.report.model import Row, Standing
from oneseam.report.unreached import statement_lines
from oneseam.seam.complexity import complexity

#: Each row costs a parse of its file, and nobody plans further down.
MOST_ROWS = 500
MOST_NEVER_RUN = 25
#: From this many refs on, code that never runs is worth a mention.
MANY_REFS = 2


class Rows:
    def __init__(self, ranking: Ranking, chosen: Sequence[str], heat: Heat, outlines: Outlines) -> None:
        self._heat = heat
        self._outlines = outlines
        self.functions = [function for function in ranking.functions if not in_tests(function.target)]
        self._reasons = {function.target: function.reason for function in ranking.passed_over}
        self._standings: dict[str, Standing] = {
            **dict.fromkeys(self._reasons, "passed over"),
            **dict.fromkeys(chosen, "candidate"),
            **dict.fromkeys(ranking.tied, "tied"),
            **dict.fromkeys([ranking.pick] if ranking.pick else [], "pick"),
        }
        self._kept = {*chosen, *ranking.tied}

    def top(self) -> list[Row]:
        return [
            self._row(function)
            for place, function in enumerate(self.functions)
            if place < MOST_ROWS or function.target in self._kept
        ]

    def never_run(self, taped: Container[str]) -> list[Row]:
        cold = [f for f in self.functions if self._heat.measured and not f.hits and f.refs >= MANY_REFS]
        untaped = [function for function in cold if function.target not in taped]
        return [self._row(function) for function in untaped[:MOST_NEVER_RUN]]

    def _row(self, ranked: Ranked) -> Row:
        target, node = Target(ranked.target), None
        with contextlib.suppress(BadInput):  # its syntax is newer than this Python
            node = self._outlines.definition(target)
        standing = self._standings.get(target, "")
        return Row(
            ranked.target,
            ranked.score,
            code_refs=ranked.refs - ranked.test_refs,
            test_refs=ranked.test_refs,
            hits=ranked.hits if self._heat.measured else None,
            lines=length(node) if node else None,
            complexity=complexity(node) if node else None,
            share_run=self._share_run(target, node) if node else None,
            standing=standing,
            reason=self._reasons[target] if standing == "passed over" else "",
        )

    def _share_run(self, target: Target, node: Function) -> float | None:
        ran = self._heat.lines_run(target.path)
        if ran is None or not (statements := statement_lines(node)):
            return None
        return round(len(statements & ran) / len(statements), 3)
