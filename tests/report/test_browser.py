"""The HTML report in headless Chromium."""

import shutil
from dataclasses import replace

import pytest

from oneseam.report.formats import render

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a report. Whatever the test does, the page must log nothing and request nothing."""
    file = tmp_path / "report.html"
    pages, messages, requests = [], [], []

    def open_report(report, **options):
        file.write_text(render(report, "html"), encoding="utf-8")
        pages.append(page := browser.new_page(**options))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda message: messages.append(message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        return page

    yield open_report
    for page in pages:
        page.close()
    assert messages == []
    assert set(requests) == {file.as_uri()}


def column(page, number):
    return page.locator(f"#functions tbody tr:visible > :nth-child({number})").all_text_contents()


def test_sorting_by_mouse_and_by_keyboard(opened, sample_report):
    page = opened(sample_report)
    lines = sorted(row.lines for row in sample_report.ranking)
    page.get_by_role("button", name="Lines", exact=True).click()
    assert list(map(int, column(page, 6))) == lines[::-1]
    page.keyboard.press("Enter")
    assert list(map(int, column(page, 6))) == lines
    assert page.locator("[aria-sort=ascending]").text_content() == "Lines"
    page.get_by_role("button", name="Function").click()
    assert column(page, 1) == sorted(column(page, 1), key=str.lower)


def test_filtering_reaches_the_rows_that_are_folded_away(opened, sample_report):
    more = [replace(sample_report.ranking[-1], target=f"more.py::f{n}", score=1000 + n) for n in range(30)]
    page = opened(replace(sample_report, ranking=sample_report.ranking + more))
    assert len(column(page, 1)) == 12
    page.keyboard.press("/")
    page.keyboard.type("more.py::F29")
    assert column(page, 1) == ["f29 more.py"]
    page.fill("#filter", "")
    page.click("#more")
    assert len(column(page, 1)) == len(sample_report.ranking) + 30


def test_it_follows_the_systems_theme_and_the_switch(opened, sample_report):
    page = opened(sample_report, color_scheme="dark")
    brightness = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    assert page.evaluate(brightness) < 50
    page.click("#theme")
    assert page.evaluate(brightness) > 200


def test_nothing_overflows_a_phone(opened, sample_report):
    page = opened(sample_report, viewport={"width": 360, "height": 700})
    page.locator(".seam summary").first.press("Enter")
    assert page.locator(".seam .diff").first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_source_and_names_stay_text(opened, markup_report):
    page = opened(markup_report)
    assert page.locator("img, h1 *, #functions b").count() == 0
    assert page.locator("h1").text_content().endswith(markup_report.project)
    shown = page.locator("#candidate-1 .line").evaluate_all(
        "lines => lines.map(line => line.textContent.slice(line.firstChild.textContent.length, -1))"
    )
    assert shown == markup_report.candidates[0].listing.lines
