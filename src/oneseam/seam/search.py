"""Finding the seams of a function that are safe and worth extracting."""

import ast
import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from typing import NamedTuple, TypeVar

from oneseam.seam.block import Block
from oneseam.seam.effects import NOTHING
from oneseam.seam.extract import guarded
from oneseam.seam.homes import choose_home
from oneseam.seam.model import ALONE, Refusal, Refused, RefusedSeam, Seam, SeamList, Selection, Surroundings
from oneseam.seam.naming import helper_name, is_vague, operand_names
from oneseam.seam.repeats import Likeness, shape_of
from oneseam.seam.selection import (
    definitions_of,
    has_own_lines,
    is_elif_suite,
    is_inert,
    is_plain_jump,
    selection_of,
)
from oneseam.seam.source import read
from oneseam.seam.subject import Subject, subject_of
from oneseam.seam.syntax import Comprehension, last_line, walk
from oneseam.seam.taste import (
    MAX_RESULTS,
    MAX_SHARE,
    MIN_STATEMENTS,
    Appraisal,
    appraise,
    does_real_work,
    is_pure,
)
from oneseam.seam.traits import Traits, traits_of, traits_of_all

#: A longer run is no one job. The limit also keeps the search linear in the function's length.
MAX_SIBLINGS = 14
MAX_LINES = 80
#: Repeats are listed beyond this, since --lines cannot select them.
MAX_LISTED = 15
_MAX_REPEATED_SIBLINGS = 6
_MIN_REPEATED_NODES = 8
_MAX_OVERLAP = 0.6
T = TypeVar("T")


class _Found(NamedTuple):
    likeness: Likeness
    traits: Traits
    appraisal: Appraisal


class _Declined(NamedTuple):
    blocks: Sequence[Block]
    traits: Traits
    refusal: Refusal


def find_seams(
    source: bytes,
    qualname: str,
    lines_run: Set[int] | None = None,
    surroundings: Surroundings = ALONE,
) -> SeamList:
    """Best first. Of seams that are nearly the same lines, only the best is listed."""
    outcomes = list(_outcomes(source, qualname, lines_run, surroundings))
    found = [each for each in outcomes if isinstance(each, _Found)]
    found.sort(key=lambda each: (each.traits.does_io, -each.appraisal.score))
    distinct = list(_distinct(found, lambda each: each.likeness.blocks))
    best = distinct[:MAX_LISTED] + [each for each in distinct[MAX_LISTED:] if len(each.likeness.blocks) > 1]
    named = [(_seam(each, lines_run, surroundings), each.appraisal.score) for each in best]
    # What cannot be given a telling name is seldom one job.
    named.sort(key=lambda pair: (pair[0].does_io, -pair[1] * (0.5 if is_vague(pair[0].name) else 1)))
    declined = [each for each in outcomes if isinstance(each, _Declined)]
    declined.sort(key=lambda each: -each.traits.complexity / len(each.blocks[0].nodes))
    return SeamList(
        tuple(seam for seam, _ in named),
        tuple(
            RefusedSeam(_selection(each.blocks), each.refusal)
            for each in _distinct(declined, lambda each: each.blocks)
        ),
    )


def has_seam(source: bytes, qualname: str, lines_run: Set[int] | None = None) -> bool:
    """Whether there is one that oneseam would choose by itself."""
    outcomes = _outcomes(source, qualname, lines_run, ALONE)
    return any(isinstance(each, _Found) and not each.traits.does_io for each in outcomes)


def _outcomes(
    source: bytes, qualname: str, lines_run: Set[int] | None, surroundings: Surroundings
) -> Iterator[_Found | _Declined]:
    file = read(source)
    for function in definitions_of(file, qualname):
        try:
            for blocks, traits in _candidates(subject_of(file, function)):
                if lines_run is not None and not any(block.first.lineno in lines_run for block in blocks):
                    continue
                try:
                    likeness = guarded(blocks)
                    choose_home(blocks, "", surroundings)
                except Refused as refused:
                    if len(blocks) == 1:
                        yield _Declined(blocks, traits, refused.refusal)
                    continue
                if appraisal := appraise(likeness, traits, lines_run):
                    yield _Found(likeness, traits, appraisal)
        except RecursionError:
            continue


@functools.lru_cache(maxsize=8)
def _whole(subject: Subject) -> Traits:
    return traits_of_all(subject.source, subject.function.body)


def _candidates(subject: Subject) -> Iterator[tuple[list[Block], Traits]]:
    repeatable = []
    size = _whole(subject).size
    for block, traits in _runs(subject):
        if MIN_STATEMENTS <= traits.size <= MAX_SHARE * size and len(block.outputs) <= MAX_RESULTS:
            yield [block], traits
        if traits.size <= size / 2 and len(block.nodes) <= _MAX_REPEATED_SIBLINGS and not block.jumps:
            repeatable.append(block)
    for node in _expressions(subject):
        block = Block(subject, [node])
        if len(block.span) > MAX_SHARE * len(subject.nodes):
            continue
        if does_real_work(node) and _is_only_one(block):
            yield [block], traits_of(subject.source, node)
        if isinstance(node, ast.Call | Comprehension | ast.BoolOp | ast.IfExp | ast.BinOp):
            repeatable.append(block)
    for blocks in _repeated(repeatable):
        yield blocks, traits_of_all(subject.source, blocks[0].nodes)


def _runs(subject: Subject) -> Iterator[tuple[Block, Traits]]:
    source, effects = subject.source, subject.flow.effects
    for suite in subject.flow.suites:
        if is_elif_suite(subject, suite):
            continue
        separate = [has_own_lines(source, [statement]) for statement in suite]
        for start, first in enumerate(suite):
            effect, traits = NOTHING, Traits()
            for stop, last in enumerate(suite[start : start + MAX_SIBLINGS], start + 1):
                if is_inert(first) or last_line(last) - first.lineno >= MAX_LINES:
                    break
                effect, traits = effect.then(effects.of(last)), traits.plus(traits_of(source, last))
                if traits.size >= 2 and separate[start] and separate[stop - 1] and not is_plain_jump(last):
                    yield Block(subject, suite[start:stop], effect), traits


def _expressions(subject: Subject) -> Iterator[ast.expr]:
    """Those that could be worth a helper. Text in an f-string and a bare call statement are not."""
    kinds = ast.Call | Comprehension | ast.BoolOp | ast.IfExp | ast.BinOp
    in_strings = set(walk(node for node in subject.nodes if isinstance(node, ast.JoinedStr)))
    for node in subject.nodes:
        if isinstance(node, kinds) and node not in in_strings and subject.is_own(node):
            bare = isinstance(subject.parents[node], ast.Expr | ast.Raise)
            if not bare and (len(subject.span([node])) >= _MIN_REPEATED_NODES - 1):
                yield node


def _is_only_one(block: Block) -> bool:
    """A selection takes every occurrence on its lines, and those are found as repeats."""
    source = block.subject.source
    lines = "".join(source.lines[block.lines[0] - 1 : block.lines[1]])
    return lines.count(source.segment(block.nodes[0])) == 1


def _repeated(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    alike: dict[Hashable, list[Block]] = defaultdict(list)
    for block in blocks:
        outline = (traits_of(block.subject.source, each).size for each in block.statements)
        alike[*map(type, block.nodes), *outline].append(block)
    seen = set()
    for group, open_lead in itertools.product(alike.values(), (True, False)):
        shaped: dict[Hashable, list[Block]] = defaultdict(list)
        for block in group if len(group) > 1 else ():
            shape = shape_of(block, open_lead=open_lead)
            earlier = shaped[shape.key]
            substantial = shape.weight >= (_MIN_REPEATED_NODES if block.statements else 4) or (
                block.expression and does_real_work(block.expression)
            )
            if substantial and not (earlier and earlier[-1].span.stop > block.span.start):
                earlier.append(block)
        for repeats in shaped.values():
            if len(repeats) > 1 and tuple(repeats) not in seen:
                seen.add(tuple(repeats))
                yield repeats


def _distinct(ranked: Iterable[T], blocks_of: Callable[[T], Sequence[Block]]) -> Iterator[T]:
    taken: list[set[int]] = []
    for each in ranked:
        nodes = {number for block in blocks_of(each) for number in block.span}
        if all(len(nodes & other) <= _MAX_OVERLAP * max(len(nodes), len(other)) for other in taken):
            taken.append(nodes)
            yield each


def _selection(blocks: Sequence[Block]) -> Selection:
    first, *others = map(selection_of, blocks)
    return Selection(first.lines, first.expr, tuple(others))


def _seam(found: _Found, lines_run: Set[int] | None, surroundings: Surroundings) -> Seam:
    likeness, traits, appraisal = found
    block = likeness.blocks[0]
    before = _whole(block.subject).complexity
    return Seam(
        kind="repeats" if len(likeness.blocks) > 1 else "expression" if block.expression else "statements",
        lines=(block.lines[0], likeness.blocks[-1].lines[1]),
        selection=_selection(likeness.blocks),
        name=helper_name(likeness, surroundings),
        inputs=(*likeness.inputs, *operand_names(likeness)),
        outputs=likeness.outputs,
        pure=is_pure(block, traits),
        does_io=traits.does_io,
        statement_lines=len(appraisal.statement_lines),
        taped_lines=None if lines_run is None else len(appraisal.statement_lines & lines_run),
        complexity_before=before,
        complexity_after=before - appraisal.complexity_drop,
    )
