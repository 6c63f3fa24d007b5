"""`seams`, `extract` and `promote` on a small project: what is written, and when nothing is."""

import shutil
import sys

import pytest
from support import Repo

from oneseam.project.errors import BadInput, Stopped
from oneseam.project.root import open_project
from oneseam.project.target import Target
from oneseam.workflows import extract as extracting
from oneseam.workflows import promote as promoting
from oneseam.workflows.extract import extract, preview
from oneseam.workflows.promote import promote
from oneseam.workflows.record import record
from oneseam.workflows.surroundings import surroundings

FILES = {
    "pyproject.toml": "",
    "shop/__init__.py": "",
    "shop/spy.py": "import sys\n\n\ndef note():\n    return sys._getframe(1).f_code.co_name\n",
    "shop/views.py": "from shop.totals import total\n",
    "shop/pages.py": "from shop import views\n",
    "shop/totals.py": """
        import math

        from shop.spy import note


        def total(prices, member):
            amount = 0
            for price in prices:
                if price > 0:
                    amount += _whole(price)
            if member is None:
                amount = -1
                amount *= 2
            by = note()
            return amount, by


        def _whole(price):
            return math.ceil(price)


        def _unused():
            return 1
    """,
    "smoke.py": "from shop.totals import total\n\ntotal([], 1)\ntotal([1.5], 1)\ntotal([-1, 2], 0)\n",
}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("recorded")).write(FILES)
    record(open_project(repo.root), "total", smoke=[sys.executable, "smoke.py"])
    return repo.commit()


@pytest.fixture
def shop(recorded, repo):
    shutil.copytree(recorded.root, repo.root, dirs_exist_ok=True)
    return repo


def stop_of(action, *arguments, **options):
    with pytest.raises(Stopped) as stopped:
        action(*arguments, **options)
    return stopped.value


def test_the_journey_from_seams_to_a_promoted_helper(shop):
    assert "1. _sum_amount(prices) → amount" in shop.oneseam("seams").stdout
    assert "+def _sum_amount(prices):" in shop.oneseam("extract", "--diff").stdout
    assert not shop.git("status", "--porcelain")

    done = shop.oneseam("extract")
    assert done.returncode == 0 and "ran 5 of the 5 moved statements" in done.stdout
    assert "amount = _sum_amount(prices)" in shop.read("shop/totals.py")

    shop.commit()
    assert shop.json("promote", "_whole", "--to", "shop.rounding")["verdict"] == "green"
    assert (
        shop.read("shop/rounding.py") == "import math\n\n\ndef _whole(price):\n    return math.ceil(price)\n"
    )
    assert shop.read("shop/totals.py").startswith(
        "from shop.rounding import _whole\nfrom shop.spy import note\n"
    )
    assert shop.json("gate")["verdict"] == "green"


def test_the_tape_rejects_what_no_guard_can_see(shop):
    done = extract(open_project(shop.root), lines=(14, 14))
    assert (done.verdict, done.written) == ("red", False)
    assert not shop.git("status", "--porcelain")


def test_a_helper_that_the_tape_never_reaches_is_not_written(shop):
    assert stop_of(extract, open_project(shop.root), lines=(12, 13)).code == "not-reached"
    assert not shop.git("status", "--porcelain")


def test_a_dirty_file_stops_an_extract_unless_that_is_allowed(shop):
    shop.edit("shop/totals.py", "return 1", "return 2")
    assert stop_of(extract, open_project(shop.root)).code == "dirty"
    assert extract(open_project(shop.root), allow_dirty=True).written


def test_an_edit_made_during_the_verify_is_kept(shop, monkeypatch):
    def edit_first(*arguments, **options):
        shop.edit("shop/totals.py", "return 1", "return 2")
        return replace_source(*arguments, **options)

    replace_source = extracting.replace_source
    monkeypatch.setattr(extracting, "replace_source", edit_first)
    assert stop_of(extract, open_project(shop.root)).code == "changed-meanwhile"
    assert "return 2" in shop.read("shop/totals.py") and "_sum_amount" not in shop.read("shop/totals.py")


def test_the_stops_name_their_remedy(shop):
    project = open_project(shop.root)
    assert stop_of(extract, project, "_whole", lines=(19, 19)).code == "no-tape"
    assert stop_of(preview, project, "_whole").code == "no-seam"
    assert stop_of(preview, project, lines=(7, 8)).hint.startswith("--lines 7-10 ")
    assert "--name" in stop_of(preview, project, name="note").hint


@pytest.mark.parametrize("options", [{"seam": 99}, {"seam": 1, "lines": (7, 7)}, {"expr": "price"}])
def test_a_selection_that_makes_no_sense_is_bad_input(shop, options):
    with pytest.raises(BadInput):
        preview(open_project(shop.root), **options)


@pytest.mark.parametrize(
    ("helper", "to", "code"),
    [
        ("_whole", "shop.views", "import-cycle"),
        ("_whole", "shop/pages.py", "import-cycle"),
        ("total", "rounding", "module-state"),
        ("_unused", "rounding", "not-reached"),
        ("note", "rounding", "module-state"),
    ],
)
def test_a_refused_move_writes_nothing(shop, helper, to, code):
    assert stop_of(promote, open_project(shop.root), helper, to=to).code == code
    assert not shop.git("status", "--porcelain")


@pytest.mark.parametrize("to", ["shop.totals", "no.such.place", "a-b", "", "../out.py", "json.py", "shop/x"])
def test_a_destination_that_cannot_be_used_is_bad_input(shop, to):
    with pytest.raises(BadInput):
        promote(open_project(shop.root), "_whole", to=to)


def test_a_move_that_the_tape_rejects_writes_nothing(shop):
    shop.write({"shop/noisy.py": "raise SystemExit(1)\n"}).commit()
    assert promote(open_project(shop.root), "_whole", to="shop.noisy").verdict == "red"
    assert not shop.git("status", "--porcelain")


@pytest.mark.parametrize("to", ["shop.rounding", "shop.spy"])
@pytest.mark.parametrize("fault", [OSError, KeyboardInterrupt])
def test_if_the_second_file_cannot_be_written_the_first_is_put_back(shop, monkeypatch, to, fault):
    def fail_on_origin(path, **options):
        if path.name == "totals.py":
            raise fault
        replace_source(path, **options)

    replace_source = promoting.replace_source
    monkeypatch.setattr(promoting, "replace_source", fail_on_origin)
    with pytest.raises(fault):
        promote(open_project(shop.root), "_whole", to=to)
    assert not shop.git("status", "--porcelain")


def test_surroundings_know_the_family_in_other_files_and_libraries(repo):
    repo.write(
        {
            "pyproject.toml": '[project]\nrequires-python = ">=3.10"\n[tool.black]\nline-length = 100\n',
            "base.py": "import argparse\nclass Base(argparse.ArgumentParser):\n  def run(self): pass\n",
            "kid.py": "from base import Base\nclass Kid(Base):\n  def _step(self): Base.run(None)\n",
        }
    )
    found = surroundings(open_project(repo.root), Target("base.py::Base.run"), repo.read("base.py").encode())
    assert {"_step", "_check_value"} <= found.family_names
    assert (found.borrowed, found.oldest_python, found.line_length) == (True, (3, 10), 100)
