"""Tapes that the user loosened: the shape ledger, and single volatile paths."""

import pytest

from oneseam.project.errors import BadInput
from oneseam.workflows.record import record

INVOICE = """
import os
from decimal import Decimal

def f(n):
    lines = [{"tax": Decimal(i) / 4, "total": i * 5, "label": f"line {i}", "note": None} for i in range(n)]
    return {"id": os.urandom(4).hex(), "lines": lines, "by": "till"}
"""
SMOKE = "for n in (1, 2, 30): f(n)"


def test_a_ledger_pins_shapes_everywhere_and_values_at_stable_paths(shop):
    shop.write(INVOICE, SMOKE).record(shape_only=True, stable=["lines.tax", "lines.total"])

    verdict = shop.verify_after('f"line {i}"', 'f"item {i}"')
    assert (verdict.verdict, verdict.choices.stable) == ("green", ("lines.tax", "lines.total"))
    assert verdict.blind_spots == ["shape only: no value except lines.tax, lines.total"]
    for old, new, kind, path in [
        ("i * 5", "i * 5 + (i == 27)", "value", "result.lines[27].total"),
        ("/ 4", "/ 4 + 0 * Decimal('0.000')", "value", "result.lines[0].tax"),
        ('"note": None', '"note": "" if i == 28 else None', "shape", "result.lines[28].note"),
        ('"label"', '"name"', "shape", "result.lines[0].label"),
        (".hex()", "", "shape", "result.id"),
    ]:
        drift = shop.verify_after(old, new).drifts[0]
        assert (drift.kind, drift.path) == (kind, path)


def test_a_volatile_path_loosens_only_itself_and_outlasts_an_update(shop):
    shop.write(INVOICE, SMOKE).record(volatile=["lines.label"])
    record(shop.project, update=True)

    assert "volatile by choice: lines.label" in shop.verify().blind_spots
    assert shop.verify_after("line {i}", "item {i}").verdict == "green"
    assert shop.verify_after('f"line {i}"', "i").verdict == "red"
    assert shop.verify_after("till", "web").verdict == "red"


def test_a_hot_ledger_checks_the_shape_of_calls_outside_its_sample(shop):
    shop.write("def f(n):\n    return {'n': n, 'note': str(n)}\n", "for n in range(900): f(n)").record(
        shape_only=True
    )
    assert shop.verify_after("str(n)", "str(-n)").verdict == "green"
    assert shop.verify_after("str(n)", "[str(n), None][n == 433]").verdict == "red"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape_only": True, "stable": ["lines.taxx"]}, "no call has anything at the path lines.taxx"),
        ({"volatile": ["lines..tax"]}, "is not a path"),
        ({"stable": ["lines.tax"]}, "needs --shape-only"),
    ],
)
def test_a_path_that_would_pin_nothing_is_an_error(shop, options, message):
    with pytest.raises(BadInput, match=message):
        shop.write(INVOICE, SMOKE).record(**options)
