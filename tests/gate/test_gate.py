import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import Repo

import oneseam

DATA = tomllib.loads((Path(__file__).parents[1] / "data/gate/patches.toml").read_text(encoding="utf-8"))


def take(repo, *steps):
    for step in steps:
        match step:
            case "record" | "record-again":
                project = oneseam.open_project(repo.root)
                oneseam.record(
                    project, DATA["target"], smoke=[sys.executable, "smoke.py"], update=step != "record"
                )
            case "commit":
                repo.commit()
            case "stage":
                repo.git("add", "-A")
            case "branch":
                repo.git("switch", "-c", "patch")
            case "delete-tape":
                next(repo.root.glob("tapes/*")).unlink()
            case "cut-tape":
                tape = next(repo.root.glob("tapes/*"))
                tape.write_bytes(b"".join(tape.read_bytes().splitlines(keepends=True)[:-1]))
            case _:
                for edit in DATA["edits"][step]:
                    apply(repo, edit)
    return repo


def apply(repo, edit):
    new = edit["new"] * edit.get("times", 1)
    if "old" in edit:
        repo.edit(edit["file"], edit["old"], new)
    else:
        with (repo.root / edit["file"]).open("a", newline="") as stream:
            stream.write(new)


def judge(repo, **options):
    return oneseam.gate(oneseam.open_project(repo.root, read_settings=False), **options)


@pytest.fixture(scope="module")
def taped_once(tmp_path_factory):
    return take(Repo(tmp_path_factory.mktemp("taped")).write(DATA["files"]).commit(), "record", "commit")


@pytest.fixture
def taped(taped_once, repo):
    shutil.copytree(taped_once.root, repo.root, dirs_exist_ok=True)
    return repo


@pytest.mark.parametrize("case", DATA["case"], ids=lambda case: case["name"])
def test_patch(case, repo, request):
    if "before" in case:
        take(repo.write(DATA["files"]).commit(), *case["before"])
    else:
        request.getfixturevalue("taped")
    status = take(repo, *case["steps"]).git("status", "--porcelain")
    options = {name: case[name] for name in ("taped_only", "intended") if name in case}
    judgement = judge(repo, base="main", **options)
    failed = {rule.name for rule in judgement.rules if rule.decision == "fail"}
    assert judgement.verdict == ("green" if case["accept"] else "red"), judgement.rules
    assert "fails" not in case or case["fails"] in failed, judgement.rules
    assert repo.git("status", "--porcelain") == status


def test_a_change_that_git_was_told_to_overlook_is_seen(taped):
    taped.git("update-index", "--assume-unchanged", "freight.py")
    assert judge(take(taped, "polar-typo")).verdict == "red"


def test_a_checkout_with_crlf_is_judged_like_any_other(taped, tmp_path):
    taped.git("clone", "-c", "core.autocrlf=true", ".", str(tmp_path / "windows"))
    clone = Repo(tmp_path / "windows")
    for edit in DATA["edits"]["rate"]:
        apply(clone, {key: text.replace("\n", "\r\n") for key, text in edit.items()})
    assert judge(clone).verdict == "green"
    assert judge(take(clone, "polar-typo")).verdict == "red"


def test_an_unknown_base_a_shallow_clone_and_no_git_get_their_remedies(taped, tmp_path):
    assert taped.json("gate", "--base=--all", status=2)["error"]["code"] == "unknown-base"
    subprocess.run(["git", "clone", "-q", "--depth=1", taped.root.as_uri(), tmp_path / "shallow"], check=True)
    assert (
        "--unshallow"
        in Repo(tmp_path / "shallow").json("gate", "--base", "HEAD~1", status=2)["error"]["hint"]
    )
    (taped.root / ".git").rename(tmp_path / "no-git")
    assert taped.json("gate", status=2)["error"]["code"] == "no-git"


def test_an_intended_change_is_labelled_and_shown(taped):
    done = take(taped, "bankers-rounding", "record-again").oneseam("gate", "--intended", "quote")
    assert done.returncode == 0
    assert "as a behaviour change" in done.stdout
    assert "0.13" in done.stdout and "0.12" in done.stdout


def test_a_rejection_says_where_and_how_to_set_the_patch_aside(taped, tmp_path):
    take(taped, "polar-typo").write({"a|b <i>%0A\n::error::.py": ""})
    summary = tmp_path / "summary.md"
    lines = taped.oneseam(
        "gate", "--format=github", env={"GITHUB_STEP_SUMMARY": str(summary)}
    ).stdout.splitlines()
    assert all(line.startswith("::error ") for line in lines)
    assert any(line.startswith("::error file=freight.py,line=17,") for line in lines)
    assert r"a\|b \<i\>%0A" in summary.read_text(encoding="utf-8")
    assert "git stash -u" in taped.oneseam("gate").stdout.splitlines()[-1]
