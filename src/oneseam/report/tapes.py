"""What each tape covers, without running anything."""

from oneseam.graph.outline import Outlines
from oneseam.project.errors import BadInput
from oneseam.project.root import TAPES_FOLDER, Project
from oneseam.report.model import TapeSummary, UnreadTape
from oneseam.report.unreached import statement_lines
from oneseam.tape.model import Tape
from oneseam.tape.statements import source_digest
from oneseam.tape.store import read_tape, tape_paths


def read_tapes(project: Project) -> tuple[dict[str, Tape], list[UnreadTape]]:
    """By file. A damaged tape is a finding of the report, not a reason to have none."""
    tapes, unread = {}, []
    for path in tape_paths(project):
        file = f"{TAPES_FOLDER}/{path.name}"
        try:
            tapes[file] = read_tape(path)
        except BadInput as error:
            unread.append(UnreadTape(file, error.message))
    return tapes, unread


def summary_of(file: str, tape: Tape, outlines: Outlines) -> TapeSummary:
    try:
        outline = outlines.of(tape.function.path)
        source, functions = outline.source, outline.functions.get(tape.function.qualname, [])
    except BadInput:
        source, functions = b"", []
    statements = {line for function in functions for line in statement_lines(function)}
    as_recorded = source_digest(source) == tape.source_digest
    return TapeSummary(
        file,
        tape.target,
        tape.calls,
        calls_in_full=len(tape.sample),
        statements_reached=len(statements & tape.lines_run(source)),
        statements=len(statements),
        volatile=sorted({*tape.choices.volatile, *(path for call in tape.sample for path in call.volatile)}),
        blind_spots=list(tape.blind_spots),
        code="as recorded" if as_recorded else "changed" if functions else "gone",
    )
