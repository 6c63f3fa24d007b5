"""The built-in smoke: calls the target once for each case."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .guest import Guest

#: The builtin that `python -c` calls to run the cases.
ENTRY = "__oneseam_cases__"
FIXTURE, OUTPUT = "$fixture", "$output"
#: A generator may never end.
MAX_ITEMS = 1000


class Cases:
    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._plan = guest.plan["cases"]
        #: The running case's output folder.
        self.output = ""
        guest.publish(ENTRY, self._run)

    def _run(self) -> None:
        import tempfile
        from importlib import import_module

        sys.path.insert(0, self._plan["folder"])
        owner: Any = import_module(self._plan["module"])
        *classes, name = self._plan["name"].split(".")
        for step in classes:
            owner = getattr(owner, step)
        for case, construction, arguments, keywords in self._plan["calls"]:
            with tempfile.TemporaryDirectory(prefix="output-") as self.output:
                self._guest.test.enter(self, case)
                holder = owner if construction is None else owner(**self._placed(construction))
                try:
                    self._call(holder, name, self._placed(arguments), self._placed(keywords))
                except (Exception, SystemExit) as error:  # the tape has it, as the call's outcome
                    print(f"{case}: raised {type(error).__name__}")
                self._guest.test.leave(self)

    def _call(self, holder: Any, name: str, arguments: list[Any], keywords: dict[str, Any]) -> None:
        from inspect import isasyncgen, iscoroutine, isgenerator
        from itertools import islice

        function = holder if name in ("__init__", "__new__") else getattr(holder, name)
        # A property has run already.
        result = function(*arguments, **keywords) if callable(function) else None
        if isgenerator(result):
            list(islice(result, MAX_ITEMS))
            result.close()
        elif iscoroutine(result) or isasyncgen(result):
            import asyncio

            asyncio.run(result if iscoroutine(result) else _drain(result))

    def _placed(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._placed(item) for key, item in value.items()}
        if not isinstance(value, tuple):
            return [self._placed(item) for item in value] if isinstance(value, list) else value
        from pathlib import Path

        marker, name, form = value
        path = Path(self.output, name) if marker == OUTPUT else Path(name)
        return str(path) if form == "str" else path


async def _drain(generator: Any) -> None:
    count = 0
    async for _ in generator:
        if (count := count + 1) == MAX_ITEMS:
            break
    await generator.aclose()
