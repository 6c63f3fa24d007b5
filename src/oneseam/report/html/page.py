"""Fills the page's template. Jinja escapes everything but our own style sheet and script."""

import base64
import hashlib
from importlib.resources import files

import jinja2

from oneseam.project.target import Target
from oneseam.report import blocks, candidate_prose, prose, wording
from oneseam.report.html.listing import diff_lines, listing_lines
from oneseam.report.html.neighbours import neighbours
from oneseam.report.html.plot import plot_of
from oneseam.report.model import Report
from oneseam.report.strength import prose as strength_prose

#: How many items of a list are shown.
LISTED = 40


def as_html(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        blocks=blocks,
        prose=prose,
        candidate_prose=candidate_prose,
        strength_prose=strength_prose,
        wording=wording,
        diff_lines=diff_lines,
        listing_lines=listing_lines,
        neighbours=neighbours,
        Target=Target,
        LISTED=LISTED,
    )
    environment.filters["kind"] = lambda value: type(value).__name__
    script, style = (_asset(name) for name in ("report.js", "report.css"))
    return environment.get_template("page.html").render(
        report=report,
        plot=plot_of(report),
        style=style,
        script=script,
        # The page's policy lets this one script run, and lets nothing be fetched.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text(encoding="utf-8")
