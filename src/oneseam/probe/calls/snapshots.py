"""A call that is taken in full: its arguments before and after, its outcome, and all that it changed."""

from __future__ import annotations

from marshal import dumps
from sys import _getframe, modules

from ..sealing import MARSHAL_VERSION
from ..values.encoder import Encoder
from ..values.readers import identity
from ..values.sketch import BY_VALUE
from ..watch.module_state import ModuleState
from ..watch.process_state import ProcessState
from ..watch.streams import tap_open_file
from .current import HOOKS
from .tally import UNORDERED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .call import Call

#: A generator's arguments are read at this many of its first yields, and again when it ends.
WATCHED_YIELDS = 4
#: Watching this many of the modules' values takes as long as encoding one.
WATCHED_PER_VALUE = 4
CLOSURE = "what a lambda or inner function does when it is called later"
CALLBACK = "what a callback does on another thread"
OPEN_FILE = "what is written to a file that the call leaves open"


class Snapshots:
    def __init__(self, call: Call, names: tuple[str, ...]) -> None:
        self._recorder = recorder = call.recorder
        self._names = names
        self._seen: dict[str, Any] = {}
        self._last_yield: object = None
        self._values = 0
        self._blind_spots: set[str] = set()
        with recorder.headroom:
            frame = _getframe()
            while HOOKS not in frame.f_code.co_names and frame.f_back:
                frame = frame.f_back
            self._before = Encoder(recorder.vocabulary)
            self._seen["args"] = self._arguments(call, self._before)
            concurrent = call.tally.test == UNORDERED
            self._modules = ModuleState(
                recorder.modules, frame, self._before, concurrent=concurrent, suspends=call.suspends
            )
            self._process = ProcessState(recorder.vocabulary, concurrent=concurrent or call.suspends)
            recorder.streams.follow()
            for value in self._before.objects:
                tap_open_file(value)
            if concurrent and self._before.closures:
                self._blind_spots.add(CALLBACK)

    def yielded(self, call: Call, value: object) -> None:
        yields = self._seen.setdefault("yields", [])
        place = f"yields[{len(yields)}]"
        with self._recorder.headroom:
            encoder = Encoder(self._recorder.vocabulary)
            if len(yields) < WATCHED_YIELDS and (changed := self._changed(call, encoder)):
                self._seen.setdefault("paused", {})[str(len(yields))] = changed
            yields.append(encoder.encode(value, place))
        # Yielding one list again and again is not the same as yielding fresh ones.
        if value is self._last_yield is not None:
            self._seen.setdefault("aliases", {})[place] = "the previous yield"
        self._last_yield = value if type(value) in (list, dict, set, bytearray) else None
        self._absorb(encoder)

    def received(self, value: object) -> None:
        encoder = Encoder(self._recorder.vocabulary)
        with self._recorder.headroom:
            sent = encoder.encode(value, "sent")
        self._seen.setdefault("sent", {})[str(len(self._seen.get("yields", ())))] = sent
        self._absorb(encoder)

    def finish(self, call: Call, error: BaseException | None, effects: dict[str, Any]) -> None:
        recorder, seen = self._recorder, self._seen
        with recorder.headroom:
            after = Encoder(recorder.vocabulary)
            changed = self._changed(call, after)
            outcome = "result" if error is None else "raised"
            seen[outcome] = after.encode(call.result if error is None else error, outcome)
            sections = {
                "after": changed,
                "aliases": {**seen.get("aliases", {}), **self._aliases(after)},
                "globals": self._modules.changes(after),
                "detached": self._detached(after),
                "process": self._process.changes(after),
                **{name: after.encode(content, name) for name, content in effects.items()},
            }
        seen.update({name: content for name, content in sections.items() if content})
        self._absorb(after)
        self._absorb(self._before)
        recorder.blind_spots |= self._blind_spots | self._modules.blind_spots
        recorder.taken.append(
            {
                "test": call.tally.test,
                "position": call.position,
                "key": call.key,
                "nth": call.nth,
                # As bytes, which the collector need not keep walking through.
                "seen": dumps(seen, MARSHAL_VERSION),
                "crowded": len(getattr(modules.get("threading"), "_active", ())) > 1,
                "ran": list(call.ran),
                "values": self._values + self._modules.size // WATCHED_PER_VALUE,
            }
        )

    def _arguments(self, call: Call, encoder: Encoder) -> dict[str, Any]:
        return {name: encoder.encode(value, name) for name, value in zip(self._names, call.values)}

    def _changed(self, call: Call, encoder: Encoder) -> dict[str, Any]:
        before = self._seen["args"]
        now = self._arguments(call, encoder)
        return {
            name: tree for name, tree in now.items() if dumps(tree, BY_VALUE) != dumps(before[name], BY_VALUE)
        }

    def _aliases(self, after: Encoder) -> dict[str, Any]:
        """What the call handed out that a module holds too, such as a sentinel or an uncopied default."""
        text, shared, known = self._recorder.vocabulary.text, self._modules.paths, self._before.paths
        found = [
            (path, shared[key]) for key, path in after.paths.items() if key in shared and key not in known
        ]
        # Whatever is inside a shared object is shared too.
        inner = tuple(path + step for path, _ in found[:20] for step in ".[")
        return {str(text(path)): text(name) for path, name in found if not path.startswith(inner)}

    def _detached(self, after: Encoder) -> dict[str, Any]:
        """What the arguments no longer lead to. The caller may still hold it."""
        detached = {}
        for value in self._before.objects:
            if identity(value) not in after.paths:
                path = self._before.paths[identity(value)]
                detached[str(self._recorder.vocabulary.text(path))] = after.encode(value, f"old {path}")
        return detached

    def _absorb(self, encoder: Encoder) -> None:
        self._values += encoder.count
        self._blind_spots |= encoder.blind_spots
        known = self._before.paths
        if any(identity(closure) not in known for closure in encoder.closures):
            self._blind_spots.add(CLOSURE)
        if any(identity(value) not in known and tap_open_file(value) for value in encoder.objects):
            self._blind_spots.add(OPEN_FILE)
