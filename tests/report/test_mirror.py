import os
import sys

import pytest

from oneseam.project.errors import Stopped
from oneseam.report.strength import mirror
from oneseam.report.strength.mirror import Mirror, survey


def mirrored(repo, folder):
    copy = Mirror(survey(repo.root), folder)
    copy.restore()
    return copy


def test_what_a_fault_did_to_the_copy_is_undone(repo, tmp_path):
    repo.write({"a.py": "a", "data/kept.txt": "kept", "data/gone.txt": "gone", ".git/HEAD": "ref"})
    copy = mirrored(repo, tmp_path)
    (copy.root / "a.py").write_text("changed")
    (copy.root / "data/gone.txt").unlink()
    (copy.root / "new/deep").mkdir(parents=True)
    copy.restore()
    files = {path.relative_to(copy.root).as_posix(): path for path in copy.root.rglob("*")}
    assert sorted(files) == ["a.py", "data", "data/gone.txt", "data/kept.txt"]
    assert files["a.py"].read_text() == "a"


def test_an_environment_is_linked_and_outlives_the_copy(repo, tmp_path):
    repo.write({".venv/pyvenv.cfg": "", ".venv/lib/package.py": ""})
    copy = mirrored(repo, tmp_path)
    copy.restore()
    assert (copy.root / ".venv/lib").resolve() == (repo.root / ".venv/lib").resolve()
    assert (repo.root / ".venv/lib/package.py").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_a_link_never_leads_back_into_the_original(repo, tmp_path):
    repo.write({"data/real.txt": "original"})
    (repo.root / "link").symlink_to(repo.root / "data")
    (repo.root / "loop").symlink_to("loop")
    os.mkfifo(repo.root / "pipe")
    copy = mirrored(repo, tmp_path)
    (copy.root / "link/real.txt").write_text("faulty")
    assert repo.read("data/real.txt") == "original"


def test_a_huge_project_is_refused_before_anything_is_copied(repo, monkeypatch):
    monkeypatch.setattr(mirror, "MAX_BYTES", 10)
    with pytest.raises(Stopped, match="over the limit"):
        survey(repo.write({"data.bin": "x" * 11}).root)
