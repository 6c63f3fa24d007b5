"""The report in each format that people read."""

from typing import Literal

from oneseam.report.as_markdown import as_markdown
from oneseam.report.as_text import as_text
from oneseam.report.document import document
from oneseam.report.model import Report


def render(report: Report, format_name: Literal["text", "markdown", "html"]) -> str:
    if format_name == "html":
        from oneseam.report.html.page import as_html

        return as_html(report)
    return (as_markdown if format_name == "markdown" else as_text)(document(report))
