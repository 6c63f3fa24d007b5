import sys

import pytest

from oneseam.project.root import open_project
from oneseam.tape.store import read_tape, tape_paths
from oneseam.workflows.record import record
from oneseam.workflows.verify import verify


class Shop:
    """A project whose target is `subject.py::f`, driven through the library."""

    def __init__(self, repo):
        self.repo = repo

    @property
    def project(self):
        return open_project(self.repo.root)

    @property
    def tape_file(self):
        [path] = tape_paths(self.project)
        return path

    @property
    def tape(self):
        return read_tape(self.tape_file)

    def write(self, source, smoke="", files=None):
        self.repo.write(
            {"subject.py": source, "smoke.py": f"from subject import f\n{smoke}", **(files or {})}
        )
        return self

    def record(self, *arguments, target="f", **options):
        smoke = [sys.executable, *(arguments or ["smoke.py"])]
        return record(self.project, target, smoke=None if "cases" in options else smoke, **options)

    def verify(self, **options):
        [verdict] = verify(self.project, **options).tapes
        return verdict

    def verify_after(self, old, new, file="subject.py", **options):
        """The verdict on one edit, which is then undone."""
        before = self.repo.read(file)
        self.repo.edit(file, old, new)
        try:
            return self.verify(**options)
        finally:
            self.repo.write({file: before.encode()})


@pytest.fixture
def shop(repo, monkeypatch):
    monkeypatch.setenv("ONESEAM_DEBUG", "1")
    # Installed plugins would be most of each inner pytest's time.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return Shop(repo)
