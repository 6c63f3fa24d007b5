import pytest


@pytest.fixture
def sample(repo):
    """A committed copy of the sample project."""
    return repo.copy_sample().commit()
