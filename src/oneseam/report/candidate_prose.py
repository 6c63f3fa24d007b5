"""What the report says about one candidate. `limit` is how many items of a list are shown."""

from collections.abc import Sequence

from oneseam.project.target import Target
from oneseam.report.blocks import Block, Cell, Code, Paragraph, Phrase, Table, bullets, figure, names
from oneseam.report.hazards import ADVICE, Hazard
from oneseam.report.model import Candidate, Proposal
from oneseam.report.unreached import Unreached
from oneseam.report.wording import ranges, span

SHOWN_HAZARDS = 3
SHOWN_CONDITIONS = 3


def place_of(target: str, *, lines: Sequence[int] = (), guessed: bool) -> str:
    return Target(target).path + (f":{ranges(lines)}" if lines else "") + (" (likely)" if guessed else "")


def callers(candidate: Candidate, limit: int) -> list[Block]:
    sites = [
        [
            Code(Target(site.caller).qualname),
            f" at {place_of(site.caller, lines=site.lines, guessed=site.guessed)}",
        ]
        for site in candidate.callers
    ]
    return bullets(sites, limit) if sites else [Paragraph("None that the source shows.")]


def hazards(candidate: Candidate) -> list[Block]:
    items: list[Phrase] = []
    for kind, advice in ADVICE.items():
        if found := [hazard for hazard in candidate.hazards if hazard.kind == kind]:
            places = [piece for each in found[:SHOWN_HAZARDS] for piece in (", ", *_hazard(candidate, each))]
            more = f" and {len(found) - SHOWN_HAZARDS} more" if found[SHOWN_HAZARDS:] else ""
            items.append([f"{kind.capitalize()}: ", *places[1:], f"{more}. {advice}"])
    none = "No clock, randomness, files, network or global state shows in it, or in what it calls."
    return bullets(items, len(ADVICE)) if items else [Paragraph(none)]


def handoff(seam: Proposal) -> Phrase:
    change = f". Complexity {seam.complexity_before} → {seam.complexity_after}."
    outputs = ["its result"] if seam.returns_value and not seam.outputs else names(seam.outputs)
    return ["Inputs: ", *names(seam.inputs), ". Outputs: ", *outputs, change]


def unreached(candidate: Candidate, limit: int) -> list[Block]:
    if candidate.unreached is None:
        return [Paragraph("Unknown without a smoke or a tape.")]
    parts = [_way_to(part) for part in candidate.unreached]
    return bullets(parts, limit) if parts else [Paragraph("None: every statement ran.")]


def plan(candidate: Candidate) -> list[Block]:
    if not candidate.plan:
        return [Paragraph("It has no seam that would be chosen unasked.")]
    rows: list[list[Cell]] = [["", "today", figure(candidate.row.lines), figure(candidate.row.complexity)]]
    for number, step in enumerate(candidate.plan, 1):
        rows.append([str(number), Code(step.helper), figure(step.lines_after), figure(step.complexity_after)])
    return [Table(["#", "Commit", "Lines", "Complexity"], rows)]


def _hazard(candidate: Candidate, hazard: Hazard) -> list[str]:
    if hazard.target == candidate.row.target:
        return [Code(hazard.code), f" on line {hazard.line}"]
    return [Code(hazard.code), " in ", Code(Target(hazard.target).qualname)]


def _way_to(part: Unreached) -> Phrase:
    needs = [
        piece
        for condition in part.conditions[-SHOWN_CONDITIONS:]
        for piece in (", and ", Code(condition.code), f" {condition.needs}")
    ]
    return [span(part.lines).capitalize(), ": add a case where ", *needs[1:], "."]
