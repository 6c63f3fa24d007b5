"""The tapes that a patch is judged by, and the rule that it leaves them, and what feeds them, alone."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from oneseam.gate.patch import Patch
from oneseam.gate.rule import Rule
from oneseam.project.errors import BadInput
from oneseam.project.files import is_test
from oneseam.project.root import TAPES_FOLDER
from oneseam.project.settings import parse_pyproject, settings_table
from oneseam.tape.model import Tape
from oneseam.tape.store import parse_tape

RESTORE = "restore it from the base; only a reviewer may accept a re-recorded tape, with --intended TARGET"


@dataclass
class Evidence:
    #: By target. Where the patch tampered with a tape, this has the base's.
    tapes: dict[str, Tape] = field(default_factory=dict)
    #: Targets whose tape comes with the patch.
    new: set[str] = field(default_factory=set)
    #: The base's tapes of the targets that were recorded again, with the reviewer's consent.
    replaced: dict[str, Tape] = field(default_factory=dict)
    #: Changed files that come with those tapes, and so do not count as the patch's one file.
    attachments: set[str] = field(default_factory=set)
    failures: list[Rule] = field(default_factory=list)

    @property
    def rules(self) -> list[Rule]:
        return self.failures or [Rule("evidence", "pass", "no existing tape, case, smoke or setting changed")]

    def fail(self, path: str, observation: str, next_step: str = RESTORE) -> None:
        self.failures.append(Rule("evidence", "fail", observation, next_step, path))


def gather_evidence(patch: Patch, tape_files: Sequence[str], intended: Collection[str]) -> Evidence:
    """`tape_files` are those on disk; the patch tells of any that it deletes."""
    evidence = Evidence()
    for path in sorted({*tape_files, *filter(_is_tape, patch.changes)}):
        try:
            _add_tape(evidence, patch, path, intended)
        except BadInput as error:
            evidence.fail(path, error.message, error.hint)
    for path in patch.changes:
        _place_file(evidence, path)
    for problem in _settings_problems(patch):
        evidence.fail("pyproject.toml", problem, "change settings in a patch of their own, for a reviewer")
    return evidence


def _add_tape(evidence: Evidence, patch: Patch, path: str, intended: Collection[str]) -> None:
    change, old = patch.changes.get(path), patch.on_base(path)
    tape = parse_tape((change.after or b"") if change and old is None else (old or b""), path)
    if tape.target in evidence.tapes:
        evidence.fail(path, f"{tape.target} has two tapes; {path} is one", "delete the newer one")
        return
    evidence.tapes[tape.target] = tape
    if not change:
        return
    evidence.attachments.add(path)
    again = parse_tape(change.after, path) if change.after and tape.target in intended else None
    if old is None:
        evidence.new.add(tape.target)
    elif again and again.target == tape.target:
        evidence.tapes[tape.target], evidence.replaced[tape.target] = again, tape
    else:
        evidence.fail(path, f"{path} was {'deleted' if change.after is None else 'changed'}")


def _place_file(evidence: Evidence, path: str) -> None:
    """Decide whether a changed file is protected by a tape, or comes with one."""
    # A target may live in its own smoke; the rules on functions answer for that file.
    if any(tape.function.path == path for tape in evidence.tapes.values()):
        return
    fed = {target for target, tape in evidence.tapes.items() if _feeds(path, tape)}
    if protected := sorted(fed - evidence.new - evidence.replaced.keys()):
        evidence.fail(path, f"{path} changed, and it is part of the smoke of {protected[0]}", "restore it")
    elif fed - evidence.new or (fed and not path.endswith(".py")) or (evidence.replaced and is_test(path)):
        evidence.attachments.add(path)


def _is_tape(path: str) -> bool:
    file = PurePosixPath(path)
    return file.parent.as_posix() == TAPES_FOLDER and file.suffix == ".jsonl"


def _feeds(path: str, tape: Tape) -> bool:
    """Whether the file is one of the tape's cases, or a script that its smoke names.

    Tests are not: their calls are on the tape, so a test that stops making one is a drift.
    """
    if tape.cases:
        return PurePosixPath(path).is_relative_to(tape.cases)
    words = {word for line in tape.smoke for word in (line, *re.split(r"""[\s"';&|<>=()]+""", line))}
    names = {word.removeprefix("{root}/").removeprefix("./") for word in words}
    names |= {name.replace(".", "/") + ending for name in names for ending in (".py", "/__main__.py")}
    return path in names and not is_test(path)


def _settings_problems(patch: Patch) -> Iterator[str]:
    if change := patch.changes.get("pyproject.toml"):
        try:
            old, new = (
                settings_table(parse_pyproject(side or b"")) for side in (change.before, change.after)
            )
        except BadInput as error:
            yield error.message
            return
        if old != new:
            yield "[tool.oneseam] in pyproject.toml changed"
