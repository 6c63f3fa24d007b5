"""The report as one run of blocks, short enough for a terminal or a ticket."""

from collections.abc import Iterator

from oneseam.report import candidate_prose, prose
from oneseam.report.blocks import Block, Code, Command, Diff, Heading, Paragraph
from oneseam.report.model import Candidate, Report
from oneseam.report.strength import prose as strength_prose
from oneseam.report.wording import span

LISTED = 10
DIFF_LINES = 60


def document(report: Report) -> Iterator[Block]:
    yield Heading(1, f"A refactoring plan for {report.project}")
    yield Paragraph(prose.scope(report))
    yield Heading(2, "Next step")
    yield Heading(3, prose.headline(report))
    yield from prose.reasons(report)
    yield Command(report.next_step.command)
    yield Heading(2, "Ranking")
    yield from prose.scoring(report)
    yield from prose.ranking(report, 2 * LISTED)
    for number, candidate in enumerate(report.candidates, 1):
        yield Heading(2, [f"Candidate {number}: ", Code(candidate.row.target)])
        yield from _candidate(candidate)
    yield Heading(2, "Tapes")
    yield from prose.tapes(report, LISTED)
    for strength in report.strengths:
        yield Heading(3, ["Strength for ", Code(strength.target)])
        yield from strength_prose.summary(strength)
        yield from strength_prose.survivors(strength, LISTED)
    yield Heading(2, "Loose ends")
    for title, section in prose.LOOSE_ENDS.items():
        yield Heading(3, title)
        yield from section(report, LISTED)


def _candidate(candidate: Candidate) -> Iterator[Block]:
    yield Heading(3, "Callers")
    yield from candidate_prose.callers(candidate, LISTED)
    yield Heading(3, "Hard to tape")
    yield from candidate_prose.hazards(candidate)
    for number, seam in enumerate(candidate.seams, 1):
        yield Heading(3, [f"Seam {number}: ", Code(seam.helper), f", {span(*seam.places)}"])
        yield Paragraph(candidate_prose.handoff(seam))
        yield Diff(_shortened(seam.diff))
        yield Command(seam.command)
    yield Heading(3, "Lines that no call reaches")
    yield from candidate_prose.unreached(candidate, LISTED)
    yield Heading(3, "Plan")
    yield from candidate_prose.plan(candidate)


def _shortened(diff: str) -> str:
    lines = diff.rstrip("\n").split("\n")
    if len(lines) > DIFF_LINES + 1:
        lines[DIFF_LINES:] = [f"… and {len(lines) - DIFF_LINES} more lines, which --diff prints"]
    return "\n".join(lines)
