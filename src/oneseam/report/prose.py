"""What the report says about the project as a whole. `limit` is how many items of a list are shown."""

from collections.abc import Sequence

from oneseam.project.target import Target
from oneseam.report.blocks import (
    UNKNOWN,
    Block,
    Cell,
    Code,
    Figure,
    Heading,
    Paragraph,
    Phrase,
    Table,
    bullets,
    figure,
    names,
    rest,
)
from oneseam.report.model import Report, Row, TapeSummary
from oneseam.report.wording import counted, span

FACTORS = ("Score", "Code refs", "Test refs", "Hits", "Lines", "Complexity", "Lines run")
_HITS = {"calls": "calls", "tests": "the tests that reached a function", "ran": "1 for a function that ran"}
_CODE = {
    "as recorded": "Its file is as recorded.",
    "changed": "Its file has changed since it was recorded: run verify.",
    "gone": "Its function is gone, or its file cannot be read.",
}


def scope(report: Report) -> str:
    heat = f"heat from the {report.heat.source}" if report.has_heat else "no heat"
    return f"{counted(report.functions, 'function')} in {counted(report.files, 'file')}, with {heat}."


def headline(report: Report) -> Phrase:
    step = report.next_step
    if step.action == "extract":
        helper = Code(step.seam.helper) if step.seam else "one helper"
        return ["Extract ", helper, " from ", Code(Target(step.targets[0]).qualname)]
    return {
        "tie": "Stop: the ranking is a tie",
        "no-smoke": "Stop: there is no smoke",
        "no-seam": "Stop: nothing that ran has a seam",
    }[step.action]


def reasons(report: Report) -> list[Block]:
    """Why the next step is what it is."""
    step = report.next_step
    if step.action == "no-smoke":
        why = "Without a command that exercises the code there are no hits, and nothing to tape."
        return [Paragraph(f"{why} The ranking below is by refs alone. Add yours after the two dashes.")]
    if step.action == "no-seam":
        why = "No function that the smoke runs has a safe seam worth extracting."
        return [Paragraph(f"{why} The ranking says what was passed over. Try a wider smoke.")]
    if step.action == "tie":
        advice = " score too nearly the same. Use a smoke closer to real use, or name the one that you want."
        return [Paragraph([*names(step.targets, " and "), advice])]
    row = report.candidates[0].row
    product = f"{counted(row.refs, 'ref')} × {counted(row.hits or 0, 'hit')}"
    why = f"leads the functions that have a safe seam, with {product}"
    if row.standing != "pick":
        why = "has a tape and a seam left, so it is finished before another function is begun"
    said: list[Block] = [Paragraph([Code(row.target), f" {why}."])]
    if seam := step.seam:
        effect = f"takes its complexity from {seam.complexity_before} to {seam.complexity_after}"
        said.append(
            Paragraph(
                f"Moving {span(*seam.places)} {effect}. The command verifies the edit before it writes."
            )
        )
    return said


def scoring(report: Report) -> list[Block]:
    rule = "With no heat, the score is the number of refs."
    if report.has_heat:
        rule = f"Score = max(refs, 1) × hits. Hits are {_HITS[report.heat.unit]}."
    stale = [
        [Code(file.path), f": {file.cause}; its heat is {'used' if file.used else 'left out'}."]
        for file in report.heat.stale
    ]
    notes: list[Phrase] = [*report.heat.notes, *stale]
    return [Paragraph(rule), *(bullets(notes, 5) if notes else ())]


def ranking(report: Report, limit: int) -> list[Block]:
    """The top rows, and every candidate however far down it is."""
    rows = [
        row
        for place, row in enumerate(report.ranking)
        if place < limit or row.standing not in ("", "passed over")
    ]
    if not rows:
        return [Paragraph("There are no functions outside the tests.")]
    header = [*FACTORS, "Function", "Standing"]
    return [Table(header, [[*factors(row), Code(row.target), standing(row)] for row in rows])]


def standing(row: Row) -> str:
    return f"{row.standing}: {row.reason}" if row.standing == "passed over" else row.standing


def tapes(report: Report, limit: int) -> list[Block]:
    said: list[Block] = [block for tape in report.tapes for block in _tape(tape, limit)]
    if report.unread_tapes:
        said += [
            Heading(3, "Tapes that cannot be read"),
            *bullets([tape.cause for tape in report.unread_tapes], limit),
        ]
    return said or [Paragraph(["There is no tape yet. ", Code("oneseam record"), " makes one."])]


def never_run(report: Report, limit: int) -> list[Block]:
    if not report.has_heat:
        return [Paragraph("Unknown without heat.")]
    heat = Code(report.smoke) if report.smoke else f"the {report.heat.source}"
    if not report.never_run:
        return [Paragraph(["None: all heavily referenced code has a tape, or ran under ", heat, "."])]
    lead = Paragraph(["These have no tape, and never ran under ", heat, ":"])
    rows: list[list[Cell]] = [
        [figure(row.refs), figure(row.lines), Code(row.target)] for row in report.never_run[:limit]
    ]
    return [lead, Table(["Refs", "Lines", "Function"], rows), *rest(report.never_run, limit)]


def import_cycles(report: Report, limit: int) -> list[Block]:
    cycles = [[f"{len(files)} files: ", *_some(files, limit)] for files in report.import_cycles]
    return bullets(cycles, limit) if cycles else [Paragraph("None.")]


def skipped(report: Report, limit: int) -> list[Block]:
    files = [[Code(file.path), f": {file.cause}"] for file in report.skipped]
    return bullets(files, limit) if files else [Paragraph("None.")]


LOOSE_ENDS = {
    "Referenced, but never run": never_run,
    "Import cycles": import_cycles,
    "Skipped files": skipped,
}


def factors(row: Row) -> list[Figure]:
    counts = (row.score, row.code_refs, row.test_refs, row.hits, row.lines, row.complexity)
    return [*map(figure, counts), UNKNOWN if row.share_run is None else Figure(f"{row.share_run:.0%}")]


def _tape(tape: TapeSummary, limit: int) -> list[Block]:
    calls = f"{counted(tape.calls, 'call')}, {tape.calls_in_full:,} of them compared in full"
    reach = f"They reach {tape.statements_reached} of {counted(tape.statements, 'statement')}."
    facts: list[Phrase] = [
        ["Volatile paths: ", *_some(tape.volatile, limit)],
        *([f"Blind spot: {spot}" for spot in tape.blind_spots] or ["Blind spots: none"]),
    ]
    summary = [Code(tape.file), f" has {calls}. {reach} {_CODE[tape.code]}"]
    return [Heading(3, Code(tape.target)), Paragraph(summary), *bullets(facts, limit)]


def _some(words: Sequence[str], limit: int) -> list[str]:
    return [*names(words[:limit]), f" and {len(words) - limit:,} more" if len(words) > limit else ""]
