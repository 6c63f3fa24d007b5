"""Warnings and log records. They are noted as records: how they are shown holds times and line numbers."""

from __future__ import annotations

import sys
import warnings
from os.path import basename

from ..calls.current import HOOKS, current, current_effects
from ..stand_in import StandIn
from ..values.readers import class_name, is_standard, module_name
from ..values.sketch import SCALARS
from .streams import muted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from ..imports import ImportHooks
    from ..values.sketch import Sketcher

_REACH = 200
#: StandIn's frame, and the replacement's.
_OUR_FRAMES = 2


class Messages:
    def __init__(self, imports: ImportHooks, sketcher: Sketcher) -> None:
        self._sketcher = sketcher
        warnings.warn = StandIn(warnings.warn, self._warn)
        hooks = vars(warnings)
        hooks["_showwarnmsg"] = StandIn(hooks["_showwarnmsg"], self._show)
        imports.after("logging", self._follow_logging)

    def _warn(
        self, warn: Any, message: Any, category: Any = None, stacklevel: int = 1, *more: Any, **keywords: Any
    ) -> None:
        """Hear a warning before the filters do, since they drop repeats."""
        if issubclass(type(message), Warning):
            category = type(message)
        level = max(stacklevel, 2 if keywords.get("skip_file_prefixes") else 1)
        if current().thread:
            self._note_warning(category or UserWarning, message, _blamed(sys._getframe(_OUR_FRAMES), level))
        if keywords.get("skip_file_prefixes"):
            keywords["skip_file_prefixes"] += (__file__.rpartition("watch")[0],)
            level -= _OUR_FRAMES
        muted.depth += 1
        try:
            warn(message, category, level + _OUR_FRAMES, *more, **keywords)
        finally:
            muted.depth -= 1

    def _show(self, show: Any, warning: Any) -> None:
        """Warnings from C never pass through `warnings.warn`."""
        if not muted.depth:
            self._note_warning(warning.category, warning.message, "")
        muted.depth += 1
        try:
            show(warning)
        finally:
            muted.depth -= 1

    def _note_warning(self, category: Any, message: Any, blamed: str) -> None:
        # The collector issues a ResourceWarning whenever it happens to run.
        if isinstance(category, type) and category is not ResourceWarning and (effects := current_effects()):
            parts = message.args if issubclass(type(message), Warning) else (message,)
            text = self._describe(parts[0] if len(parts) == 1 else parts)
            effects.add("warnings", {"category": class_name(category), "message": text, "blames": blamed})

    def _follow_logging(self, logging: Any) -> None:
        handle = logging.Logger.handle
        usual = {*vars(logging.LogRecord("", 0, "", 0, "", (), None)), "message", "asctime"}

        def handle_and_note(logger: Any, record: Any) -> None:
            if not logger.disabled and not muted.depth and (effects := current_effects()):
                effects.add("logs", self._log_entry(record, usual))
            muted.depth += 1
            try:
                handle(logger, record)
            finally:
                muted.depth -= 1

        logging.Logger.handle = handle_and_note

    def _log_entry(self, record: Any, usual: set[str]) -> dict[str, object]:
        entry = {"logger": record.name, "level": record.levelname, "message": self._message(record)}
        entry |= {name: self._describe(value) for name, value in vars(record).items() if name not in usual}
        if type(record.exc_info) is tuple:
            entry["exception"] = self._describe(record.exc_info[1])
        return entry

    def _message(self, record: Any) -> object:
        if _is_plain(record.msg) and _is_plain(record.args):
            try:
                return str(record.msg) % record.args if record.args else str(record.msg)
            except (TypeError, ValueError, KeyError):  # logging reports that in its own way
                pass
        return self._describe((record.msg, record.args))

    def _describe(self, value: object) -> object:
        return value if type(value) in SCALARS else self._sketcher.flatten((value,), _REACH)


def _is_plain(value: Any, depth: int = 0) -> bool:
    """Whether formatting it runs none of the user's code."""
    cls = type(value)
    if cls in (list, tuple, dict, set):
        parts = value.items() if cls is dict else value
        return depth < 6 and all(_is_plain(part, depth + 1) for part in parts)
    simple = ("decimal", "datetime", "pathlib", "uuid", "fractions")
    return cls in SCALARS or (is_standard(cls) and module_name(cls).startswith(simple))


def _blamed(frame: FrameType, stacklevel: int) -> str:
    """The function that a warning points at. Moving code into a helper shifts it."""
    stack = [frame]
    while caller := stack[-1].f_back:
        stack.append(caller)
    inside = [depth for depth, each in enumerate(stack) if HOOKS in each.f_code.co_names]
    if not inside or stacklevel - 1 <= inside[-1]:
        return "the target"
    code = stack[min(stacklevel, len(stack)) - 1].f_code
    return f"{basename(code.co_filename)}::{code.co_name}"
