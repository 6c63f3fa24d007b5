"""Small projects with the exact refs and callers of their functions."""

import random
import tomllib
from pathlib import Path

import msgspec
import pytest
from support import Repo

from oneseam.graph.packaging import read_packaging
from oneseam.graph.parsing import parsing
from oneseam.graph.resolver.resolve import resolve
from oneseam.graph.worker import read_source
from oneseam.project.root import open_project

FOLDER = Path(__file__).parents[1] / "data" / "graph"
CASES = [case for file in sorted(FOLDER.glob("*.toml")) for case in tomllib.loads(file.read_text())["case"]]
assert CASES


def graph_of(repo: Repo, files):
    """Without worker processes, which would take most of the time."""
    packaging = read_packaging(open_project(repo.write(files).root), files)
    facts = [(path, read_source(text.encode())) for path, text in files.items() if path.endswith(".py")]
    return resolve(facts, [], packaging, repo.root.name)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_refs_and_callers(repo, case):
    graph = graph_of(repo, case["files"])
    refs, callers = case.get("refs", {}), case.get("callers", {})
    assert graph.skipped == []
    assert {target: graph.refs(target) for target in refs} == refs
    assert {target: graph.callers(target) for target in callers} == callers


def test_the_workers_lighter_parser_gives_the_same_facts():
    texts = [text for case in CASES for path, text in case["files"].items() if path.endswith(".py")]
    sources = {text.encode(): text.encode() for text in texts}
    with parsing(sources) as parsed:
        assert parsed() == {source: msgspec.msgpack.encode(read_source(source)) for source in sources}


def test_the_order_of_the_files_makes_no_difference(repo):
    files = [(f"{case['name']}/{path}", text) for case in CASES for path, text in case["files"].items()]
    first = graph_of(repo, dict(files))
    random.Random(5).shuffle(files)
    assert graph_of(repo, dict(files)) == first


def test_a_large_dispatch_table_is_followed_in_full(repo):
    names = [f"on_{number}" for number in range(300)]
    source = "".join(f"def {name}(): ...\n" for name in names)
    source += f"TABLE = [{', '.join(names)}]\ndef dispatch(key): TABLE[key]()\n"
    assert len(graph_of(repo, {"m.py": source}).callees("m.py::dispatch")) == 300


def test_a_guess_is_marked(repo):
    source = "class Rows:\n  def tidy(self): ...\ndef maybe(x): x.tidy()\ndef surely(x: Rows): x.tidy()\n"
    graph = graph_of(repo, {"m.py": source})
    assert graph.callers("m.py::Rows.tidy") == ["m.py::maybe", "m.py::surely"]
    assert graph.guessed_callers("m.py::Rows.tidy") == ["m.py::maybe"]
    assert graph.refs("m.py::Rows.tidy") == 1
