"""A throwaway project, driven through the real command line."""

import functools
import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "sample_repo"


class Repo:
    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return self

    def copy_sample(self):
        shutil.copytree(
            SAMPLE, self.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__", ".*")
        )
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text
        (self.root / name).write_bytes(text.replace(old, new, 1).encode())

    def oneseam(self, *arguments, env=None):
        done = subprocess.run(
            [sys.executable, "-P", "-m", "oneseam", *map(str, arguments)],
            cwd=self.root,
            env=os.environ | {"ONESEAM_DEBUG": "1"} | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        assert 'oneseam/cli/main.py", line' not in done.stderr, done.stderr
        return done

    def json(self, command, *arguments, status=0, env=None):
        done = self.oneseam(command, "--json", *arguments, env=env)
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)

    def git(self, *arguments):
        return subprocess.run(
            ["git", *arguments], cwd=self.root, check=True, capture_output=True, text=True
        ).stdout

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-b", "main")
            self.git("config", "user.name", "oneseam tests")
            self.git("config", "user.email", "tests@example.invalid")
            (self.root / ".git/info/exclude").write_text("__pycache__/\n.pytest_cache/\n")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "step")
        return self


@functools.cache
def find_python(version):
    """Look in ONESEAM_TEST_PYTHONS (a list of folders, like PATH), in pyenv, and on the PATH."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    folders = [
        os.environ.get("ONESEAM_TEST_PYTHONS", ""),
        *map(str, pyenv.glob(f"versions/{version}.*/bin")),
        os.environ["PATH"],
    ]
    found = shutil.which(f"python{version}", path=os.pathsep.join(folders))
    # A pyenv shim is there whether or not its Python is.
    return found if found and subprocess.run([found, "-V"], capture_output=True).returncode == 0 else None
