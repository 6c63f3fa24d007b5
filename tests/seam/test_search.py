"""Which seams are offered, in what order, and under what names."""

import ast
import re
import textwrap
from pathlib import Path

import complexipy
import pytest

from oneseam.seam.complexity import complexity
from oneseam.seam.extract import extract
from oneseam.seam.model import RefusalCode, Selection
from oneseam.seam.search import find_seams, has_seam


def code(text):
    return textwrap.dedent(text).lstrip("\n").encode()


ORDER = code("""
    def settle(order, member):
        total = 0
        for line in order.lines:
            if line.active:
                total += line.price

        # Apply the discount, if there is one.
        if member:
            total -= 5
        elif total > 100:
            total -= 1

        if order.verbose:
            for line in order.lines:
                print(line)
        order.close()
        return total
""")


def test_a_closed_rule_comes_first_with_its_facts():
    best = find_seams(ORDER, "settle").seams[0]
    assert (best.name, best.lines, best.inputs, best.outputs) == (
        "_sum_total",
        (2, 5),
        ("order",),
        ("total",),
    )
    assert (best.pure, best.complexity_before, best.complexity_after) == (True, 8, 5)


def test_a_comment_names_its_block_and_moves_with_it():
    [seam] = [seam for seam in find_seams(ORDER, "settle").seams if seam.lines == (8, 11)]
    assert (seam.name, seam.selection.lines) == ("_apply_discount", (7, 11))


def test_seams_that_do_io_come_last_and_are_not_chosen():
    seams = find_seams(ORDER, "settle").seams
    assert seams[-1].does_io and [seam.does_io for seam in seams] == sorted(seam.does_io for seam in seams)
    assert not has_seam(ORDER, "settle", {13, 14, 15})


def test_the_tape_decides_between_seams_and_rules_out_those_it_never_reaches():
    best = find_seams(ORDER, "settle", {2, 3, 8, 9, 10, 11, 13, 16, 17}).seams[0]
    assert (best.name, best.taped_lines, best.statement_lines) == ("_apply_discount", 4, 4)
    assert not has_seam(ORDER, "settle", set())


def test_a_function_that_is_one_job_has_no_seam():
    assert not has_seam(b"def f(xs):\n    n = 0\n    for x in xs:\n        n += x\n    return n\n", "f")


def test_refused_blocks_are_listed_with_their_reason():
    refused = find_seams(ORDER.replace(b"order.close()", b"locals()"), "settle")
    assert not refused.seams and {each.refusal.code for each in refused.refused} == {RefusalCode.READS_LOCALS}


def repeats_in(source):
    seam = next(seam for seam in find_seams(source, "f").seams if seam.kind == "repeats")
    return extract(source, "f", seam.selection).source.decode()


def test_two_roundings_of_different_amounts_share_one_helper():
    text = repeats_in(
        code("""
        def f(net, rate, fee):
            tax = (net * rate).quantize(Decimal("0.01"), rounding=ROUND_HALF_UP)
            total = (tax + fee).quantize(Decimal("0.01"), rounding=ROUND_HALF_UP)
            return tax, total
        """)
    )
    assert "tax = _to_cents(net * rate)\n    total = _to_cents(tax + fee)" in text
    assert (
        'def _to_cents(amount):\n    return amount.quantize(Decimal("0.01"), rounding=ROUND_HALF_UP)' in text
    )


def test_repeated_statements_may_differ_in_names_and_a_constant():
    source = code("""
        def f(row):
            width = int(row.get("w") or 0)
            if width < 0:
                width = -width
            height = int(row.get("h") or 0)
            if height < 0:
                height = -height
            return width * height
    """)
    text = repeats_in(source)
    assert re.search(r'width = (\w+)\(row, "w"\)\n    height = \1\(row, "h"\)', text)
    names = {}
    exec(text, names)
    assert names["f"]({"w": "-2", "h": 3}) == 6


def test_places_that_are_not_alike_are_refused():
    source = b"def f(a):\n    b = a + 1\n    c = a * 1\n    return b, c\n"
    refusal = extract(source, "f", Selection((2, 2), repeats=(Selection((3, 3)),)))
    assert refusal.code is RefusalCode.REPEATS_DIFFER


@pytest.mark.parametrize(
    ("block", "name"),
    [
        ("labels = []\nfor x in rows:\n    labels.append(x)", "_collect_labels"),
        ("labels = 0\nfor x in rows:\n    labels += 1", "_count_labels"),
        ("if rows:\n    labels = 1\nelse:\n    labels = 2", "_choose_labels"),
        ("x = len(rows)\nlabels = f'{x} rows'", "_format_labels"),
        ("labels -= labels * discount", "_apply_discount"),
        ("if not rows:\n    raise ValueError", "_check_rows"),
        ("x = Ledger(rows)\nx.check()", "_handle_ledger"),
        ("if discount == 'staff':\n    rows.clear()", "_handle_staff_discount"),
    ],
)
def test_a_name_says_what_the_block_does(block, name):
    source = f"def f(rows, labels, discount):\n{textwrap.indent(block, '    ')}\n    return labels\n".encode()
    assert extract(source, "f", Selection((2, 2 + block.count("\n")))).helper == name


def test_a_name_follows_the_functions_style_and_avoids_what_is_taken():
    source = b"_sumTotal = 0\n" + ORDER.replace(b"settle", b"settleOrder")
    assert find_seams(source, "settleOrder").seams[0].name == "_sumOrderTotal"


@pytest.mark.parametrize("name", ["", "1st", "a-b", "class", "__mangled", "ﬁ", "_x\n"])
def test_a_bad_name_is_refused(name):
    assert extract(ORDER, "settle", Selection((2, 5)), name).code is RefusalCode.BAD_NAME


def test_a_function_too_deep_to_analyse_is_refused():
    chain = "".join(f"    elif x == {n}:\n        y = {n}\n" for n in range(600))
    source = f"def f(x):\n    y = 0\n    if x:\n        y = 1\n{chain}    return y\n".encode()
    assert extract(source, "f", Selection((2, 2))).code is RefusalCode.UNREADABLE
    assert not has_seam(source, "f")


@pytest.mark.parametrize(
    "body",
    [
        "if a:\n    pass\nelif b:\n    pass\nelse:\n    pass",
        "for x in a:\n    while b:\n        if x and a or b:\n            break",
        "try:\n    pass\nexcept KeyError:\n    if a:\n        pass",
        "for x in a:\n    y = 1 if x else 2",
    ],
)
def test_complexity_agrees_with_complexipy(body):
    source = f"def f(a, b):\n{textwrap.indent(body, '    ')}\n"
    assert complexity(ast.parse(source).body[0]) == complexipy.code_complexity(source).complexity


def test_the_manual_lists_exactly_the_refusal_codes():
    manual = (Path(__file__).parents[2] / "docs" / "refusals.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"(?m)^\| `([a-z-]+)` \|", manual)) == sorted(RefusalCode)
