import json
import shlex
import shutil
from dataclasses import replace

import pytest

import oneseam
from oneseam.report.formats import render

PICK = "billing/pricing.py::price_invoice"
FORMATS = ["text", "markdown", "html"]


def report_on(repo, **options):
    return oneseam.report(oneseam.open_project(repo.root), **options)


def files_of(repo):
    paths = (path for path in repo.root.rglob("*") if {".oneseam", "__pycache__"}.isdisjoint(path.parts))
    return {path: path.read_bytes() for path in paths if path.is_file()}


def test_the_next_step_is_the_picks_best_seam(sample_report):
    step, first = sample_report.next_step, sample_report.candidates[0]
    assert (step.action, step.targets, step.command) == ("extract", [PICK], f"oneseam run --target {PICK}")
    assert step.seam == first.seams[0]
    assert f"+def {step.seam.helper}({', '.join(step.seam.inputs)}):" in step.seam.diff
    assert len(first.seams) == 3


def test_the_ranking_has_each_factor_and_says_what_was_passed_over(sample_report):
    hottest, pick = sample_report.ranking[:2]
    assert (hottest.standing, hottest.reason) == ("passed over", "under 20 lines")
    assert (pick.target, pick.standing, pick.code_refs, pick.test_refs) == (PICK, "pick", 2, 1)
    assert (pick.score, pick.share_run) == (3 * pick.hits, 1)


def test_callers_come_with_their_lines_and_the_gutter_counts_tests(sample_report, sample):
    first = sample_report.candidates[0]
    for site in first.callers:
        lines = sample.read(site.caller.partition("::")[0]).splitlines()
        assert site.lines and all("price_invoice(" in lines[number - 1] for number in site.lines)
    tests = {
        first.listing.lines[n - first.listing.first_line].strip(): t for n, t in first.listing.tests.items()
    }
    assert (tests["subtotal += amount"], tests["continue"]) == (4, 2)


def test_the_plan_is_what_run_then_does(sample_report, sample, smoke):
    plan = sample_report.candidates[0].plan
    assert len(plan) > 1
    for commit in plan:
        done = oneseam.run(oneseam.open_project(sample.root), PICK, smoke=smoke)
        assert (done.helper, done.complexity_after) == (commit.helper, commit.complexity_after)


def test_a_seams_command_prints_its_diff(sample_report, sample):
    seam = sample_report.candidates[0].seams[1]
    assert sample.oneseam(*shlex.split(seam.command)[1:]).stdout == seam.diff


def test_without_heat_it_says_to_stop_and_still_plans(sample):
    report = report_on(sample)
    assert report.next_step.action == "no-smoke"
    assert report.ranking[0].hits is None
    assert report.candidates[0].seams and report.candidates[0].unreached is None
    assert all("Stop: there is no smoke" in render(report, name) for name in FORMATS)


def test_a_tie_is_a_reason_to_stop(sample):
    sample.write({"calls.json": json.dumps({PICK: 20, "billing/settlement.py::settle_batch": 30})})
    report = report_on(sample, profile="calls.json")
    assert (report.next_step.action, len(report.next_step.targets)) == ("tie", 2)
    assert report.next_step.command.endswith("-- SMOKE")
    assert all("the ranking is a tie" in render(report, name) for name in FORMATS)


def test_an_empty_project_has_a_report_too(repo):
    report = report_on(repo.write({"pyproject.toml": ""}))
    assert all("0 functions" in render(report, name) for name in FORMATS)


def test_loose_ends_and_unreached_lines(sample, smoke):
    sample.edit("billing/pricing.py", '"gold"', '"platinum"')
    sample.write(
        {
            "a.py": "import b\ndef cold():\n    pass\n",
            "b.py": "import a\ndef user():\n    a.cold()\n    a.cold()\n",
            "broken.py": "def (",
        }
    )
    report = report_on(sample, smoke=smoke, candidates=1)
    assert [row.target for row in report.never_run] == ["a.py::cold"]
    assert "never ran under python -m unittest:" in render(report, "text")
    assert report.import_cycles == [["a.py", "b.py"]]
    assert [file.path for file in report.skipped] == ["broken.py"]
    assert "add a case where customer.get('tier') == 'platinum' is true" in render(report, "text")


def test_tapes_are_summarised_and_left_as_they_are(sample, smoke):
    other = "billing/totals.py::region_totals"
    oneseam.record(oneseam.open_project(sample.root), other, smoke=smoke)
    sample.write({"tapes/cut.jsonl": "{"})
    before = files_of(sample)
    report = report_on(sample, candidates=1)
    assert files_of(sample) == before
    [tape] = report.tapes
    assert (tape.target, tape.calls, tape.code) == (other, 3, "as recorded")
    assert tape.statements_reached == tape.statements
    assert [unread.file for unread in report.unread_tapes] == ["tapes/cut.jsonl"]
    assert report.next_step.targets == [other], "a function with a tape is finished first, as `run` does"
    assert all("has 3 calls" in render(report, name) for name in FORMATS)

    sample.edit("billing/totals.py", "totals = {}", "totals = dict()")
    shutil.rmtree(sample.root / ".oneseam")
    report = report_on(sample, candidates=1)
    assert report.tapes[0].code == "changed"
    assert report.next_step.command == f"oneseam run --target {other}", "a tape needs no heat"


def test_a_bom_and_crlf_change_nothing(sample_report, sample, smoke):
    sample.write(
        {"billing/pricing.py": sample.read("billing/pricing.py").replace("\n", "\r\n").encode("utf-8-sig")}
    )
    assert report_on(sample, smoke=smoke, candidates=1).candidates[0] == sample_report.candidates[0]


def test_markdown_keeps_the_users_text_as_text(markup_report):
    from markdown_it import MarkdownIt

    html = MarkdownIt().enable("table").render(render(markup_report, "markdown"))
    assert "&lt;img src=x onerror=alert(1)&gt; ``` |" in html
    assert not any(tag in html for tag in ("<img", "<b>", "<em>", "<a "))
    assert "2.py::odd</code></td>" in html


def test_markdown_fits_a_ticket_however_large_the_project(sample_report):
    row = replace(sample_report.ranking[0], standing="")
    cycles = [[f"package/module{number}.py" for number in range(300)]] * 300
    large = replace(sample_report, ranking=[row] * 5000, never_run=[row] * 500, import_cycles=cycles)
    assert len(render(large, "markdown")) < 65_536


def test_the_command_follows_the_files_suffix(sample, smoke):
    assert (
        sample.oneseam("report", "-o", "plan.html", "--top", 1, "--", *smoke).stdout == "Wrote plan.html.\n"
    )
    assert sample.read("plan.html").startswith("<!doctype html>")
    document = json.loads(sample.oneseam("report", "--format", "json", "--top", 1).stdout)
    assert (document["version"], document["next_step"]["targets"]) == (1, [PICK])


@pytest.mark.parametrize("output", ["billing/pricing.py", "billing", "missing/plan.html"])
def test_a_bad_destination_is_refused(sample, output):
    before = files_of(sample)
    done = sample.oneseam("report", "-o", output)
    assert done.returncode == 2 and output in done.stderr
    assert files_of(sample) == before


def test_a_secret_in_the_source_is_in_no_format(sample, smoke):
    sample.edit("billing/pricing.py", '"gold"', '"ann@shop-mail.io"')
    sample.edit("billing/pricing.py", "    items =", '    api_key = "c0rrect-horse"\n    items =')
    report = report_on(sample, smoke=smoke, candidates=1)
    for text in (repr(report), *(render(report, name) for name in FORMATS)):
        assert "redacted" in text
        assert "c0rrect" not in text and "shop-mail" not in text


def test_a_function_with_a_tape_is_not_listed_as_never_run(sample, smoke):
    oneseam.record(oneseam.open_project(sample.root), PICK, smoke=smoke)
    report = report_on(sample, smoke=[smoke[0], "-c", "import billing.pricing"])
    never_run = [row.target for row in report.never_run]
    assert "billing/rates.py::to_decimal" in never_run and PICK not in never_run
    assert report.next_step.action == "no-seam"
