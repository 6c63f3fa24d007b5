"""Runs `python script.py` through the loader, as imports are.

Python compiles a main script in C, with no hook. But it first asks `sys.path_hooks` whether the path is
a folder or a zip to import from, and if one says so, it hands over to `runpy._run_module_as_main`.
So for this one path a hook says so, and that function is ours.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .loader import Loader


def install(loader: Loader) -> None:
    script = sys.argv[0]
    path = loader.project_path(script) if script.endswith(".py") and os.path.isfile(script) else None
    if path is None:
        return
    import runpy

    run_module = vars(runpy)["_run_module_as_main"]

    def claim_script(entry: str) -> Any:
        if os.path.abspath(entry) != os.path.abspath(script):
            raise ImportError
        sys.path_hooks.remove(claim_script)
        vars(runpy)["_run_module_as_main"] = run_script
        return loader

    def run_script(*ignored: object) -> None:
        vars(runpy)["_run_module_as_main"] = run_module
        file = sys.path.pop(0)
        del sys.path_importer_cache[file]
        if not getattr(sys.flags, "safe_path", False):
            sys.path.insert(0, os.path.dirname(os.path.realpath(file)))
        namespace = vars(sys.modules["__main__"])
        namespace.update(__file__=file, __loader__=SourceFileLoader("__main__", file))
        if sys.version_info < (3, 15):
            namespace["__cached__"] = None
        exec(loader.code(file, path), namespace)

    sys.path_hooks.insert(0, claim_script)
