"""Replacing a function of the standard library without the smoke being able to tell."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class StandIn:
    """Like a built-in function, and unlike a `def`, it does not bind when it is put in a class."""

    def __init__(self, original: Any, replacement: Callable[..., Any]) -> None:
        """`replacement` gets the original, then the arguments. Its caller's frame is two above its own."""
        self.__wrapped__ = original
        self._replacement = replacement
        for name in ("__name__", "__qualname__", "__module__", "__doc__"):
            setattr(self, name, getattr(original, name))

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._replacement(self.__wrapped__, *arguments, **keywords)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __reduce__(self) -> str:
        return str(self.__wrapped__.__name__)
