import textwrap

import pytest

from oneseam.graph.build import build_graph
from oneseam.project.root import open_project
from oneseam.project.target import Target
from oneseam.report.hazards import hazards_in, hazards_near
from oneseam.seam.source import Source

HEAD = """\
import os, random, subprocess, time as clock, numpy
import requests
from datetime import datetime
from shutil import rmtree
from urllib.parse import quote
CACHE = {}
def f(a):
"""


def kinds_in(body, head=HEAD):
    source = Source((head + textwrap.indent(body, "    ")).encode())
    return [hazard.kind for hazard in hazards_in(source, Target("m.py::f"))]


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("clock.time()", "clock"),
        ("datetime.now()", "clock"),
        ("random.choice(a)", "randomness"),
        ("open(a)", "files"),
        ("(a / 'b').write_text('')", "files"),
        ("rmtree(a)", "deletes"),
        ("a.unlink()", "deletes"),
        ("requests.get(a)", "network"),
        ("a.connection.execute('')", "database"),
        ("subprocess.run(a)", "processes"),
        ("global COUNT", "global state"),
        ("CACHE[a] = 1", "global state"),
        ("CACHE.update(a)", "global state"),
        ("os.environ['A']", "global state"),
    ],
)
def test_each_kind_is_found(body, kind):
    assert kinds_in(body) == [kind]


@pytest.mark.parametrize(
    "body",
    [
        "a.remove(1)",
        "quote(a)",
        "numpy.append(a, 1)",
        "CACHE.get(a)",
        "requests = {}\nrequests.get(a)",
        "CACHE = {}\nCACHE[a] = 1",
        "os.path.join(a)",
    ],
)
def test_lookalikes_are_not(body):
    assert kinds_in(body) == []


def test_a_callee_in_another_file_counts(repo):
    repo.write(
        {
            "a.py": "from b import stamp\ndef f():\n    return stamp()\n",
            "b.py": "import time\ndef stamp():\n    return now()\ndef now():\n    return time.time()\n",
        }
    )
    project = open_project(repo.root)
    [hazard] = hazards_near(project, build_graph(project), Target("a.py::f"))
    assert (hazard.kind, hazard.target, hazard.line) == ("clock", "b.py::now", 5)
