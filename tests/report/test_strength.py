import os
import sys

import pytest

import oneseam
from oneseam.report.formats import render
from oneseam.workflows import strength_trials

TARGET = "shop/fee.py::fee"
FEE = """
    def fee(amount):
        if amount < 0:
            return -amount
        return [amount, 7]
    """
# It looks at the first item alone, so only a tape can see the second.
SMOKE = """
    from shop.fee import fee
    for amount in (1, 2, 3):
        assert fee(amount)[0] == amount
    """
ARGV = [sys.executable, "smoke.py"]


@pytest.fixture
def shop(repo):
    return repo.write({"pyproject.toml": "", "shop/__init__.py": "", "shop/fee.py": FEE, "smoke.py": SMOKE})


def measure(repo, target=TARGET, **options):
    return oneseam.strength(oneseam.open_project(repo.root), target, **{"smoke": ARGV, **options})


def outcomes(strength):
    return {(fate.old, fate.new): fate.outcome for fate in strength.faults}


def stop_of(repo, **options):
    with pytest.raises(oneseam.Stopped) as stop:
        measure(repo, **options)
    return stop.value


def test_each_fault_goes_to_whoever_catches_it_and_the_report_keeps_the_result(shop):
    strength = measure(shop, jobs=2)
    assert outcomes(strength) == {
        ("amount < 0", "amount <= 0"): "survived",
        ("amount < 0", "False"): "survived",
        ("0", "1"): "survived",
        ("return -amount", "pass"): "unreached",
        ("-amount", "amount"): "unreached",
        ("return [amount, 7]", "pass"): "both",
        ("7", "8"): "tape",
    }
    assert (strength.tried, strength.caught_by_tape, strength.caught_by_smoke) == (5, 2, 1)
    assert not (shop.root / "tapes").exists()

    project = oneseam.open_project(shop.root)
    report = oneseam.report(project)
    assert report.strengths == [strength]
    assert all("Caught by the tape" in render(report, name) for name in ("text", "markdown", "html"))
    shop.edit("shop/fee.py", "7", "9")
    assert oneseam.report(project).strengths == []


def test_the_projects_own_tape_is_the_one_measured(shop):
    project = oneseam.open_project(shop.root)
    oneseam.record(project, TARGET, smoke=ARGV, shape_only=True)
    assert outcomes(measure(shop, smoke=None))["7", "8"] == "survived"
    with pytest.raises(oneseam.BadInput, match="another smoke"):
        measure(shop, smoke=[*ARGV, "more"])


def test_a_tape_of_cases(shop):
    shop.write({f"cases/{amount}.json": str(amount) for amount in (1, 2, 3)})
    oneseam.record(oneseam.open_project(shop.root), TARGET, cases="cases")
    assert outcomes(measure(shop, smoke=None))["7", "8"] == "tape"


def test_a_red_tape_is_refused_since_every_fault_would_count_as_caught(shop):
    oneseam.record(oneseam.open_project(shop.root), TARGET, smoke=ARGV)
    shop.edit("shop/fee.py", "7", "9")
    assert stop_of(shop).code == "red-in-copy"


def test_the_copy_runs_although_the_environment_points_at_the_original(repo, monkeypatch):
    """Each fault writes beside the module that ran, which must never be the original."""
    beside = "open(__file__ + '.ran', 'a').close()"
    repo.write(
        {
            "pyproject.toml": "",
            "src/shop/fee.py": "from notes import note\ndef fee(amount):\n    return note([amount, 7])\n",
            "lib/notes.py": f"def note(fee):\n    if fee[1] != 7:\n        {beside}\n    return fee\n",
            "smoke.py": SMOKE,
        }
    )
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(str(repo.root / folder) for folder in ("src", "lib")))
    assert outcomes(measure(repo, "src/shop/fee.py::fee"))["7", "8"] == "tape"
    assert not list(repo.root.rglob("*.ran"))


def test_a_smoke_that_insists_on_the_original_is_refused(shop):
    shop.write({"smoke.py": f"import sys; sys.path.insert(0, {str(shop.root)!r})\n" + shop.read("smoke.py")})
    assert stop_of(shop).code == "other-copy"


def test_an_endless_fault_is_stopped(shop, monkeypatch):
    monkeypatch.setattr(strength_trials, "SLACK_SECONDS", 1)
    shop.write({"shop/fee.py": "def fee(amount):\n    while amount:\n        break\n    return [amount]\n"})
    assert outcomes(measure(shop))["break", "pass"] == "timeout"


def test_a_deletion_that_no_call_reaches_is_refused(shop):
    shop.edit("shop/fee.py", "return -amount", "import shutil; shutil.rmtree('missing')")
    stop = stop_of(shop)
    assert stop.code == "harmful" and "shop/fee.py:3" in stop.message


@pytest.mark.parametrize(
    ("action", "deed"),
    [
        ("open('old', 'w').close() or (lambda: os.remove('old'))", "delete files"),
        ("lambda: subprocess.run([sys.executable, '-SV'])", "start processes"),
    ],
)
def test_harm_that_only_the_calls_show_is_refused(shop, action, deed):
    shop.write(
        {
            "shop/fee.py": "def fee(amount, then):\n    then()\n    return amount\n",
            "smoke.py": "import os, subprocess, sys\nfrom shop.fee import fee\n"
            f"for amount in (1, 2, 3):\n    fee(amount, {action})\n",
        }
    )
    stop = stop_of(shop)
    assert stop.code == "harmful" and deed in stop.message


def test_the_command_draws_a_sample_and_quotes_no_secret(shop):
    shop.edit("shop/fee.py", "if amount < 0:", "password = 'c0rrect-horse'\n    if amount < 0:")
    done = shop.oneseam("strength", "fee", "--limit", 5, "-v", "--", *ARGV)
    assert done.returncode == 0
    assert "Tried 5 faults on lines that the smoke runs, drawn from 6." in done.stdout
    assert "'<redacted>'" in done.stdout and "c0rrect" not in done.stdout


def test_stopping_pytest_early_does_not_credit_the_tape(shop):
    """The first test fails on the constant, which no call shows. Only a full run makes the other's calls."""
    shop.write(
        {
            "shop/fee.py": "def fee(amount):\n    rate = 700\n    return [amount]\n",
            "test_fee.py": """
                from shop.fee import fee
                def test_constant():
                    assert 700 in fee.__code__.co_consts
                def test_calls():
                    fee(1), fee(2), fee(3)
                """,
        }
    )
    smoke = ["PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", sys.executable, "-m", "pytest", "-q"]
    assert outcomes(measure(shop, smoke=smoke)) == {
        ("700", "701"): "smoke",
        ("return [amount]", "pass"): "tape",
    }
