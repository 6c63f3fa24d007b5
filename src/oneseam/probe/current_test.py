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
        #: Called with the new name, just after.
        self.on_enter: list[Callable[[str], None]] = []
        #: Whether pytest or unittest is loaded.
        self.has_runner = False
        self._running: object = None
        if not self.name:
            imports.after("_pytest.runner", self._follow_pytest)
            imports.after("_pytest.fixtures", self._follow_fixtures)
            imports.after("unittest.result", self._follow_unittest)

    @property
    def is_running(self) -> bool:
        """Whether a test's own code runs, and not an import or a fixture that tests share."""
        return bool(self.name) and not self.name.startswith("(")

    def enter(self, test: object, name: str) -> None:
        # A test that runs tests of its own stays the current one.
        if self._running is None:
            self._running = test
            self._switch(name)

    def leave(self, test: object) -> None:
        if self._running is test:
            self._running = None
            self._switch("")

    def _switch(self, name: str) -> None:
        for callback in self.on_leave:
            callback(self.name)
        self.name = name
        for callback in self.on_enter:
            callback(name)
        # Past os.environ, which the smoke may be looking at.
        putenv(VARIABLE, name.encode("unicode_escape").decode()[:4000])

    def _follow_pytest(self, runner: Any) -> None:
        self.has_runner = True
        original = runner._update_current_test_var

        def update(item: Any, when: str | None) -> None:
            if when is None:
                self.leave(item)
            elif self._running is not item:
                self.enter(item, item.nodeid)
            original(item, when)

        runner._update_current_test_var = update
        make_report = runner.pytest_runtest_makereport

        def pytest_runtest_makereport(item: Any, call: Any) -> Any:
            # A teardown that fails never clears the variable.
            if call.when == "teardown":
                self.leave(item)
            return make_report(item, call)

        runner.pytest_runtest_makereport = pytest_runtest_makereport

    def _follow_fixtures(self, fixtures: Any) -> None:
        """A shared fixture is set up by whichever test comes first, so it counts as a test of its own."""

        def named(method: Any) -> Any:
            def run(fixture: Any, *arguments: Any, **keywords: Any) -> Any:
                __tracebackhide__ = True
                outer = self.name
                if fixture.scope == "function" or not outer:
                    return method(fixture, *arguments, **keywords)
                self._switch(f"(fixture {fixture.argname} of {fixture.baseid or 'the session'})")
                try:
                    return method(fixture, *arguments, **keywords)
                finally:
                    self._switch(outer)

            return run

        fixtures.FixtureDef.execute = named(fixtures.FixtureDef.execute)
        fixtures.FixtureDef.finish = named(fixtures.FixtureDef.finish)

    def _follow_unittest(self, module: Any) -> None:
        self.has_runner = True
        result = module.TestResult
        start, stop = result.startTest, result.stopTest

        def start_test(results: Any, test: Any) -> None:
            if self._running is None and hasattr(test, "id"):
                self.enter(test, str(test.id()))
            start(results, test)

        def stop_test(results: Any, test: Any) -> None:
            stop(results, test)
            self.leave(test)

        result.startTest, result.stopTest = start_test, stop_test
