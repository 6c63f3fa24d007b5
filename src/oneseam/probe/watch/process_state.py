"""Settings of the whole process that a call can change: the current folder, the decimal context."""

from __future__ import annotations

import sys
from _io import StringIO
from _locale import LC_ALL, setlocale
from os import getcwd

from ..values.encoder import Encoder
from ..values.readers import identity
from .streams import is_stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..values.vocabulary import Vocabulary


class ProcessState:
    def __init__(self, vocabulary: Vocabulary, *, concurrent: bool) -> None:
        """While other code runs too, none of it is watched: it moves all the time."""
        self._vocabulary = vocabulary
        self._modules = len(sys.modules)
        self._streams = [identity(sys.stdout), identity(sys.stderr)]
        self._settings = {} if concurrent else self._read_settings()
        vocabulary.learn_environment()

    def changes(self, encoder: Encoder) -> Any:
        if not self._settings:
            return None
        settings = self._read_settings()
        if len(sys.modules) != self._modules:  # the doing of a module that was imported on the way
            del settings["sys.path"], settings["warning filters"]
        changed = {name: new for name, new in settings.items() if new != self._settings.get(name, new)}
        if self._streams != [identity(sys.stdout), identity(sys.stderr)]:
            changed["standard streams"] = "replaced"
        return encoder.encode(changed, "process") if changed else None

    def _read_settings(self) -> dict[str, object]:
        settings: dict[str, object] = {
            "folder": _folder(),
            "locale": setlocale(LC_ALL),
            "sys.path": tuple(sys.path),
            "warning filters": [(entry[0], entry[2]) for entry in sys.modules["warnings"].filters],
        }
        if decimal := sys.modules.get("_decimal"):
            context = decimal.getcontext()
            traps = sorted(trap.__name__ for trap, on in context.traps.items() if on)
            settings["decimal context"] = [context.prec, context.rounding, *traps]
        if source := getattr(sys.modules.get("random"), "_inst", None):
            settings["random state"] = hash(source.getstate()[1]) & 0xFFFFFFFF
        if logging := sys.modules.get("logging"):
            settings["root logger"] = [logging.root.level, len(logging.root.handlers)]
        for name in ("stdin", "stdout", "stderr"):
            stream = getattr(sys, name)
            # A mock or a home-made stream takes no tap, so it is read like an argument.
            if issubclass(type(stream), StringIO) if name == "stdin" else not is_stream(stream):
                settings[name] = Encoder(self._vocabulary).encode(stream, name)
        return settings


def _folder() -> str | None:
    try:
        return getcwd()
    except OSError:  # it was deleted
        return None
