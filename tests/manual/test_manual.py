"""The manual's examples run, and it keeps up with the code."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from oneseam.cli.main import COMMANDS
from oneseam.project.settings import Settings, settings_from

TOP = Path(__file__).parents[2]
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]


def text_of(page):
    return (TOP / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def test_the_walkthrough(repo):
    repo.copy_sample().commit()
    env = os.environ | {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}
    steps = "".join(blocks("docs/walkthrough.md", "console")).split("$ ")[1:]
    assert len(steps) > 15
    for step in steps:
        command, *expected = step.splitlines()
        done = subprocess.run(
            command, shell=True, cwd=repo.root, env=env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == int("rejected" in step or "shape at" in step), done
        for line in expected:
            assert line.removeprefix("→ ") in done.stdout + done.stderr, done


def test_the_library_examples(repo):
    code = "".join(blocks("docs/library.md", "python"))
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=repo.copy_sample().root, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "def _discount_rate" in repo.read("billing/pricing.py")


def test_every_settings_example_is_accepted():
    examples = [block for page in PAGES for block in blocks(page, "toml")]
    assert examples and all(settings_from(tomllib.loads(block)) != Settings() for block in examples)


def test_every_setting_and_command_is_listed():
    def first_words(page):
        return set(re.findall(r"^\| `([a-z-]+)", text_of(page), re.MULTILINE))

    assert first_words("docs/settings.md") == set(Settings.__struct_encode_fields__)
    assert first_words("docs/commands.md") >= set(COMMANDS)


def test_ci_runs_the_readmes_test_command():
    assert blocks("README.md", "sh")[1] in text_of(".ci/run")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", text_of(page)):
        assert (page.parent / name).exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(page.parent / name), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]
