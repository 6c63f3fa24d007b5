import pytest
from support import Repo, find_python


@pytest.fixture
def repo(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    return Repo(root)


@pytest.fixture(params=["3.9", "3.13", "3.15"])
def other_python(request):
    """An interpreter with nothing of ours installed."""
    return find_python(request.param) or pytest.skip(f"no Python {request.param} here")
