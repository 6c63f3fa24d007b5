import shutil
import sys
from pathlib import Path

import pytest
from support import Repo

import oneseam

SAMPLE = Path(__file__).parents[2] / "sample_repo"


def copy_of_sample(folder):
    return Repo(Path(shutil.copytree(SAMPLE, folder / "billing")))


@pytest.fixture(scope="session")
def smoke():
    return [sys.executable, "-m", "unittest"]


@pytest.fixture
def sample(tmp_path):
    return copy_of_sample(tmp_path)


@pytest.fixture(scope="session")
def sample_report(tmp_path_factory, smoke):
    root = copy_of_sample(tmp_path_factory.mktemp("report")).root
    return oneseam.report(oneseam.open_project(root), smoke=smoke)


@pytest.fixture(scope="session")
def markup_report(tmp_path_factory, smoke):
    """Of a project whose folder, file and source are all full of markup."""
    repo = copy_of_sample(tmp_path_factory.mktemp("markup"))
    repo.edit("billing/pricing.py", '"gold"', '"</script><img src=x onerror=alert(1)> ``` | {{ 7 * 7 }}"')
    odd = "<b>|*x*" if sys.platform != "win32" else "&amp;[x]"
    repo.write({f"{odd}.py": "def (", f"{odd}2.py": "def odd():\n    pass\n"})
    return oneseam.report(oneseam.open_project(repo.root.rename(repo.root.with_name(odd))), smoke=smoke)
