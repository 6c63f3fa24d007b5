import textwrap

import pytest

from oneseam.report.unreached import unreached_in
from oneseam.seam.source import Source

# A line that ends in "#" ran.
CASES = {
    "branch": (
        """
        for x in a: #
            if x > 1: #
                b()
                c()
        """,
        [((4, 5), ["a is not empty", "x > 1 is true"])],
    ),
    "elif chain": (
        """
        if a: #
            b() #
        elif b: #
            c() #
        else:
            d()
        """,
        [((7, 7), ["b is false"])],
    ),
    "after an early return": (
        """
        if a: #
            return 1 #
        b()
        return 2
        """,
        [((4, 5), ["a is false"])],
    ),
    "handler": (
        """
        try: #
            a() #
        except KeyError:
            b()
        """,
        [((5, 5), ["KeyError is raised"])],
    ),
    "case": (
        """
        match a: #
            case [x] if x:
                b()
        """,
        [((4, 4), ["a matches [x]", "x is true"])],
    ),
    "inner function": (
        """
        def inner(): #
            return 1
        """,
        [((3, 3), ["inner is called"])],
    ),
    "a docstring and a declaration never run": (
        """
        "Words."
        global a
        a = 1 #
        """,
        [],
    ),
    "never called": ("a()", [((2, 2), ["f is called"])]),
}


@pytest.mark.parametrize(("body", "expected"), CASES.values(), ids=CASES)
def test_the_way_to_each_unreached_part(body, expected):
    text = "def f(a):\n" + textwrap.indent(textwrap.dedent(body).strip(), "    ")
    ran = {number for number, line in enumerate(text.split("\n"), 1) if line.endswith("#")}
    source = Source(text.encode())
    parts = unreached_in(source, source.tree.body[0], ran)
    assert [(part.lines, [f"{c.code} {c.needs}" for c in part.conditions]) for part in parts] == expected
