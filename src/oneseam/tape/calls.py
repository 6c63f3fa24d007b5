"""From a call as the probe saw it to a call as a tape compares and stores it."""

import hashlib
import itertools
from collections.abc import Callable

from oneseam.probe.paths import spell_path
from oneseam.probe.shapes import Ledger
from oneseam.tape.scrub import Scrubber
from oneseam.tape.trees import Seen, Tree, differences, shrink

MAX_CHANGES = 8
_CHANGE_ROOM = 80


def comparable(seen: Seen, scrubber: Scrubber, ledger: Ledger) -> Seen:
    """Secrets go first, so that no digest is made of one."""
    seen = _each_value(seen, scrubber.tree)
    if isinstance(files := seen.get("files"), dict):
        seen = {**seen, "files": {path: _with_digest(state) for path, state in files.items()}}
    return ledger.apply(seen)


def stored(seen: Seen, room: int) -> Seen:
    """With each parameter and each other section cut down to about `room` characters."""
    return _each_value(seen, lambda tree: shrink(tree, room))


def _each_value(seen: Seen, change: Callable[[Tree], Tree]) -> Seen:
    """The names of sections and parameters stay as they are."""
    return {
        name: {key: change(value) for key, value in tree.items()}
        if name in ("args", "after")
        else change(tree)
        for name, tree in seen.items()
    }


def changes_in(seen: Seen) -> dict[str, Tree]:
    """The first few things that the call changed in its arguments."""
    found = (
        difference
        for name, after in seen.get("after", {}).items()
        for difference in differences(seen["args"].get(name), after, ("after", name))
    )
    return {
        spell_path(each.path): shrink(each.new, _CHANGE_ROOM) for each in itertools.islice(found, MAX_CHANGES)
    }


def _with_digest(state: Tree) -> Tree:
    if not isinstance(state, dict) or not {"lines", "bytes"} & set(state):
        return state
    data = "".join(state["lines"]).encode() if "lines" in state else state["bytes"].encode("latin-1")
    rest = {name: part for name, part in state.items() if name != "bytes"}
    return {"sha256": hashlib.sha256(data).hexdigest(), **rest}
