"""The real loop, on a temporary copy of the sample project."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from oneseam.project.errors import BadInput
from oneseam.project.root import open_project, quiet
from oneseam.workflows.run import Run, run

SMOKE = [sys.executable, "-m", "unittest"]


def demo(folder: Path | None = None, *, progress: Callable[[str], None] = quiet) -> Run:
    """With `folder`, which must not exist yet, the copy is made there and kept."""
    if folder and folder.exists():
        raise BadInput(f"{folder} exists already", hint="name a new folder for the copy")
    with tempfile.TemporaryDirectory(prefix="oneseam-demo-", ignore_cleanup_errors=True) as scratch:
        root = folder or Path(scratch, "billing")
        ignored = shutil.ignore_patterns("__pycache__", ".*", "tapes")
        # Contents only: an installed sample may be read-only.
        shutil.copytree(_sample(), root, ignore=ignored, copy_function=shutil.copyfile)
        # A kept copy may be inside some repository, where it counts as uncommitted.
        return run(open_project(root, progress=progress), smoke=SMOKE, allow_dirty=True)


def _sample() -> Path:
    """Inside the package in a wheel; beside src in a checkout."""
    package = Path(__file__).parents[1]
    return next(
        path for path in (package / "sample_repo", package.parents[1] / "sample_repo") if path.is_dir()
    )
