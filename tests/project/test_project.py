import random
import subprocess
import sys

import pytest

import oneseam
from oneseam.cli.main import COMMANDS
from oneseam.project.lookup import resolve_target
from oneseam.project.target import MAX_SOURCE_BYTES

SHOP = {
    "pyproject.toml": "",
    "src/shop/__init__.py": "def main(): pass",
    "src/shop/cart.py": "class Cart:\n  def total(self):\n    def line(): pass\ndef größe(): pass",
    "src/shop/order.py": "def total(): pass",
    "src/shop/old.py": "print 'total'",
}


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("src/shop/cart.py::Cart.total", "src/shop/cart.py::Cart.total"),
        ("cart.py::total", "src/shop/cart.py::Cart.total"),
        (r"src\shop\order.py::total", "src/shop/order.py::total"),
        ("shop.order.total", "src/shop/order.py::total"),
        ("shop.main", "src/shop/__init__.py::main"),
        ("Cart.total.<locals>.line", "src/shop/cart.py::Cart.total.line"),
        ("größe", "src/shop/cart.py::größe"),
    ],
)
def test_every_spelling_of_a_target(repo, text, target):
    assert resolve_target(oneseam.open_project(repo.write(SHOP).root / "src/shop"), text) == target


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("total", "could mean 2"),
        ("src/shop/order.py::totl", "did you mean total"),
        ("src/shop/old.py::f", "not valid Python"),
        ("../outside.py::f", "outside the project"),
        ("missing.py::f", "cannot read"),
        ("src/shop/order.py", "not a target"),
    ],
)
def test_a_bad_target_is_explained(repo, text, said):
    with pytest.raises(oneseam.BadInput) as error:
        resolve_target(oneseam.open_project(repo.write(SHOP).root), text)
    assert said in f"{error.value.message} {error.value.hint}"


def test_no_target_text_ends_in_anything_but_a_target_or_our_error(repo):
    project, dice = oneseam.open_project(repo.write(SHOP).root), random.Random(1)
    parts = [
        "src",
        "/",
        "shop",
        "cart.py",
        "::",
        ":",
        ".",
        "..",
        "Cart",
        "total",
        "\0",
        "\\",
        " ",
        "\udcff",
        "x" * 300,
    ]
    found = set()
    for _ in range(1500):
        try:
            found.add(resolve_target(project, "".join(dice.choices(parts, k=dice.randint(0, 6)))))
        except oneseam.BadInput as error:
            assert error.hint
    assert found <= {"src/shop/cart.py::Cart.total", "src/shop/order.py::total"}


@pytest.mark.parametrize(
    ("source", "said"),
    [("#" * MAX_SOURCE_BYTES + "\n", "over the limit"), ("x = " + "-" * 100_000 + "1", "too deeply")],
    ids=["size", "nesting"],
)
def test_source_past_a_limit_is_refused(repo, source, said):
    with pytest.raises(oneseam.BadInput, match=said):
        resolve_target(oneseam.open_project(repo.write({"big.py": source}).root), "big.py::f")


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("min-line = 3", "did you mean 'min-lines'"),
        ("timeout = 'soon'", "$.timeout"),
        ("smoke = [", "cannot be read"),
    ],
)
def test_a_bad_setting_is_an_error(repo, table, said):
    repo.write({"pyproject.toml": f"[tool.oneseam]\n{table}\n"})
    assert said in str(repo.json("scan", status=2)["error"])


def test_settings_as_windows_saves_them(repo):
    repo.write({"pyproject.toml": b"\xef\xbb\xbf[tool.oneseam]\r\nmin-lines = 3\r\n"})
    assert oneseam.open_project(repo.root).settings.min_lines == 3


def test_bad_usage_is_a_json_document_too(repo):
    assert repo.json("verify", "--no-such-option", status=2)["error"]["code"] == "usage"


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_examples_and_a_library_function(name):
    import click.testing

    from oneseam.cli.main import group

    assert f"oneseam {name}" in click.testing.CliRunner().invoke(group, [name, "--help"]).output
    assert getattr(oneseam, name).__name__ == name


def test_help_loads_nothing_heavy():
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules))\n"
    code += "from oneseam.cli.main import main; main()"
    loaded = subprocess.run(
        [sys.executable, "-c", code, "--help"], capture_output=True, text=True
    ).stdout.split()
    assert "click" in loaded
    assert {"libcst", "networkx", "rich", "msgspec", "coverage", "jinja2"}.isdisjoint(loaded)


def test_the_shell_completes_commands(repo):
    env = {"_ONESEAM_COMPLETE": "bash_complete", "COMP_WORDS": "oneseam ve", "COMP_CWORD": "1"}
    assert repo.oneseam(env=env).stdout.split() == ["plain,verify"]


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_no_color(repo, monkeypatch, no_color):
    pty = pytest.importorskip("pty")
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    code = f"import sys, {pty.__name__}; pty.spawn([sys.executable, '-m', 'oneseam', 'demo'])"
    shown = subprocess.run([sys.executable, "-c", code], stdin=subprocess.DEVNULL, capture_output=True).stdout
    assert b"verifying" in shown
    assert (b"\x1b[32m" in shown) != bool(no_color)
