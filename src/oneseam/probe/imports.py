"""Acting on a library just after it is imported, without importing it ourselves."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from typing import Any


class ImportHooks:
    def __init__(self) -> None:
        self._hooks: dict[str, list[Callable[[Any], None]]] = {}
        self._finding: set[str] = set()
        sys.meta_path.insert(0, self)

    def after(self, name: str, hook: Callable[[Any], None]) -> None:
        """Call `hook` with the module: now if it is loaded, and whenever it is loaded afresh."""
        self._hooks.setdefault(name, []).append(hook)
        if name in sys.modules:
            hook(sys.modules[name])

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self._hooks or name in self._finding:
            return None
        self._finding.add(name)
        try:
            specs = (finder.find_spec(name, path) for finder in sys.meta_path if hasattr(finder, "find_spec"))
            spec = next((spec for spec in specs if spec), None)
        finally:
            self._finding.discard(name)
        if spec and spec.loader:
            spec.loader = _HookedLoader(spec.loader, self._hooks[name])  # type: ignore[assignment]
        return spec


class _HookedLoader:
    """Stands in for the real loader until the module runs."""

    def __init__(self, loader: Any, hooks: list[Callable[[Any], None]]) -> None:
        self._loader = loader
        self._hooks = hooks

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        for hook in self._hooks:
            hook(module)
