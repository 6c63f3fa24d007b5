"""A throwaway project, driven through the real command line."""

import json
import os
import subprocess
import sys
import textwrap


class Repo:
    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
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
