"""What the codemod writes, byte for byte."""

import subprocess
import textwrap

import black
import pytest

from oneseam.project.root import open_project
from oneseam.seam.diff import unified_diff
from oneseam.seam.extract import extract
from oneseam.seam.model import ALONE, Selection, Surroundings
from oneseam.workflows.extract import preview


def written(source, function, lines, expr=None, surroundings=ALONE):
    text = textwrap.dedent(source).lstrip("\n")
    return extract(text.encode(), function, Selection(lines, expr), "_h", surroundings).source.decode()


def test_comments_move_with_their_lines_and_the_rest_stay():
    source = """
        def f(x):
            # stays
            y = 0

            # heads the block
            if x:  # trails
                y = 1
                # closes the branch

            # belongs to the return
            return y
    """
    assert written(source, "f", (5, 7)) == textwrap.dedent("""\
        def f(x):
            # stays
            y = 0

            y = _h(x, y)

            # belongs to the return
            return y


        def _h(x, y):
            # heads the block
            if x:  # trails
                y = 1
                # closes the branch
            return y
    """)


LOOP = "def f(xs):\n    n = 0\n    for x in xs:\n        {}\n        g(x)\n    return n\n"


@pytest.mark.parametrize(
    ("statement", "call"),
    [
        ("if x: break", "if _h(x):\n            break"),
        ("if x: return False", "if _h(x):\n            return False"),
        ("if x: return [x]", "result = _h(x)\n        if result is not None:\n            return result"),
        ("if x: return x", "done, result = _h(x)\n        if done:\n            return result"),
        ("if x: n += 1; continue", "skip, n = _h(x, n)\n        if skip:\n            continue"),
        ("return x + 1", "return _h(x)"),
    ],
)
def test_a_jump_takes_its_plainest_form(statement, call):
    assert written(LOOP.format(statement), "f", (4, 4)).startswith(LOOP.format(call))


def test_an_expression_loses_its_brackets_and_keeps_its_shape():
    source = """
        def f(a, b):
            if (
                a > 1
                and b > 1
            ):
                return 1
    """
    assert written(source, "f", (3, 4), "a > 1 and b > 1") == textwrap.dedent("""\
        def f(a, b):
            if _h(a, b):
                return 1


        def _h(a, b):
            return (
                a > 1
                and b > 1
            )
    """)


CLASS = "class A:\n    size = 1\n\n    def f(self, n):\n        m = {}\n        return m\n"


def test_a_helper_is_a_method_only_if_it_uses_self_and_its_name_is_free():
    assert "m = self._h(n)" in written(CLASS.format("self.size + n"), "A.f", (5, 5))
    assert written(CLASS.format("n + 1"), "A.f", (5, 5)).startswith("def _h(n):")
    for around in (Surroundings(family_names=frozenset(["_h"])), Surroundings(borrowed=True)):
        assert "m = _h(self, n)" in written(CLASS.format("self.size + n"), "A.f", (5, 5), surroundings=around)


def test_a_helper_above_the_first_definition_stays_below_the_files_header():
    source = "#!/usr/bin/env python\n@run\ndef f(x):\n    return x + 1\n"
    assert written(source, "f", (4, 4)).startswith("#!/usr/bin/env python\n\n\ndef _h(x):")


@pytest.mark.parametrize(
    ("parameters", "oldest", "signature"),
    [
        ("a: int, b: str", (3, 9), "def _h(a: int, b: str) -> list[int]:"),
        ("a: int, b: str", (3, 8), 'def _h(a: int, b: str) -> "list[int]":'),
        ("a: Later, *b: str", (3, 9), 'def _h(a: "Later", b) -> list[int]:'),
    ],
)
def test_annotations_are_carried_where_they_are_safe(parameters, oldest, signature):
    source = f"def f({parameters}):\n    c: list[int] = [a, b]\n    return len(c)\n"
    assert signature in written(source, "f", (2, 2), surroundings=Surroundings(oldest_python=oldest))


def test_a_type_that_may_have_been_narrowed_is_left_out():
    source = "def f(a: int | None):\n    assert a\n    b = a + 1\n    return b\n"
    assert "def _h(a):" in written(source, "f", (3, 3))


PLAIN = "# coding: {}\n\x0c\ndef f(x):\n\ty = 'é' + x  \n\ty += '''\n  z'''\n\treturn y\n\x0c\nZ  =  1"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("codec", "cookie"), [("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("latin-1", "latin-1")]
)
def test_encoding_line_ends_and_every_other_byte_are_kept(codec, cookie, newline, repo):
    def spelt(text):
        return text.format(cookie).replace("\n", newline).encode(codec)

    moved = "\ty = 'é' + x  \n\ty += '''\n  z'''\n"
    expected = PLAIN.replace(moved, "\ty = _h(x)\n").replace(
        "return y\n", f"return y\n\n\ndef _h(x):\n{moved}\treturn y\n"
    )
    edit = extract(spelt(PLAIN), "f", Selection((4, 6)), "_h")
    assert edit.source == spelt(expected)

    name = 'an "odd" näme.py'
    repo.write({name: spelt(PLAIN)})
    subprocess.run(
        ["git", "apply"], input=unified_diff(name, spelt(PLAIN), edit.source), cwd=repo.root, check=True
    )
    assert (repo.root / name).read_bytes() == edit.source


DEEP = """
    def f(orders, percentage_of_the_discount, threshold_for_a_discount, name_of_the_region):
        totals = []
        for order in orders:
            if order:
                total = compute_the_total(
                    order, percentage_of_the_discount, threshold_for_a_discount
                )
                import math

                totals.append(math.floor(total) + len(name_of_the_region))
        return totals
"""


def test_a_formatted_function_stays_formatted(repo):
    repo.write({"m.py": DEEP, "pyproject.toml": ""})
    assert black.format_str(repo.read("m.py"), mode=black.Mode()) == repo.read("m.py")
    text = preview(open_project(repo.root), "m.py::f", lines=(5, 10)).edit.source.decode()
    assert (
        "total = compute_the_total(order, percentage_of_the_discount, threshold_for_a_discount)"
        not in repo.read("m.py")
    )
    assert black.format_str(text, mode=black.Mode()) == text


def test_an_unformatted_function_is_not_reformatted(repo):
    repo.write({"m.py": DEEP.replace("totals = []", "totals=[]"), "pyproject.toml": ""})
    text = preview(open_project(repo.root), "m.py::f", lines=(5, 10)).edit.source.decode()
    assert "totals=[]" in text and "compute_the_total(\n" in text


def test_a_type_that_the_block_tells_apart_is_not_its_result():
    source = "Key = int\ndef f(a: Key):\n    if isinstance(a, str):\n        a = int(a)\n    return a + 1\n"
    assert "def _h(a: Key):" in written(source, "f", (3, 4))
