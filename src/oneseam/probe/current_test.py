"""Which test is running, under pytest or unittest. No hook stays on the stack while a test runs."""

from __future__ import annotations

import os
from os import putenv

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .imports import ImportHooks

#: Tells a child process which test started it.
VARIABLE = "ONESEAM_TEST"


class CurrentTest:
    def __init__(self, imports: ImportHooks) -> None:
        #: The test's id, or "" outside any test.
        self.name = os.environ.get(VARIABLE, "")
        #: Called with the old name, just before it changes.
        self.on_leave: list[Callable[[str], None]] = []
        self._running: object = None
        if not self.name:
            imports.after("_pytest.runner", self._follow_pytest)
            imports.after("unittest.result", self._follow_unittest)

    def _enter(self, test: object, name: str) -> None:
        # A test that runs tests of its own stays the current one.
        if self._running is None:
            self._running = test
            self._switch(name)

    def _leave(self, test: object) -> None:
        if self._running is test:
            self._running = None
            self._switch("")

    def _switch(self, name: str) -> None:
        for callback in self.on_leave:
            callback(self.name)
        self.name = name
        # Past os.environ, which the smoke may be looking at.
        putenv(VARIABLE, name.encode("unicode_escape").decode()[:4000])

    def _follow_pytest(self, runner: Any) -> None:
        original = runner._update_current_test_var

        def update(item: Any, when: str | None) -> None:
            if when is None:
                self._leave(item)
            elif self._running is not item:
                self._enter(item, item.nodeid)
            original(item, when)

        runner._update_current_test_var = update
        make_report = runner.pytest_runtest_makereport

        def pytest_runtest_makereport(item: Any, call: Any) -> Any:
            # A teardown that fails never clears the variable.
            if call.when == "teardown":
                self._leave(item)
            return make_report(item, call)

        runner.pytest_runtest_makereport = pytest_runtest_makereport

    def _follow_unittest(self, module: Any) -> None:
        result = module.TestResult
        start, stop = result.startTest, result.stopTest

        def start_test(results: Any, test: Any) -> None:
            if self._running is None and hasattr(test, "id"):
                self._enter(test, str(test.id()))
            start(results, test)

        def stop_test(results: Any, test: Any) -> None:
            stop(results, test)
            self._leave(test)

        result.startTest, result.stopTest = start_test, stop_test
