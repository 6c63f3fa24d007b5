"""How many of the calls that a package's own tests make the static graph knows, without seeing the tests.

Recall is the share of real calls that the graph has. Confirmed is the share of its edges, between
functions that ran, which the tests really took. Special methods are left out as callees.

    python benchmarks/edges.py [NAME ...]
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from corpus import CACHE, PYTEST, RealProject, install, scratch
from timing import table

from oneseam.graph.build import build_graph
from oneseam.project.root import open_project


def package(version: str, folder: str, tests: str, *needs: str) -> tuple[RealProject, str]:
    return RealProject(
        version,
        ("-m", "pytest", "--continue-on-collection-errors", *tests.split()),
        (PYTEST, *needs, "-e", "."),
    ), folder


# Held out, in that their missed calls were never read: arrow, babel, flask, h11, jmespath, mako, pyparsing
# and soupsieve.
PACKAGES = {
    "sqlparse": package("0.5.1", "sqlparse", "tests"),
    "pyflakes": package("3.2.0", "pyflakes", "pyflakes/test"),
    "jinja2": package("3.1.4", "src/jinja2", "tests", "trio"),
    "markdown": package("3.7", "markdown", "tests", "pyyaml"),
    "marshmallow": package("3.22.0", "src/marshmallow", "tests", "pytz", "simplejson"),
    "tomlkit": package("0.13.2", "tomlkit", "tests", "pyyaml"),
    "flask": package("3.0.3", "src/flask", "tests", "werkzeug==3.0.4", "click==8.1.7"),
    "h11": package("0.14.0", "h11", "h11/tests"),
    "mistune": package("3.0.2", "src/mistune", "tests"),
    "docutils": package("0.21.2", "docutils", "test/test_parsers test/test_transforms test/test_writers"),
    "babel": package("2.16.0", "babel", "tests/messages tests/test_numbers.py", "pytz", "freezegun"),
    "parso": package("0.8.4", "parso", "test"),
    "bleach": package("6.1.0", "bleach", "tests"),
    "pycparser": package("2.22", "pycparser", "tests"),
    "arrow": package(
        "1.3.0", "arrow", "tests -o addopts=", "pytest-mock", "pytz", "simplejson", "dateparser"
    ),
    "werkzeug": package(
        "3.0.4",
        "src/werkzeug",
        "tests/test_routing.py tests/test_wrappers.py tests/test_datastructures.py"
        " tests/test_http.py tests/test_test.py",
        "pytest-xprocess",
        "ephemeral-port-reserve",
    ),
    "pyparsing": package("3.1.4", "pyparsing", "tests/test_simple_unit.py tests/test_unit.py -k Test02"),
    "python-dateutil": package(
        "2.9.0.post0", "src/dateutil", "tests", "six", "freezegun", "hypothesis", "pytest-cov"
    ),
    "mako": package("1.3.5", "mako", "test"),
    "jmespath": package("1.0.1", "jmespath", "tests"),
    "soupsieve": package("2.6", "soupsieve", "tests", "beautifulsoup4==4.12.3", "lxml", "html5lib"),
    "beautifulsoup4": package("4.12.3", "bs4", "bs4/tests", "lxml", "html5lib"),
}


def traced(name: str) -> Path:
    """A folder with the package, less its tests, and calls.json. It is kept, since tracing is slow."""
    project, folder = PACKAGES[name]
    kept = CACHE / f"traced-{name}-{project.version}"
    if not kept.exists():
        root, result = install(name, project), scratch()
        env = os.environ | {
            "PYTHONPATH": str(Path(__file__).parent),
            "TRACED_PACKAGE": str(root / folder),
            "TRACED_CALLS": str(result / "calls.json"),
        }
        # A few failing tests only mean a few calls less.
        subprocess.run([*project.smoke_in(root), "-p", "call_tracer"], cwd=root, env=env, capture_output=True)
        tests = shutil.ignore_patterns("test", "tests", "benchmarks")
        shutil.copytree(root / folder, result / Path(folder).name, ignore=tests)
        (result / "pyproject.toml").touch()
        shutil.copytree(result, kept)
    return kept


def measure(name: str) -> tuple[object, ...]:
    folder = traced(name)
    graph = build_graph(open_project(folder))
    calls = json.loads((folder / "calls.json").read_text())
    real = {(a, b) for a, b in calls if a != b and a in graph.uses and b in graph.uses}
    callers, callees = map(set, zip(*real, strict=True))
    claimed = {(a, b) for b in callees for a in graph.callers(b) if a in callers}
    resolved = {(a, b) for a, b in claimed if not graph.uses[b][a].guessed}
    shares = [
        f"{len(real & edges) / len(whole):.0%}" for edges in (claimed, resolved) for whole in (real, edges)
    ]
    return f"{name} {PACKAGES[name][0].version}", len(real), *shares


if __name__ == "__main__":
    header = ["Package", "Real calls", "Recall", "Confirmed", "Recall, no guesses", "Confirmed, no guesses"]
    table(header, map(measure, sys.argv[1:] or PACKAGES))
