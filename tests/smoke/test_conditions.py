import ast
import itertools

import pytest

from oneseam.probe.conditions import condition_class, conditions_in, deferred_in, mark_conditions, site_of


class Counted:
    def __init__(self, name, truth, asked):
        self.name, self.truth, self.asked = name, truth, asked

    def __bool__(self):
        self.asked.append(self.name)
        return self.truth


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("return a or b or c", 2),
        ("return a if b and not c else None", 2),
        ("return [a for _ in 'x' if b or c]", 2),
        ("if not (a and b):\n  return c", 2),
        ("if a: return (lambda: b or c)()", 2),
        ("while True:\n  return a and b", 1),
        ("match a.truth:\n  case True if b: return b\n  case _: return c", 2),
    ],
)
def test_wrapping_changes_nothing_and_sees_both_ways(body, count):
    source = f"def f(a, b, c):\n {body}"
    sites = {site_of(node) for node in conditions_in(ast.parse(source))}
    marked = ast.parse(source)
    mark_conditions(marked, "Condition")
    seen = set()

    def behaviour(tree, truths):
        namespace, asked = {"Condition": condition_class(lambda *way: seen.add(way))}, []
        exec(compile(tree, "<case>", "exec"), namespace)
        result = namespace["f"](
            *(Counted(name, truth, asked) for name, truth in zip("abc", truths, strict=True))
        )
        return getattr(result, "name", None) or (result and len(result)), asked

    for truths in itertools.product([False, True], repeat=3):
        assert behaviour(marked, truths) == behaviour(source, truths)
    assert len(sites) == count
    deferred = {(site_of(node), False) for node in deferred_in(ast.parse(source))}
    assert seen == set(itertools.product(sites, [False, True])) | deferred
