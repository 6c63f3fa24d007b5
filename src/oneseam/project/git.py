"""The little that oneseam asks of git. Paths are relative to the root, which may be a subfolder."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from oneseam.project.errors import BadInput


def try_git(root: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    """Run git; where it is not installed, that is one more way to fail."""
    command = ["git", "--no-optional-locks", "--literal-pathspecs", *arguments]
    try:
        return subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True)
    except FileNotFoundError:
        return subprocess.CompletedProcess(command, 127, b"", b"git is not installed")


def git(root: Path, *arguments: str) -> bytes:
    done = try_git(root, *arguments)
    if done.returncode:
        said = (done.stderr + done.stdout).decode(errors="replace").strip()
        raise BadInput(
            f"git {arguments[0]} failed: {said}", hint="mend that, and run the command again", code="git"
        )
    return done.stdout


def split_paths(output: bytes) -> list[str]:
    """The paths in the output of a `-z` command."""
    return [os.fsdecode(path) for path in output.split(b"\0") if path]


def in_repository(root: Path) -> bool:
    return try_git(root, "rev-parse", "--is-inside-work-tree").stdout.strip() == b"true"


def is_dirty(root: Path, path: str) -> bool:
    """Whether a file, or the one that it links to, differs from HEAD. Outside git, nothing does."""
    return any(
        try_git(root, "status", "--porcelain", "--untracked-files=all", "--", name).stdout
        for name in {path, os.path.relpath(os.path.realpath(root / path), root)}
    )


def commit_only(root: Path, paths: Sequence[str], message: str) -> str:
    """Commit just these paths, leaving whatever else is staged as it is."""
    real = [os.path.relpath(os.path.realpath(root / path), root) for path in paths]
    git(root, "add", "--", *real)
    git(root, "commit", "--quiet", "--only", "-m", message, "--", *real)
    return git(root, "rev-parse", "--short", "HEAD").decode().strip()
