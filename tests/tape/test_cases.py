import contextlib
import json
import random
import sys

import pytest

from oneseam.project.errors import BadInput
from oneseam.project.target import Target
from oneseam.smoke.cases import cases_plan


@pytest.fixture(autouse=True)
def python_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", str(sys.executable).rpartition("python")[0], prepend=":")


def planned(shop, signature, case):
    shop.repo.write({"cases/one.json": case, "cases/data/in.txt": "text"})
    plan = cases_plan(shop.project, "cases", Target("subject.py::f"), f"def f({signature}): pass".encode())
    [(_, _, arguments, keywords)] = plan["calls"]
    return arguments, keywords


@pytest.mark.parametrize(
    ("signature", "case", "call"),
    [
        ("a, b=1", '{"a": 1, "b": 2}', ([], {"a": 1, "b": 2})),
        ("a, /, b", '{"a": 1, "b": 2}', ([1], {"b": 2})),
        ("a, b", '{"args": [1], "kwargs": {"b": 2}}', ([1], {"b": 2})),
        ("*args", '{"args": [1, 2]}', ([1, 2], {})),
        ("args", '{"args": [1, 2]}', ([], {"args": [1, 2]})),
        ("order, zone='home'", '{"parcels": []}', ([{"parcels": []}], {})),
        ("order", "{}", ([{}], {})),
        ("order", '{"order": 1, "note": 2}', ([{"order": 1, "note": 2}], {})),
        ("rows", "[1, 2]", ([[1, 2]], {})),
        ("a=1", "{}", ([], {})),
        ("**options", '{"x": 1}', ([], {"x": 1})),
        ("text", '\ufeff"é"\r\n'.encode(), (["é"], {})),
        ("text", '"é"'.encode("utf-16"), (["é"], {})),
    ],
)
def test_the_forms_of_a_case(shop, signature, case, call):
    assert planned(shop, signature, case) == call


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ('{"a": 1,}', "line 1"),
        (b"", "Expecting value"),
        (b'"\xe9"', "decode"),
        ('{"a": 1, "typo": 2}', "typo"),
        ('{"a": 1, "a": 2}', "twice"),
        ('{"args": [1, 2, 3]}', "too many"),
        ('{"args": 1}', "must be a list"),
        ('{"a": {"$fixture": "absent.txt"}}', "no fixture"),
        ('{"a": {"$output": "../up"}}', "not inside"),
        ('{"a": {"$output": 1}}', "a path"),
        pytest.param("[" * 200 + "]" * 200, "nested", id="deep"),
        pytest.param("[" * 200_000, "recursion|Stack", id="deeper"),
        pytest.param("1" + " " * 10_000_000, "over the limit", id="large"),
    ],
)
def test_a_bad_case_is_named_with_the_cause(shop, case, cause):
    with pytest.raises(BadInput, match=f"cases/one.json: .*({cause})"):
        planned(shop, "a, b=1", case)


def test_fuzzed_cases_are_planned_or_refused(shop):
    chance = random.Random(4)
    words = ["a", "b", "args", "kwargs", "self", "$fixture", "$output", "as", "str", "data/in.txt", "\0", ""]

    def value(depth):
        kind = chance.randrange(4 if depth else 2)
        if kind < 2:
            return chance.choice(words if kind else [None, 1, 1.5, True])
        items = [value(depth - 1) for _ in range(chance.randrange(3))]
        return items if kind == 2 else {chance.choice(words): item for item in items}

    accepted = 0
    for _ in range(300):
        with contextlib.suppress(BadInput):
            planned(shop, chance.choice(["a", "a, b=1", "*args, b", "a, /, **kwargs"]), json.dumps(value(3)))
            accepted += 1
    assert 30 < accepted < 300


def test_an_empty_folder_is_an_error(shop):
    shop.write("def f(n): pass", files={"cases/notes.txt": ""})
    with pytest.raises(BadInput, match="no cases in cases"):
        shop.record(cases="cases")


def test_fixtures_go_in_and_every_file_that_comes_out_is_compared(shop):
    source = """
    import subprocess
    def f(source, out, times):
        assert not list(out.iterdir())
        (out / "copy.txt").write_text(open(source).read() * times)
        subprocess.run(["sh", "-c", "echo child > child.txt"], cwd=out)
        return 1 / times
    """
    case = {"source": {"$fixture": "data/in.txt", "as": "str"}, "out": {"$output": ""}}
    cases = {
        f"cases/{name}.json": json.dumps(case | {"times": n})
        for n, name in enumerate(["none", "once", "twice"])
    }
    shop.write(source, files={**cases, "cases/data/in.txt": "line\n"}).record(cases="cases")
    shop.repo.root = shop.repo.root.rename(shop.repo.root.with_name("moved"))

    assert shop.verify().verdict == "green"
    assert "raised" in shop.tape.sample[0].seen
    for old, new in [
        ("copy.txt", "other.txt"),
        ("echo child", "echo Child"),
        ("> child.txt", "> child.txt; mkdir x"),
    ]:
        drift = shop.verify_after(old, new).drifts[0]
        assert (drift.test, drift.kind) == ("none", "file")
    assert shop.verify_after('"times": 2', '"times": 3', "cases/twice.json").drifts[0].path == "args.times"


def test_methods_generators_and_coroutines_in_a_package(shop):
    source = """
    from . import STEP
    class Meter:
        def __init__(self, start=0):
            self.start = start
        async def ticks(self, n):
            while True:
                yield (n := n + self.start + STEP)
    """
    cases = {
        "cases/a.json": '{"self": {"start": 5}, "n": 1}',
        "cases/b.json": "2",
        "cases/c.json": '{"n": 3}',
    }
    shop.repo.write({"src/pkg/__init__.py": "STEP = 1", "src/pkg/meter.py": source, **cases})
    assert shop.record(target="Meter.ticks", cases="cases").calls == 3
    assert shop.verify_after("1", "2", "src/pkg/__init__.py").verdict == "red"
