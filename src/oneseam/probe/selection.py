"""Makes pytest or unittest run only the tests that are on a tape."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any

    from .guest import Guest


def run_only(guest: Guest, tests: Collection[str], name_of: Callable[[str], str]) -> None:
    """`name_of` turns a test's id into its name on the tape."""
    wanted = set(tests)
    files = {test.partition("::")[0] for test in wanted}
    files |= {test.removeprefix("(import of ").removesuffix(")") for test in wanted}
    functions = {test.partition("[")[0].rpartition("::")[2] for test in wanted}

    class Plugin:
        def pytest_ignore_collect(self, collection_path: Any, config: Any) -> bool | None:
            """Collecting is much of a quick suite's time."""
            path = collection_path.as_posix()
            is_module = collection_path.suffix == ".py" and collection_path.name != "__init__.py"
            return True if is_module and not any(path.endswith("/" + file) for file in files) else None

        def pytest_pycollect_makeitem(self, name: str, obj: object) -> list[object] | None:
            return (
                []
                if name.startswith("test") and name not in functions and not isinstance(obj, type)
                else None
            )

        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            items[:] = [item for item in items if name_of(item.nodeid) in wanted]

    def follow_pytest(main: Any) -> None:
        start = main.Session.__init__

        def start_session(session: Any, config: Any) -> None:
            start(session, config)
            if not guest.test.name:
                config.pluginmanager.register(Plugin())

        main.Session.__init__ = start_session

    def follow_unittest(suite: Any) -> None:
        add = suite.BaseTestSuite.addTest

        def add_test(tests: Any, test: Any) -> None:
            is_case = hasattr(test, "id") and "_pytest" not in sys.modules
            if guest.test.name or not is_case or name_of(test.id()) in wanted:
                add(tests, test)

        suite.BaseTestSuite.addTest = add_test

    guest.imports.after("_pytest.main", follow_pytest)
    guest.imports.after("unittest.suite", follow_unittest)
