"""A patch: all that differs between the merge base and the working tree, however git holds it."""

import os
from dataclasses import dataclass
from pathlib import Path

from oneseam.project.errors import BadInput
from oneseam.project.git import git, in_repository, split_paths, try_git
from oneseam.project.root import STATE_FOLDER, TAPES_FOLDER
from oneseam.tape.store import MAX_TAPE_BYTES

BY_PRODUCTS = {STATE_FOLDER, "__pycache__"}


@dataclass(frozen=True)
class Change:
    #: None where the file does not exist.
    before: bytes | None
    after: bytes | None


@dataclass(frozen=True)
class Patch:
    root: Path
    base: str
    changes: dict[str, Change]

    def on_base(self, path: str) -> bytes | None:
        return self.changes[path].before if path in self.changes else _on_disk(self.root / path)

    def python_changes(self) -> dict[str, Change]:
        return {path: change for path, change in self.changes.items() if path.endswith((".py", ".pyw"))}

    def base_overlay(self) -> dict[str, bytes]:
        """What makes a smoke run the base's code. A file that the patch adds is blanked."""
        return {path: change.before or b"" for path, change in self.python_changes().items()}


def read_patch(root: Path, ref: str) -> Patch:
    base = _merge_base(root, ref)
    paths = split_paths(git(root, "diff", "--name-only", "--no-renames", "--relative", "-z", base, "--"))
    paths += split_paths(git(root, "ls-files", "--others", "--exclude-standard", "-z"))
    # git was told not to look at these, or does not know them, but a smoke or a verdict would use them.
    paths += [
        entry[2:]
        for entry in split_paths(git(root, "ls-files", "-v", "-z"))
        if entry[0] != "H" and (root / entry[2:]).exists()
    ]
    paths += split_paths(git(root, "ls-files", "--others", "-z", "--", TAPES_FOLDER))
    in_base = set(split_paths(git(root, "ls-tree", "-r", "--name-only", "-z", base)))
    changes = {}
    for path in sorted(set(paths)):
        if BY_PRODUCTS.isdisjoint(path.split("/")):
            before = _in_commit(root, base, path) if path in in_base else None
            after = _on_disk(root / path)
            if _with_plain_line_ends(before) != _with_plain_line_ends(after):
                changes[path] = Change(before, after)
    return Patch(root, base, changes)


def _merge_base(root: Path, ref: str) -> str:
    if not in_repository(root):
        raise BadInput(
            f"{root} is not in a git repository, and the gate compares with a commit",
            hint="run `git init` and commit, or use `oneseam verify`, which needs no git",
            code="no-git",
        )
    if try_git(root, "rev-parse", "--verify", "--quiet", "HEAD").returncode:
        raise BadInput("the repository has no commit yet", hint="commit the code first", code="unknown-base")
    commit = try_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if commit.returncode == 0:
        found = try_git(root, "merge-base", commit.stdout.decode().strip(), "HEAD")
        if found.returncode == 0:
            return found.stdout.decode().strip()
    if git(root, "rev-parse", "--is-shallow-repository").strip() == b"true":
        raise BadInput(
            f"this clone is shallow, and has no commit that {ref} and HEAD share",
            hint="run `git fetch --unshallow` and fetch the base; in GitHub Actions, set `fetch-depth: 0`",
            code="shallow-clone",
        )
    problem = f"git does not know {ref}" if commit.returncode else f"{ref} and HEAD share no history"
    raise BadInput(
        problem,
        hint="run `git fetch`, and name a branch or commit, as in --base origin/main",
        code="unknown-base",
    )


def _in_commit(root: Path, commit: str, path: str) -> bytes:
    # A submodule has no blob, and so counts as an empty file.
    return try_git(root, "cat-file", "--filters", f"{commit}:./{path}").stdout


def _on_disk(file: Path) -> bytes | None:
    if file.is_symlink():
        return os.fsencode(file.readlink())
    if file.is_dir():
        return b"a repository of its own"
    if not file.exists():
        return None
    # Enough for the reader of a source or a tape to refuse it. Of any other file, only its name matters.
    with file.open("rb") as stream:
        return stream.read(MAX_TAPE_BYTES + 1)


def _with_plain_line_ends(data: bytes | None) -> bytes | None:
    return data and data.replace(b"\r\n", b"\n")
