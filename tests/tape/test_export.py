import subprocess
import sys

import pytest

from oneseam.project.errors import Stopped
from oneseam.workflows.export import export

SOURCE = """
class Refused(Exception):
    pass

def f(value, /, *rest, loud=False, **more):
    if loud:
        print(value)
    if value is None:
        raise Refused("no value", 2)
    return {"value": len(value) if type(value) is list else value, "one": 1, "rest": len(rest) + len(more)}
"""
SMOKE = """
import contextlib, datetime, decimal
f('"quoted"\\n'), f('"quoted"\\n'), f((1.0, b"\\xff", float("nan")), 2, x=3), f([{1: {2}}])
f(decimal.Decimal("1.50")), f(datetime.date(2020, 2, 29)), f(2**70)
f(object()), f(1, loud=True)
with contextlib.suppress(Exception):
    f(None)
"""


def passes(shop, file):
    command = [sys.executable, "-B", "-m", "pytest", "-q", file]
    return subprocess.run(command, cwd=shop.repo.root, capture_output=True).returncode == 0


def test_plain_calls_become_exact_tests_that_need_no_oneseam(shop):
    shop.write(SOURCE, SMOKE).record()

    done = export(shop.project)

    assert (done.file, done.exported, done.left_out) == ("test_f_taped.py", 7, 3)
    assert "oneseam" not in shop.repo.read(done.file)
    assert passes(shop, done.file)
    shop.repo.edit("subject.py", '"one": 1', '"one": True')
    assert not passes(shop, done.file)
    with pytest.raises(Stopped, match="exists"):
        export(shop.project)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def f(n):\n    print(n)\n", "the tape has 0"),
        ("import time\ndef f(n):\n    return n + time.time()\n", "the tape has 0"),
        ("@(lambda f: f)\ndef f(n):\n    return n\n", "it has a decorator"),
    ],
)
def test_stops_where_there_would_be_too_few_true_tests(shop, source, reason):
    shop.write(source, "for n in range(3): f(n)").record()
    with pytest.raises(Stopped, match=reason):
        export(shop.project)
    assert not list(shop.repo.root.glob("test_*"))
