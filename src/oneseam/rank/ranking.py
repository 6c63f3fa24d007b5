"""The ranking: refs × hits, the candidates, the pick or the tie, and what was passed over."""

import itertools
from collections.abc import Iterator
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
    eligible = [f for f in functions if (f.hits or not heat.measured) and not in_tests(f.target)]
    search = _Search(heat, outlines, settings)
    candidates: list[Examined] = []
    for candidate in search.candidates(eligible) if wanted else ():
        is_tied = heat.measured and candidates and _is_tie(candidates[0], candidate, settings)
        if len(candidates) < wanted or is_tied:
            candidates.append(candidate)
        if len(candidates) >= wanted and len(candidates) > 1 and not is_tied:
            break
    leaders = [c.target for c in candidates if heat.measured and _is_tie(candidates[0], c, settings)]
    chosen = {candidate.target for candidate in candidates}
    lowest = min((candidate.score for candidate in candidates), default=0)
    return Ranking(
        functions,
        candidates,
        pick=leaders[0] if len(leaders) == 1 else None,
        tied=leaders if len(leaders) > 1 else [],
        passed_over=[f for f in search.passed_over.values() if f.target not in chosen and f.score >= lowest],
    )


def _ranked(graph: Graph, heat: Heat, target: str) -> Ranked:
    refs, hits = graph.refs(target), heat.hits.get(target, 0)
    score = max(refs, 1) * hits if heat.measured else refs
    return Ranked(
        target,
        refs,
        graph.test_refs(target),
        hits,
        score,
        graph.callers(target),
        graph.guessed_callers(target),
    )


def _is_tie(leader: Examined, other: Examined, settings: Settings) -> bool:
    """A function under the thresholds never ties with one that meets them."""
    close = other.score == leader.score or leader.score < other.score * (1 + settings.tie_margin)
    return close and (leader.code is None) == (other.code is None)


class _Search:
    def __init__(self, heat: Heat, outlines: Outlines, settings: Settings) -> None:
        self._heat = heat
        self._outlines = outlines
        self._settings = settings
        self.passed_over: dict[str, Examined] = {}

    def candidates(self, functions: list[Ranked]) -> Iterator[Examined]:
        """Those that meet the thresholds, by score. Only if there is none, the smaller ones."""
        substantial = self._with_seams(self._meeting_thresholds(functions))
        if first := next(substantial, None):
            return itertools.chain([first], substantial)
        return self._with_seams(iter([f for f in self.passed_over.values() if f.code in ("short", "simple")]))

    def _meeting_thresholds(self, functions: list[Ranked]) -> Iterator[Examined]:
        for function in map(self._examine, functions):
            if function.code:
                self.passed_over[function.target] = function
            else:
                yield function

    def _with_seams(self, functions: Iterator[Examined]) -> Iterator[Examined]:
        from oneseam.seam.search import has_seam

        for function in functions:
            target = Target(function.target)
            lines_run = self._heat.lines_run(target.path)
            if has_seam(self._outlines.of(target.path).source, target.qualname, lines_run):
                yield function
            else:
                reason = "no safe seam worth extracting" + (
                    "" if lines_run is None else " in the lines that ran"
                )
                self.passed_over[target] = replace(function, code="no-seam", reason=reason)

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
