"""On random functions: an extract changes nothing, and the proof accepts no patch that does."""

import ast
import os
import random
import re
import warnings
from collections import Counter

from random_programs import VARIABLES, Writer, behaviour

from oneseam.seam.extract import extract
from oneseam.seam.model import Edit, RefusalCode, Selection
from oneseam.seam.proof import prove
from oneseam.seam.search import find_seams
from oneseam.seam.syntax import suites

#: A longer hunt: ONESEAM_SEEDS=1000-5000 pytest tests/seam/test_random_programs.py
SEEDS = range(*map(int, os.environ.get("ONESEAM_SEEDS", "0-120").split("-")))


def program(seed):
    chance = random.Random(seed)
    source, function = Writer(chance).module()
    return chance, source, function


def random_selection(chance, source):
    with warnings.catch_warnings(action="ignore"):
        function = next(node for node in ast.walk(ast.parse(source)) if getattr(node, "name", "") == "f")
    nodes = list(ast.walk(function))
    if chance.random() < 0.25:
        node = chance.choice([node for node in nodes if isinstance(node, ast.expr)])
        return Selection((node.lineno, node.lineno), ast.get_source_segment(source, node))
    suite = chance.choice([suite for node in nodes if isinstance(node, ast.stmt) for suite in suites(node)])
    first, last = sorted(chance.choices(range(len(suite)), k=2))
    return Selection((suite[first].lineno, suite[last].end_lineno))


def sabotaged(chance, text):
    """One slip of the kind that a codemod or a person makes, in the helper's interface or at its call."""
    lines = text.split("\n")
    at = chance.choice(
        [n for n, line in enumerate(lines) if re.search(r"_helper|return|global|stop|skip|done", line)]
    )
    one, other = chance.sample(VARIABLES, 2)
    slips = [(rf"\b{one}\b", other), (rf", {one}\b", ""), (rf"\b{one}, ", ""), (rf"\b{one}\b", "None")]
    slips += [("True", "False"), ("False", "True"), ("break", "continue"), ("return ", ""), (r"\S.*", "pass")]
    pattern, replacement = chance.choice([slip for slip in slips if re.search(slip[0], lines[at])])
    everywhere = chance.random() < 0.5
    for number, line in enumerate(lines):
        if number == at or (everywhere and re.search(r"_helper|return", line) and replacement != "pass"):
            lines[number] = re.sub(pattern, replacement, line, count=1)
    return "\n".join(lines)


def test_an_extract_keeps_results_exceptions_and_the_order_of_effects():
    tally = Counter()
    for seed in SEEDS:
        chance, source, function = program(seed)
        expected = behaviour(source)
        for selection in {random_selection(chance, source): None for _ in range(6)}:
            edit = extract(source.encode(), function, selection, "_helper")
            tally["extracted" if isinstance(edit, Edit) else edit.code] += 1
            if isinstance(edit, Edit):
                assert behaviour(edit.source) == expected, (
                    f"{seed} {selection}\n{source}\n{edit.source.decode()}"
                )
            else:
                assert edit.code is not RefusalCode.NOT_PROVED, f"{seed} {selection} {edit}\n{source}"
    assert tally["extracted"] > tally.total() / 3


def test_a_sabotaged_extract_is_proved_only_if_it_behaves_the_same():
    rejected = 0
    for seed in SEEDS:
        chance, source, function = program(seed)
        edit = extract(source.encode(), function, random_selection(chance, source), "_helper")
        for _ in range(8 if isinstance(edit, Edit) else 0):
            patched = sabotaged(chance, edit.source.decode())
            if prove(source.encode(), patched.encode(), function, "_helper"):
                rejected += 1
            else:
                assert behaviour(patched) == behaviour(source), f"{seed}\n{source}\n{patched}"
    assert rejected > len(SEEDS)


def test_every_listed_seam_can_be_extracted_with_the_complexity_that_was_promised():
    extracted = 0
    for seed in SEEDS[::4]:
        _, source, function = program(seed)
        for seam in find_seams(source.encode(), function).seams[:4]:
            edit = extract(source.encode(), function, seam.selection)
            assert isinstance(edit, Edit), f"{seed} {seam} {edit}\n{source}"
            assert (edit.helper, edit.complexity_after) == (seam.name, seam.complexity_after), (
                f"{seed}\n{source}\n{edit.source.decode()}"
            )
            assert behaviour(edit.source) == behaviour(source)
            extracted += 1
    assert extracted > len(SEEDS) / 8
