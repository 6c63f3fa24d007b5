"""Naming whatever a tape does not compare exactly."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from oneseam.probe.calls.tally import CHECKSUMS
from oneseam.probe.paths import spell_path, untag
from oneseam.tape.loosen import Path
from oneseam.tape.model import Call, Choices, Tally
from oneseam.tape.scrub import REDACTED
from oneseam.tape.trees import Tree, spell

SHOWN = 8


def blind_spots(
    choices: Choices, sample: Sequence[Call], tallies: Mapping[str, Tally], redacted: Iterable[str]
) -> Iterator[str]:
    if choices.shape_only:
        yield "shape only: no value" + (f" except {', '.join(choices.stable)}" if choices.stable else "")
    yield from (f"volatile by choice: {path}" for path in choices.volatile)
    yield from _some("volatile", {path for call in sample for path in call.volatile})
    yield from _some("redacted", redacted)
    yield from _some("calls vary in number", (test for test, tally in tallies.items() if tally.calls is None))
    in_full = Counter(call.test for call in sample)
    for part in CHECKSUMS:
        unsummed = [(test, tally.calls) for test, tally in tallies.items() if not getattr(tally, part)]
        if left := sum(calls - in_full[test] for test, calls in unsummed if calls):
            yield f"the {part} of calls that are not compared in full: {left:,}"


def redacted_paths(tree: Tree, path: Path = ()) -> set[str]:
    text, (tag, content) = spell(tree), untag(tree)
    if REDACTED not in text and '"$redacted"' not in text:
        return set()
    if tag == "$redacted" or not isinstance(content, dict | list):
        return {spell_path(path)}
    children = content.items() if isinstance(content, dict) else [(None, item) for item in content]
    return set().union(
        *(
            {spell_path(path)} if REDACTED in str(step) else redacted_paths(child, (*path, step))
            for step, child in children
        )
    )


def _some(what: str, places: Iterable[str]) -> Iterator[str]:
    ordered = sorted(places)
    yield from (f"{what}: {place}" for place in ordered[:SHOWN])
    if ordered[SHOWN:]:
        yield f"{what}: {len(ordered) - SHOWN:,} more"
