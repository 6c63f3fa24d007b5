import codecs
import shutil
import stat
import sys

import pytest
from support import Repo

import oneseam

SMOKE = [sys.executable, "-m", "unittest"]
PRICING = "billing/pricing.py"
PICK = f"{PRICING}::price_invoice"


def run(repo, target=None, **options):
    return oneseam.run(oneseam.open_project(repo.root), target, **{"smoke": SMOKE} | options)


def stop(repo, target=None, **options):
    before = repo.read(PRICING)
    with pytest.raises(oneseam.Stopped) as stopped:
        run(repo, target, **options)
    assert repo.read(PRICING) == before and stopped.value.hint
    return stopped.value.code


def test_the_demo_gives_an_account_that_a_reviewer_can_use(repo):
    done = repo.oneseam("demo")
    assert done.returncode == 0 and done.stderr == "" and not list(repo.root.iterdir())
    for part in (PICK, "refs ×", "runner-up", "+def _", "28 calls compared", "moved statements", "Next:"):
        assert part in done.stdout


def test_commit_makes_two_commits_of_our_own_paths_and_a_second_run_takes_the_next_seam(sample):
    sample.write({"notes.txt": "staged", "draft.txt": "untracked"}).git("add", "notes.txt")
    first = sample.json("run", "--commit", "--", *SMOKE)
    touched = [sample.git("show", "--name-only", "--format=", commit).split() for commit in first["commits"]]
    assert touched == [[first["tape"]], [PRICING]]
    assert sample.git("status", "--porcelain").splitlines() == ["A  notes.txt", "?? draft.txt"]

    tape = sample.read(first["tape"])
    second = sample.json("run", "--commit")
    assert (second["target"], second["recorded"], len(second["commits"])) == (PICK, False, 1)
    assert second["helper"] != first["helper"] and sample.read(first["tape"]) == tape


def test_the_gate_accepts_our_own_extract_until_a_moved_line_is_altered(sample):
    run(sample)
    project = oneseam.open_project(sample.root)
    assert oneseam.gate(project).verdict == "green"
    sample.edit(PRICING, ">= 500", "> 500")
    # No call has a subtotal of exactly 500: only the proof could tell, and it no longer holds.
    rules = oneseam.gate(project).rules
    assert any(rule.observation.startswith("no proof") for rule in rules)
    sample.edit(PRICING, '"0.08"', '"0.09"')
    assert oneseam.gate(project).verdict == "red"


def test_a_dirty_file_stops_before_anything_is_recorded(sample):
    sample.edit(PRICING, "What an invoice costs", "Prices")
    assert stop(sample) == stop(sample, commit=True, allow_dirty=True) == "dirty"
    assert not (sample.root / "tapes").exists()
    assert run(sample, allow_dirty=True).written


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["-c", "raise SystemExit(1)"], "smoke-failed"),
        (["-I", "-c", "pass"], "no-probe"),
        (["-c", "import billing.rates"], "no-seam"),
        (["-m", "unittest", "-k", "test_one_invoice"], "too-few-calls"),
    ],
)
def test_the_methods_stops(sample, arguments, code):
    target = PICK if code == "too-few-calls" else None
    assert stop(sample, target, smoke=[sys.executable, *arguments]) == code


def test_a_tie_names_both(sample):
    shutil.copy(sample.root / PRICING, sample.root / "billing/copy.py")
    sample.write({"app.py": "from billing.copy import price_invoice as p\nALL = [p, p, p]\n"})
    sample.edit(
        "tests/test_billing.py",
        "PAYMENTS = ",
        "from app import ALL\nlist(map(ALL[0], INVOICES * 3 + INVOICES[:4]))\nPAYMENTS = ",
    )
    assert sorted(sample.json("run", "--", *SMOKE, status=3)["tied"]) == [
        "billing/copy.py::price_invoice",
        PICK,
    ]


def test_a_red_verdict_leaves_the_file_alone(sample):
    oneseam.record(oneseam.open_project(sample.root), PICK, smoke=SMOKE)
    sample.edit("billing/rates.py", '"0.081"', '"0.077"')
    before = sample.read(PRICING)
    assert sample.json("run", "--target", PICK, status=1)["verdict"] == "red"
    assert sample.read(PRICING) == before


def test_the_file_keeps_its_encoding_line_ends_mode_and_symlink(sample):
    link, real = sample.root / PRICING, sample.root / "billing/pricing.txt"
    real.write_bytes(codecs.BOM_UTF8 + link.read_bytes().replace(b"\n", b"\r\n"))
    real.chmod(0o754)
    link.unlink()
    link.symlink_to(real.name)
    outcome = run(sample.commit(), PICK, commit=True)
    data = real.read_bytes()
    assert outcome.helper.encode() in data and data.startswith(codecs.BOM_UTF8)
    assert data.count(b"\n") == data.count(b"\r\n")
    assert link.is_symlink() and stat.S_IMODE(real.stat().st_mode) == 0o754
    assert sample.git("status", "--porcelain") == ""


def test_the_target_may_be_in_a_script_that_a_shell_line_starts(sample, other_python):
    calls = """
for n in range(4):
    price_invoice({"number": n, "items": [{"unit_price": 200 * n}], "customer": {"tier": "gold"}})
"""
    sample.write({"job.py": sample.read(PRICING) + calls}).commit()
    outcome = run(sample, smoke=[f"cd . && {other_python} job.py > /dev/null"])
    assert (outcome.target, outcome.written) == ("job.py::price_invoice", True)


@pytest.mark.parametrize("place", ["no git", "subfolder", "worktree"])
def test_it_works_wherever_the_project_is(tmp_path, place):
    top = Repo(tmp_path / "größe 日本 & co")
    project = Repo(top.root / "services/billing" if place == "subfolder" else top.root).copy_sample()
    if place != "no git":
        top.commit()
    if place == "worktree":
        top.git("worktree", "add", "-q", "--detach", str(tmp_path / "wörk tree"))
        project = Repo(tmp_path / "wörk tree")
    assert run(project, commit=place != "no git").written
    assert oneseam.verify(oneseam.open_project(project.root / "billing")).verdict == "green"
    if place != "no git":
        assert oneseam.gate(oneseam.open_project(project.root), base="HEAD~2").verdict == "green"


def test_a_brief_has_the_function_its_seams_the_rules_and_the_drift(sample):
    oneseam.record(oneseam.open_project(sample.root), PICK, smoke=SMOKE)
    sample.edit(PRICING, '"0.08"', '"0.09"')
    text = sample.oneseam("brief").stdout
    for part in ("def price_invoice", "--seam 1", "at most 40 lines", "The tape is red", "→", "oneseam gate"):
        assert part in text
    assert "def settle_batch" not in text
