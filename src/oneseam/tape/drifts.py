"""Telling a person how one call drifted: the kind, the place, old and new, and the likely cause."""

import contextlib
import difflib
import itertools
import json
from decimal import Decimal, InvalidOperation

from oneseam.probe.paths import parse_path, spell_path, untag
from oneseam.probe.shapes import SECTIONS, type_of
from oneseam.tape.calls import changes_in, stored
from oneseam.tape.model import Call
from oneseam.tape.showing import brief, show_arguments
from oneseam.tape.trees import ABSENT, LARGE, Difference, Seen, Tree, differences, spell
from oneseam.tape.verdict import Drift, DriftKind

MAX_COUNTED = 100
MAX_DIFF_LINES = 200
_KINDS: dict[str, DriftKind] = {
    "args": "inputs",
    "sent": "inputs",
    "raised": "exception",
    "files": "file",
    **dict.fromkeys(("after", "paused", "detached", "globals", "environment", "process"), "mutation"),
    **dict.fromkeys(("stdout", "stderr", "written", "warnings", "logs", "reached"), "output"),
}


def call_differences(old: Seen, new: Seen) -> list[Difference]:
    """The first so many, the most telling section first."""
    old, new = _with_after(old, new), _with_after(new, old)
    found = (
        difference
        for name in dict.fromkeys([*SECTIONS, *old, *new])
        for difference in differences(*_section(old, new, name), (name,))
    )
    return list(itertools.islice(found, MAX_COUNTED))


def drift_of(call: Call, new: Seen, name: str) -> Drift | None:
    found = call_differences(call.seen, new)
    if not found:
        return None
    first = _explained(found, call, new)
    old_text, new_text = _contrast(first.old, first.new)
    return Drift(
        call.test,
        _kind(first),
        spell_path(first.path),
        old_text,
        new_text,
        _cause(first),
        f"{name}({show_arguments(call.seen['args'])})",
        more=len(found) - 1,
        diff=_unified(call.seen, new, found),
    )


def _with_after(seen: Seen, other: Seen) -> Seen:
    """A parameter that only the other call changed is, on this side, as it came in."""
    names = [name for name in seen["args"] if name in other.get("after", {}) or name in seen.get("after", {})]
    return {**seen, "after": {name: seen.get("after", {}).get(name, seen["args"][name]) for name in names}}


def _section(old: Seen, new: Seen, name: str) -> tuple[Tree, Tree]:
    """A section that one side lacks is empty there, so that the drift names the first thing in it."""
    before, after = old.get(name, ABSENT), new.get(name, ABSENT)
    present = after if before is ABSENT else before
    if name in ("result", "raised") or untag(present)[0] or not isinstance(present, dict | list):
        return before, after
    return old.get(name, type(present)()), new.get(name, type(present)())


def _explained(found: list[Difference], call: Call, new: Seen) -> Difference:
    """The difference to lead with: anything that says more than a digest does."""
    first = found[0]
    if first.path[0] == "after" and untag(first.old)[0] == LARGE:
        changes = changes_in(new)
        for path in call.changes | changes:
            before, after = call.changes.get(path, ABSENT), changes.get(path, ABSENT)
            if spell(before) != spell(after):
                unchanged = {"$unchanged": None}
                sides = (unchanged if side is ABSENT else side for side in (before, after))
                return Difference(("after", *_steps(path)), *sides)
    if first.path == ("raised",) and ABSENT in (first.old, first.new):
        return Difference(first.path, *(side.get("raised", ABSENT) for side in (call.seen, new)))
    if first.path[0] == "files" and first.path[-1] == "sha256":
        return next((each for each in found if each.path[:3] == (*first.path[:2], "lines")), first)
    return first


def _steps(path: str) -> list[str | int]:
    return [step for step in parse_path(path)[1:] if step is not None]


def _kind(difference: Difference) -> DriftKind:
    if kind := _KINDS.get(str(difference.path[0])):
        return kind
    if type_of(difference.old) != type_of(difference.new) and untag(difference.old)[0] != LARGE:
        return "shape"
    return "order" if _is_reordering(difference) else "value"


def _is_reordering(difference: Difference) -> bool:
    (tag, old), (new_tag, new) = untag(difference.old), untag(difference.new)
    return tag == new_tag and type(old) is type(new) and isinstance(old, dict | list)


def _contrast(old: Tree, new: Tree) -> tuple[str, str]:
    """Both in brief. Long texts are shown from just before where they part."""
    if isinstance(old, str) and isinstance(new, str):
        common = next(
            (i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
        )
        if common > 40:
            return "…" + brief(old[common - 20 :]), "…" + brief(new[common - 20 :])
    if _is_reordering(Difference((), old, new)) and isinstance(keys := untag(old)[1], dict):
        return brief(list(keys)), brief(list(untag(new)[1]))
    return brief(old), brief(new)


def _cause(difference: Difference) -> str:
    old, new = difference.old, difference.new
    tags = {untag(old)[0], untag(new)[0]}
    if difference.path[0] == "args":
        return "the smoke changed, or an earlier call drifted"
    if difference.path[0] == "aliases" or "$same" in tags:
        return "a copy versus the same object"
    if LARGE in tags or "$absent" in tags:
        return ""
    if _is_reordering(difference):
        return "key order" if isinstance(untag(old)[1], dict) or "$dict" in tags else "item order"
    if (old is None and untag(new)[1] in ("", [], {})) or (new is None and untag(old)[1] in ("", [], {})):
        return "None versus empty"
    if type_of(old) != type_of(new):
        return f"{type_of(old)} versus {type_of(new)}"
    return _number_cause(untag(old)[1], untag(new)[1]) or _text_cause(untag(old)[1], untag(new)[1])


def _number_cause(old: Tree, new: Tree) -> str:
    with contextlib.suppress(InvalidOperation, ArithmeticError):
        before, after = Decimal(str(old)), Decimal(str(new))
        if before == after:
            return "the same number, written differently" if str(old).strip() != str(new).strip() else ""
        last_place = Decimal(1).scaleb(max(int(number.as_tuple().exponent) for number in (before, after)))
        if abs(before - after) <= max(last_place, abs(before) / 10**9):
            return "rounding, or off by one" if isinstance(old, int) else "rounding"
    return ""


def _text_cause(old: Tree, new: Tree) -> str:
    if not isinstance(old, str) or not isinstance(new, str):
        return ""
    forms = {
        "line endings": lambda text: text.replace("\r\n", "\n"),
        "a trailing newline": lambda text: text.rstrip("\n"),
        "whitespace": lambda text: "".join(text.split()),
        "letter case": str.casefold,
    }
    return next((cause for cause, form in forms.items() if form(old) == form(new)), "")


def _unified(old: Seen, new: Seen, found: list[Difference]) -> str:
    sections = dict.fromkeys(str(difference.path[0]) for difference in found)
    before, after = (
        json.dumps(
            stored({name: seen[name] for name in sections if name in seen}, 20_000),
            indent=1,
            ensure_ascii=False,
        )
        for seen in (_with_after(old, new), _with_after(new, old))
    )
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), "tape", "now", lineterm="")
    return "\n".join(itertools.islice(lines, MAX_DIFF_LINES))
