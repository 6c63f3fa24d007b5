"""The ranking: refs × hits, the candidates, the pick or the tie, and what was passed over."""

import itertools
from dataclasses import dataclass, replace
from typing import Literal

from oneseam.graph.model import Graph, in_tests
from oneseam.graph.outline import Outlines, length
from oneseam.project.errors import BadInput
from oneseam.project.files import is_generated
from oneseam.project.settings import Settings
from oneseam.project.target import Target
from oneseam.rank.heat import Heat

ReasonCode = Literal["generated", "unreadable", "short", "simple", "no-seam"]


@dataclass(frozen=True, slots=True)
class Ranked:
    target: str
    refs: int
    #: The part of the refs that is in tests.
    test_refs: int
    hits: int
    #: max(refs, 1) × hits, or the refs alone where there is no heat.
    score: int
    callers: list[str]
    #: The callers that are only likely. They add nothing to the refs.
    guessed: list[str]


@dataclass(frozen=True)
class Examined:
    """A function that was looked at as a candidate."""

    target: str
    refs: int
    test_refs: int
    hits: int
    score: int
    lines: int
    complexity: int
    #: Why it is not one of the best candidates, as a code and in words.
    code: ReasonCode | None = None
    reason: str = ""


@dataclass(frozen=True)
class Ranking:
    #: Every function, by score. Tests come last.
    functions: list[Ranked]
    #: Those with a seam, best first: the pick or the tied ones, then the runners-up.
    candidates: list[Examined]
    pick: str | None
    tied: list[str]
    #: What scores above a candidate and is not one, by score.
    passed_over: list[Examined]


def rank(graph: Graph, heat: Heat, outlines: Outlines, settings: Settings, wanted: int = 2) -> Ranking:
    """Looks for seams only until `wanted` candidates are found and any tie is settled."""
    functions = sorted(
        (_ranked(graph, heat, target) for target in graph.functions),
        key=lambda function: (in_tests(function.target), -function.score, -function.refs, function.target),
    )
    search = _Search(heat, outlines, settings, wanted)
    search.run([f for f in functions if (f.hits or not heat.measured) and not in_tests(f.target)])
    leaders = [
        candidate.target for candidate in search.candidates if search.ties_with_leader(candidate.score)
    ]
    return Ranking(
        functions,
        search.candidates,
        pick=leaders[0] if len(leaders) == 1 else None,
        tied=leaders if len(leaders) > 1 else [],
        passed_over=search.passed_over(),
    )


def _ranked(graph: Graph, heat: Heat, target: str) -> Ranked:
    refs, hits = graph.refs(target), heat.hits.get(target, 0)
    score = max(refs, 1) * hits if heat.measured else refs
    callers, guessed = graph.callers(target), graph.guessed_callers(target)
    return Ranked(target, refs, graph.test_refs(target), hits, score, callers, guessed)


class _Search:
    def __init__(self, heat: Heat, outlines: Outlines, settings: Settings, wanted: int) -> None:
        self._heat = heat
        self._outlines = outlines
        self._settings = settings
        self._wanted = wanted
        self._examined: dict[str, Examined] = {}
        self.candidates: list[Examined] = []

    def run(self, functions: list[Ranked]) -> None:
        """Those that meet the thresholds come first. Only if none has a seam do the smaller ones count."""
        for function in itertools.takewhile(self._is_needed, functions):
            examined = self._examined[function.target] = self._examine(function)
            if not examined.code:
                self._try(examined)
        if not self.candidates:
            smaller = [
                function for function in self._examined.values() if function.code in ("short", "simple")
            ]
            for examined in itertools.takewhile(self._is_needed, smaller):
                self._try(examined)

    def passed_over(self) -> list[Examined]:
        chosen = {candidate.target for candidate in self.candidates}
        lowest = self.candidates[-1].score if self.candidates else 0
        return [f for f in self._examined.values() if f.target not in chosen and f.score >= lowest]

    def ties_with_leader(self, score: int) -> bool:
        if not self._heat.measured or not self.candidates:
            return False
        best = self.candidates[0].score
        return best == score or (best - score) / score < self._settings.tie_margin

    def _is_needed(self, function: Ranked | Examined) -> bool:
        return len(self.candidates) < self._wanted or self.ties_with_leader(function.score)

    def _try(self, function: Examined) -> None:
        from oneseam.seam.search import has_seam

        target = Target(function.target)
        lines_run = self._heat.lines_run(target.path)
        if has_seam(self._outlines.of(target.path).source, target.qualname, lines_run):
            self.candidates.append(function)
        else:
            reason = "no safe seam worth extracting" + ("" if lines_run is None else " in the lines that ran")
            self._examined[target] = replace(function, code="no-seam", reason=reason)

    def _examine(self, function: Ranked) -> Examined:
        from oneseam.seam.complexity import complexity

        target, settings = Target(function.target), self._settings
        known = Examined(target, function.refs, function.test_refs, function.hits, function.score, 0, 0)
        try:
            node = self._outlines.definition(target)
        except BadInput as error:
            return replace(known, code="unreadable", reason=error.message)
        if node is None:
            return replace(known, code="unreadable", reason="its file changed during the scan")
        known = replace(known, lines=length(node), complexity=complexity(node))
        if is_generated(target.path, self._outlines.of(target.path).source):
            return replace(known, code="generated", reason="generated code")
        if known.lines < settings.min_lines:
            return replace(known, code="short", reason=f"under {settings.min_lines} lines")
        if known.complexity < settings.min_complexity:
            return replace(known, code="simple", reason=f"complexity under {settings.min_complexity}")
        return known
