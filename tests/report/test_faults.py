import ast
import inspect
import textwrap

import pytest

from oneseam.report.strength.faults import faults_in
from oneseam.seam.source import Source


def faults_of(body):
    source = Source(("def f(a, b):\n" + textwrap.indent(textwrap.dedent(body), "    ") + "\n").encode())
    return faults_in(source, "f")


@pytest.mark.parametrize(
    ("body", "kind", "old", "new"),
    [
        ("return a + b", "operator", "a + b", "a - b"),
        ("a += b", "operator", "a += b", "a -= b"),
        ("return 0 < a < b", "operator", "0 < a < b", "0 < a <= b"),
        ("return a and b", "operator", "a and b", "a or b"),
        ("return not a", "operator", "not a", "a"),
        ("return min(a, b)", "operator", "min(a, b)", "max(a, b)"),
        ("return a * 2", "constant", "2", "3"),
        ("return True", "constant", "True", "False"),
        ("return Decimal('0.09')", "constant", "'0.09'", "'0.00'"),
        ("return a['key']", "constant", "'key'", "'keyx'"),
        ("a.append(b)", "statement", "a.append(b)", "pass"),
        ("a = b", "statement", "a = b", "pass"),
        ("yield a", "statement", "yield a", "False and (yield a)"),
        ("if a:\n    b()", "branch", "a", "False"),
        ("return 1 if a else b", "branch", "a", "True"),
        ("return [x for x in a if x]", "branch", "x", "True"),
        ("return []", "empty", "[]", "None"),
        ("return a", "empty", "a", "a or None"),
        ("return a is None", "empty", "a is None", "not a"),
        ("a.quantize(b, decimal.ROUND_HALF_UP)", "rounding", "decimal.ROUND_HALF_UP", "'ROUND_HALF_EVEN'"),
        ("return round(a)", "rounding", "round(a)", "int(a)"),
        ("return sorted(a, key=b)", "sort", "sorted(a, key=b)", "sorted(a)"),
        ("a.sort()", "sort", "a.sort()", "a.sort(reverse=True)"),
    ],
)
def test_each_kind_of_slip_is_made(body, kind, old, new):
    assert (kind, old, new) in [(fault.kind, fault.old, fault.new) for fault in faults_of(body)]


@pytest.mark.parametrize(
    "body", ['"""Words."""', "c = a", "c: Literal[1]", "c = f'{a + 1}'", "c = lambda d=1: d"]
)
def test_faults_that_would_tell_nothing_are_not_made(body):
    assert faults_of(body) == []


def test_equal_faults_on_a_line_differ_by_their_column():
    assert [(fault.line, fault.column) for fault in faults_of("c = 'é', 7, 7") if fault.old == "7"] == [
        (2, 14),
        (2, 17),
    ]


def test_a_long_fault_is_quoted_where_it_differs():
    [fault] = [each for each in faults_of(f"return {'a' * 90} + b") if each.kind == "operator"]
    assert (fault.old[-5:], fault.new[-5:]) == ("a + b", "a - b")


def test_a_fault_keeps_the_rest_of_the_file_byte_for_byte():
    data = "# coding: latin-1\r\ndef f(a):\r\n    return 'é\\u20ac', a + 1  # é\r\n".encode("latin-1")
    source = Source(data)
    faulty = {fault.new: fault.applied_to(source) for fault in faults_in(source, "f")}
    assert faulty["a - 1"] == data.replace(b"a + 1", b"(a - 1)")
    assert "'é€x'" in ast.unparse(ast.parse(faulty["'é€x'"]))


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_every_fault_in_real_code_compiles_and_is_a_change():
    source = Source(inspect.getsource(textwrap).encode())
    faults = faults_in(source, "TextWrapper._wrap_chunks") + faults_in(source, "dedent")
    assert len(faults) > 100
    for fault in faults:
        faulty = fault.applied_to(source)
        compile(faulty, "faulty.py", "exec")
        assert faulty != source.data
