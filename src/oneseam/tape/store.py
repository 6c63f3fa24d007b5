"""Tapes on disk: JSON lines, closed by a digest of all the others."""

import hashlib
import itertools
import json
import re
import shlex
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec

from oneseam.probe.paths import parse_path
from oneseam.project.errors import BadInput, DamagedTape
from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.tape.loosen import LEVELS
from oneseam.tape.model import FORMAT, Call, Header, Tally, Tape

MAX_TAPE_BYTES = 20_000_000
_TALLY = re.compile(r"(#?)(\d{1,15}|\?)((?: (?:[0-9a-f]{8}|-)){3})?")
#: What the tests of one file or class have in common.
_FAMILY = re.compile(r"[^\[]*::|[\w.]*\.|")


class _Tallies(msgspec.Struct, forbid_unknown_fields=True):
    tests: str
    tallies: dict[str, str]


class _Readings(msgspec.Struct, forbid_unknown_fields=True):
    test: str
    #: Each reading is the step from the one before it.
    readings: dict[str, list[int]]


def tape_path(project: Project, target: str) -> Path:
    function = Target(target)
    return project.tapes / f"{function.path.removesuffix('.py').replace('/', '.')}-{function.qualname}.jsonl"


def tape_paths(project: Project) -> list[Path]:
    return sorted(project.tapes.glob("*.jsonl"))


def read_tape(path: Path) -> Tape:
    with path.open("rb") as stream:
        return parse_tape(stream.read(MAX_TAPE_BYTES + 1), f"{path.parent.name}/{path.name}")


def parse_tape(data: bytes, name: str) -> Tape:
    try:
        return _from_lines(_whole_lines(data), name)
    except (ValueError, TypeError, RecursionError, msgspec.MsgspecError) as error:
        raise DamagedTape(
            f"{name} is damaged: {error}",
            hint=f"restore it with `git restore {shlex.quote(name)}`; a tape is never edited by hand",
            code="damaged-tape",
        ) from None


def spell_tape(tape: Tape) -> bytes:
    header = Header(**{name: getattr(tape, name) for name in Header.__struct_fields__})
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for test, tally in sorted(tape.tallies.items()):
        family = _FAMILY.findall(test)[0]
        families[family][test.removeprefix(family)] = _spell_tally(tally)
    records = [
        header,
        *tape.sample,
        *(_Tallies(family, tallies) for family, tallies in families.items()),
        *(_Readings(test, _steps(clocks)) for test, clocks in sorted(tape.readings.items())),
    ]
    body = b"".join(_line(msgspec.to_builtins(record)) for record in records)
    return body + _end(body)


def _line(record: object) -> bytes:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def _end(body: bytes) -> bytes:
    return _line({"end": hashlib.sha256(body).hexdigest()})


def _whole_lines(data: bytes) -> list[Any]:
    if len(data) > MAX_TAPE_BYTES:
        raise ValueError(f"it is over the limit of {MAX_TAPE_BYTES:,} bytes")
    *lines, end = data.decode("utf-8-sig").replace("\r\n", "\n").rstrip("\n").split("\n")
    if not lines or not end.startswith('{"end":'):
        raise ValueError("it is cut short")
    if _end("".join(line + "\n" for line in lines).encode()) != end.encode() + b"\n":
        raise ValueError("it does not match the digest on its last line")
    return [msgspec.json.decode(line) for line in lines]


def _from_lines(lines: list[Any], name: str) -> Tape:
    first, *records = msgspec.convert(lines, list[dict[str, Any]])
    if isinstance(first.get("format"), int) and first["format"] != FORMAT:
        raise BadInput(
            f"{name} is in format {first['format']}, and this oneseam reads format {FORMAT}",
            hint="verify with the oneseam that recorded it, then `oneseam record --update` with this one",
            code="tape-format",
        )
    header = msgspec.convert(first, Header)
    tape = Tape(**msgspec.structs.asdict(header), tallies={}, sample=[], readings={})
    for record in records:
        if "tallies" in record:
            family = msgspec.convert(record, _Tallies)
            tape.tallies.update({family.tests + test: _tally(text) for test, text in family.tallies.items()})
        elif "readings" in record:
            clocks = msgspec.convert(record, _Readings)
            tape.readings[clocks.test] = {
                clock: list(itertools.accumulate(steps)) for clock, steps in clocks.readings.items()
            }
        else:
            tape.sample.append(msgspec.convert(record, Call))
    _check(tape)
    return tape


def _check(tape: Tape) -> None:
    """A digest can be worked out again by anyone, so what it covers must also make sense."""
    path = Path(tape.function.path)
    if not tape.function.path or path.is_absolute() or ".." in path.parts or "\0" in tape.target:
        raise ValueError("its target is not in the project")
    if not tape.sample or not (tape.smoke or tape.cases):
        raise ValueError("it has no calls, or no smoke")
    for call in tape.sample:
        parameters = call.seen.get("args"), call.seen.get("after", {})
        if call.test not in tape.tallies or not all(isinstance(each, dict) for each in parameters):
            raise ValueError("a call has no test, or no arguments")
        if not re.fullmatch("([0-9a-f]{8})?", call.key) or not set(call.volatile.values()) <= set(LEVELS):
            raise ValueError("a call has a key or a volatile path that makes no sense")
    for text in itertools.chain(
        tape.choices.stable, tape.choices.volatile, *(c.volatile for c in tape.sample)
    ):
        parse_path(text)


def _spell_tally(tally: Tally) -> str:
    sums = [tally.inputs, tally.results, tally.effects]
    count = ("" if tally.keyed else "#") + ("?" if tally.calls is None else str(tally.calls))
    return " ".join([count, *(text or "-" for text in sums if any(sums))])


def _tally(text: str) -> Tally:
    found = _TALLY.fullmatch(text)
    if not found:
        raise ValueError(f"{text[:60]!r} is not a test's tally")
    inputs, results, effects = (None if word == "-" else word for word in (found[3] or "- - -").split())
    return Tally(None if found[2] == "?" else int(found[2]), inputs, results, effects, keyed=not found[1])


def _steps(clocks: dict[str, list[int]]) -> dict[str, list[int]]:
    return {
        clock: [later - earlier for earlier, later in itertools.pairwise([0, *readings])]
        for clock, readings in sorted(clocks.items())
    }
