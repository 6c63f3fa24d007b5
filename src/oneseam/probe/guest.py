"""One process's share of a smoke: its plan, its job, and the report that it leaves behind."""

from __future__ import annotations

import atexit
import builtins
import os
import signal
import sys

# Bound now, because a smoke may mock any of them later.
from os import getpid, replace, urandom

from .current_test import CurrentTest
from .imports import ImportHooks
from .loader import Loader
from .nudges import accept_nudges, nudge_terminated_children
from .sealing import seal

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from typing import Any, NoReturn

open_file = open


class Job:
    """What the probe does in a run. The base class only loads the project's code, and any overlay."""

    def cache_key(self, path: str) -> str | None:
        """None leaves the file alone. Otherwise, all that `instrument` depends on besides the source."""
        return None

    def instrument(self, tree: ast.Module, path: str) -> None:
        """Change the tree in place. A cached result skips this, so it must have no other effect."""

    def report(self) -> object:
        """Plain data for the tool. A dying process may ask more than once."""
        return None

    def forked(self) -> None:
        """In a new child: forget what the parent will report."""


class Guest:
    def __init__(self, plan: dict[str, Any], key: str) -> None:
        self.plan = plan
        self._key = key
        self.root: str = plan["root"]
        self.job = Job()
        self.imports = ImportHooks()
        self.test = CurrentTest(self.imports)
        #: Project files that were loaded, by the path that Python knows them under.
        self.loaded: dict[str, str] = {}
        #: Project files that were loaded from some other copy, and from where.
        self.foreign: dict[str, str] = {}
        #: Project files that could not be instrumented, and why.
        self.failed: dict[str, str] = {}
        self._published: dict[str, object] = {}
        self._project_files: dict[str, str | None] = {}
        self._expected = False
        self.loader = Loader(self)
        self._name_report()

    def in_project(self, file: object) -> str | None:
        """A module's path from the root, given its `__file__`, or None if it is not the project's."""
        if type(file) is not str:
            return None
        if file not in self._project_files:
            self._project_files[file] = self.loader.project_path(file)
        return self._project_files[file]

    def publish(self, name: str, value: object) -> None:
        """Give instrumented code a name that shows in none of `locals()`, `globals()` and `dir(builtins)`."""
        self._published[name] = value
        setattr(builtins, name, value)
        vars(builtins)["__dir__"] = self._builtin_names

    def _builtin_names(self) -> list[str]:
        return [name for name in vars(builtins) if name not in self._published and name != "__dir__"]

    def expect_report(self) -> None:
        """Leave an empty report now, so that the tool can tell if this process dies without writing it."""
        if not self._expected:
            self._expected = True
            open_file(self._report_file, "ab").close()

    def write_report(self) -> None:
        report = {
            "python": "{}.{}".format(*sys.version_info),
            "loaded": list(self.loaded.values()),
            "foreign": self.foreign,
            "failed": self.failed,
            "job": self.job.report(),
        }
        try:
            with open_file(self._report_file + ".part", "wb") as stream:
                stream.write(seal(report, self._key))
            replace(self._report_file + ".part", self._report_file)
        except OSError:  # the run is over, or the disk is full: the tool notices what is missing
            pass

    def report_at_exit(self) -> None:
        hard_exit = os._exit

        def _exit(status: int) -> NoReturn:
            try:
                self.write_report()
            finally:
                hard_exit(status)

        os._exit = _exit
        # Registered first, so it runs last: after unjoined threads and the project's own handlers.
        atexit.register(self._leave)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forked)
        self.imports.after("multiprocessing.popen_fork", nudge_terminated_children)
        if "--multiprocessing-fork" in sys.argv:
            self._report_when_terminated()

    def _name_report(self) -> None:
        self._report_file = os.path.join(self.plan["reports"], f"{getpid()}-{urandom(4).hex()}.report")
        self._expected = False

    def _forked(self) -> None:
        self._name_report()
        self.job.forked()
        self._report_when_terminated()

    def _report_when_terminated(self) -> None:
        """Leaving `with Pool()` terminates the workers."""

        def terminated(number: int, frame: object) -> None:
            self.write_report()
            signal.signal(number, signal.SIG_DFL)
            os.kill(getpid(), number)

        if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, terminated)
            accept_nudges()

    def _leave(self) -> None:
        self.write_report()
        # Python resets the builtins before it runs the last `__del__` methods, which are instrumented too.
        for module in list(sys.modules.values()):
            if type(module) is type(sys) and vars(module).get("__file__") in self.loaded:
                vars(module).update(self._published)
