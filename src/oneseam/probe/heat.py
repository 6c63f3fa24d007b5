"""The heat job: counts entries into each function, and notes the statements that each test ran."""

from __future__ import annotations

import ast
from collections import defaultdict

from .guest import Guest, Job
from .marks import definitions, first_code, mark_statements, place

HITS, RAN = "__oneseam_hits__", "__oneseam_ran__"


class HeatJob(Job):
    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._files = set(guest.plan["files"])
        self._hits: defaultdict[str, int] = defaultdict(int)
        #: Keys are "line path": a constant string is the cheapest key to store, and needs no numbering.
        self._ran: dict[str, None] = {}
        self._by_test: dict[str, list[str]] = {}
        guest.publish(HITS, self._hits)
        guest.publish(RAN, self._ran)
        guest.test.on_leave.append(self._close)

    def cache_key(self, path: str) -> str | None:
        return "" if path in self._files else None

    def instrument(self, tree: ast.Module, path: str) -> None:
        def statement(line: int) -> ast.stmt:
            return ast.Assign([_item(RAN, f"{line} {path}")], ast.Constant(None))

        def expression(line: int) -> ast.expr:
            method = ast.Attribute(ast.Name(RAN, ast.Load()), "setdefault", ast.Load())
            return ast.Call(method, [ast.Constant(f"{line} {path}")], [])

        functions = list(definitions(tree))
        mark_statements(tree, statement, expression, [RAN])
        for name, function in functions:
            start = first_code(function.body)
            count = ast.AugAssign(_item(HITS, f"{path}::{name}"), ast.Add(), ast.Constant(1))
            function.body.insert(start, place(count, function.body[min(start, len(function.body) - 1)]))

    def report(self) -> object:
        self._close(self._guest.test.name)
        return {"hits": dict(self._hits), "lines": self._by_test}

    def forked(self) -> None:
        self._hits.clear()
        self._ran.clear()
        self._by_test.clear()

    def _close(self, test: str) -> None:
        if self._ran:
            self._by_test.setdefault(test, []).extend(self._ran)
            self._ran.clear()


def _item(name: str, key: str) -> ast.Subscript:
    return ast.Subscript(ast.Name(name, ast.Load()), ast.Constant(key), ast.Store())


def start(guest: Guest) -> Job:
    return HeatJob(guest)
