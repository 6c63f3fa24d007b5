"""Loads the project's modules from source: instrumented, overlaid, and never through `__pycache__`."""

from __future__ import annotations

import ast
import os
import sys
import warnings
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source, spec_from_file_location
from os.path import abspath, islink, join, normcase, realpath, split

from .code_cache import CacheEntry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import CodeType
    from typing import Any

    from .guest import Guest

open_file = open
_STANDARD_LIBRARY = join(split(realpath(ast.__file__))[0], "")


class Loader:
    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._overlay: dict[str, bytes] = guest.plan["overlay"]
        #: Real path -> project path, for the files that the run is about.
        self._watched: dict[str, str] = guest.plan["watched"]
        #: Module name -> project path, to notice a module that comes from another copy.
        self._modules: dict[str, str] = guest.plan["modules"]
        self._inside = normcase(join(guest.root, ""))
        self._real_folders: dict[str, str] = {}

    def install(self) -> None:
        # Every way of importing a source file ends here: finders of editable installs, runpy, importlib.util.
        original = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
            file = os.fspath(loader.path)
            path = self.project_path(file, fullname)
            if path is None:
                return original(loader, fullname)
            if type(loader).source_to_code is SourceFileLoader.source_to_code:
                return self.code(file, path)
            # A loader that transforms the source itself (typeguard, beartype) still gets to.
            text = ast.unparse(self._tree(self._source(file, path), file, path))
            return loader.source_to_code(text.encode(), file)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
        self._guest.imports.after("_pytest.assertion.rewrite", self._share_with_pytest)
        if self._overlay:
            sys.meta_path.insert(0, self)

    def project_path(self, file: str, module: str = "") -> str | None:
        """The file's path from the root, or None if it is not the project's."""
        folder, name = split(abspath(file))
        if folder not in self._real_folders:
            self._real_folders[folder] = realpath(folder)
        real = join(self._real_folders[folder], name)
        if watched := self._watched.get(normcase(realpath(real) if islink(real) else real)):
            return watched
        if normcase(real).startswith(self._inside):
            path = real[len(self._inside) :].replace(os.sep, "/")
            if "site-packages/" not in path and not real.startswith(_STANDARD_LIBRARY):
                self._note_copy(module, file, path)
                return path
        self._note_copy(module, file, None)
        return None

    def code(self, file: str, path: str) -> CodeType:
        source = self._source(file, path)
        plan, key = self._guest.plan, self._guest.job.cache_key(path)
        slot = path if key is None else f"{path} {plan['job']} {key}"
        entry = CacheEntry(plan["cache"], slot, ascii((plan["probe"], file)).encode() + source)
        code = entry.load()
        if code is None:
            code = self._compile(source, file, path)
            if path not in self._guest.failed:
                entry.store(code)
        return code

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        """Find an overlay's new files, which no other finder can see."""
        file = name.rpartition(".")[2] + ".py"
        for new in self._guest.plan["new_files"]:
            folder, new_name = split(new)
            for entry in (sys.path if path is None else path) if new_name == file else ():
                if realpath(entry) == folder:
                    return spec_from_file_location(name, join(abspath(entry), file))
        return None

    def _note_copy(self, module: str, file: str, found: str | None) -> None:
        path = self._modules.get(module)
        if path is None or path == found:
            return
        # Inside the root, only build output is a copy: two folders of scripts may each have a utils.py.
        if split(file)[1] == split(path)[1] and (found is None or found.startswith("build/")):
            self._guest.foreign[path] = file

    def _source(self, file: str, path: str) -> bytes:
        self._guest.loaded[file] = path
        if path not in self._overlay:
            with open_file(file, "rb") as stream:
                return stream.read()
        source = self._overlay[path]

        def show_overlay_in_tracebacks(linecache: Any) -> None:
            lines = [line + "\n" for line in decode_source(source).split("\n")]
            linecache.cache[file] = (len(source), None, lines, file)

        self._guest.imports.after("linecache", show_overlay_in_tracebacks)
        return source

    def _tree(self, source: bytes, file: str, path: str) -> ast.Module:
        tree = ast.parse(source, file)
        if self._guest.job.cache_key(path) is not None:
            self._guest.job.instrument(tree, path)
        return tree

    def _compile(
        self, source: bytes, file: str, path: str, finish: Callable[[ast.Module], None] | None = None
    ) -> CodeType:
        # A first run must not warn where a cached one is silent.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if finish or self._guest.job.cache_key(path) is not None:
                try:
                    tree = self._tree(source, file, path)
                    if finish:
                        finish(tree)
                    return compile(tree, file, "exec", dont_inherit=True)
                except Exception as error:  # the smoke goes on as it would without us, and the tool is told
                    self._guest.failed[path] = type(error).__name__
            return compile(source, file, "exec", dont_inherit=True)

    def _share_with_pytest(self, rewrite: Any) -> None:
        """pytest loads test modules and plugins itself, to rewrite their asserts, and caches the result."""
        read_cache = rewrite._read_pyc

        def read_pyc(source_file: Any, *arguments: Any) -> Any:
            file = str(source_file)
            # The caller is the import hook's exec_module, which alone knows the module and the settings.
            caller = sys._getframe(1).f_locals
            path = self.project_path(file, getattr(caller.get("module"), "__name__", ""))
            if path is None or (path not in self._overlay and self._guest.job.cache_key(path) is None):
                return read_cache(source_file, *arguments)
            source, config = self._source(file, path), getattr(caller.get("self"), "config", None)
            return self._compile(
                source, file, path, lambda tree: rewrite.rewrite_asserts(tree, source, file, config)
            )

        rewrite._read_pyc = read_pyc
