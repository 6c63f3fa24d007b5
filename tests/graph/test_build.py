"""Building the graph from the disk: bad files, the cache, and what is asked of the result."""

import json

import networkx
import pytest

from oneseam.graph import parsing
from oneseam.graph.build import build_graph
from oneseam.graph.outline import Outlines
from oneseam.graph.sites import call_sites
from oneseam.project.errors import BadInput
from oneseam.project.root import open_project
from oneseam.project.target import MAX_SOURCE_BYTES
from oneseam.workflows.scan import scan

SHOP = {
    "tax.py": """
        import cart

        class Rates:
            def find(self):
                self.last = 1
    """,
    "cart.py": """
        from typing import TYPE_CHECKING
        from tax import Rates as Table
        if TYPE_CHECKING:
            import main

        class Local(Table):
            def own(self): ...

        def total(rates: Table, text):
            text.find()
            rates.find()
            def inner():
                return rates.find()
            return rates.find()
    """,
    "main.py": "import cart\ndef main():\n    cart.total(None, '')\n",
    "tests/test_tax.py": "import tax\ntax.Rates().find()\n",
}
FIND = "tax.py::Rates.find"


@pytest.fixture
def project(repo):
    return open_project(repo.write(SHOP).root)


def test_what_the_graph_answers(project):
    graph = build_graph(project)
    assert (graph.refs(FIND), graph.test_refs(FIND)) == (4, 1)
    assert graph.callees("main.py::main") == ["cart.py::total"]
    assert set(graph.transitive_callers(FIND)) == networkx.ancestors(graph.call_graph(), FIND)
    assert "main.py::main" in graph.transitive_callers(FIND)
    assert graph.import_graph().has_edge("cart.py", "main.py")
    assert graph.import_cycles() == [["cart.py", "tax.py"]]
    assert graph.family_of("tax.py::Rates") == {"cart.py::Local": ["own"], "tax.py::Rates": ["find", "last"]}
    assert [(site.caller, site.lines) for site in call_sites(Outlines(project), graph, FIND)] == [
        ("cart.py::total", [11, 14]),
        ("cart.py::total.inner", [13]),
        ("tests/test_tax.py::<module>", [2]),
    ]


def test_the_graphs_are_written_as_json_and_dot(project):
    scan(project, graph="graph.json")
    graph = networkx.node_link_graph(json.loads((project.root / "graph.json").read_text()), edges="edges")
    assert graph.edges["cart.py::total", FIND] == {"kind": "call", "refs": 2, "guessed": False}
    assert graph.edges["cart.py", "main.py"] == {"kind": "import", "eager": False}
    assert graph.graph["import_cycles"] == [["cart.py", "tax.py"]]
    scan(project, graph="graph.dot")
    assert (
        '"tax.py" -> "cart.py" [kind="import", eager="True", color="red"];'
        in (project.root / "graph.dot").read_text()
    )
    with pytest.raises(BadInput, match="format"):
        scan(project, graph="cart.py")


def test_bad_files_are_listed_and_the_rest_is_scanned(repo):
    bad = {
        "old.py": (b"print 'hello'\n", "line 1"),
        "binary.py": (b"\x7fELF\0\0", "binary"),
        "latin.py": (b"x = '\xe9'\n", "cannot be parsed"),
        "codec.py": (b"# coding: nonsense\n", "nonsense"),
        "huge.py": (b"#" * (MAX_SOURCE_BYTES + 1), "limit"),
        "deep.py": (b"if x: pass\n" + b"elif x: pass\n" * 50_000, "crashed"),
    }
    repo.write({path: source for path, (source, _) in bad.items()} | {"good.py": "def f(): ...\nf()\n"})
    graph = build_graph(open_project(repo.root))
    assert graph.refs("good.py::f") == 1
    assert [file.path for file in graph.skipped] == sorted(bad)
    for file in graph.skipped:
        assert bad[file.path][1] in file.cause


def test_encodings_and_line_endings_make_no_difference(repo):
    text = "# coding: {}\ndef café(): ...\ndef use():\n    café()\n"
    variants = {
        "bom.py": text.format("utf-8").encode("utf-8-sig"),
        "crlf.py": text.format("utf-8").replace("\n", "\r\n").encode(),
        "cr.py": text.format("utf-8").replace("\n", "\r").encode(),
        "latin.py": text.format("latin-1").encode("latin-1"),
    }
    graph = build_graph(open_project(repo.write(variants).root))
    assert {graph.refs(f"{path}::café") for path in variants} == {1}


def test_only_changed_files_are_parsed_again(repo, project, monkeypatch):
    first = build_graph(project)
    parsed, real = [], parsing.parsing
    monkeypatch.setattr(parsing, "parsing", lambda sources: parsed.extend(sources.values()) or real(sources))
    assert build_graph(project) == first
    repo.write({"main.py": "import cart\n"})
    assert build_graph(project).callers("cart.py::total") == []
    assert parsed == [b"import cart\n"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"total", b"t0tal")]
)
def test_a_damaged_cache_reads_as_missing(project, damage):
    first = build_graph(project)
    for name in ("graph", "facts"):
        file = project.state() / name
        file.write_bytes(damage(file.read_bytes()))
    assert build_graph(project) == first


def test_a_cache_that_cannot_be_written_does_not_stop_the_scan(repo, project):
    repo.write({".oneseam": "a file in the folder's place"})
    assert build_graph(project).refs(FIND) == 4


def test_a_python_that_prints_as_it_starts(project, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('welcome', end='')\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert build_graph(project).refs(FIND) == 4
