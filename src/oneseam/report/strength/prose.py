"""What the report, and the command, say about a tape's strength."""

from collections.abc import Sequence

from oneseam.report.blocks import Block, Cell, Code, Figure, Heading, Paragraph, Table, figure, rest
from oneseam.report.strength.results import Fate, Outcome, Strength
from oneseam.report.wording import counted, ranges

_LISTED: dict[Outcome, str] = {
    "smoke": "These fail the smoke, so verify is red, although no call drifts:",
    "survived": "These survive on lines that ran. Unless the two mean the same, add a case for each:",
}


def account(strength: Strength, *, with_catches: bool) -> list[Block]:
    """All of it, as the command prints it."""
    said = [Heading(2, Code(strength.target)), *summary(strength)]
    if with_catches and (fates := strength.with_outcome("tape")):
        said += [Paragraph("Only the tape catches these:"), *_listed(fates, len(fates))]
    return said + survivors(strength, len(strength.faults))


def summary(strength: Strength) -> list[Block]:
    sample = f", drawn from {strength.possible:,}" if strength.tried < strength.possible else ""
    tried = Paragraph(f"Tried {counted(strength.tried, 'fault')} on lines that the smoke runs{sample}.")
    if not strength.tried:
        return [tried]
    counts = {
        "Caught by the tape": strength.caught_by_tape,
        "Caught without it, by the smoke": strength.caught_by_smoke,
        "Survived both": strength.survived,
    }
    rows: list[list[Cell]] = [
        [name, figure(count), Figure(f"{count / strength.tried:.0%}")] for name, count in counts.items()
    ]
    said: list[Block] = [tried, Table(["Outcome", "Faults", "Share"], rows)]
    if endless := strength.with_outcome("timeout"):
        said.append(Paragraph(f"Both counts take in {counted(len(endless), 'fault')} that ran out of time."))
    return said


def survivors(strength: Strength, limit: int) -> list[Block]:
    said: list[Block] = []
    for outcome, lead in _LISTED.items():
        if fates := strength.with_outcome(outcome):
            said += [Paragraph(lead), *_listed(fates, limit)]
    if fates := strength.with_outcome("unreached"):
        lines = ranges(fate.line for fate in fates)
        said.append(
            Paragraph(f"On lines that never run, {counted(len(fates), 'more fault')} would survive: {lines}.")
        )
    return said


def _listed(fates: Sequence[Fate], limit: int) -> list[Block]:
    rows: list[list[Cell]] = [
        [f"{fate.line}:{fate.column}", fate.kind, [Code(fate.old), " → ", Code(fate.new)]]
        for fate in fates[:limit]
    ]
    return [Table(["Line", "Kind", "Fault"], rows), *rest(fates, limit)]
