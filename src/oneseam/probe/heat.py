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
        #: Entries during this test, by "line path::name"; and in all, by target.
        self._hits: defaultdict[str, int] = defaultdict(int)
        self._totals: defaultdict[str, int] = defaultdict(int)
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

        functions = [(name, node, node.body[first_code(node.body) :][:1]) for name, node in definitions(tree)]
        mark_statements(tree, statement, expression, [RAN])
        for name, function, first in functions:
            # The count stands in for the first statement's mark, which is one store less in every call.
            at = (first or function.body)[0]
            key = _item(HITS, f"{at.lineno} {path}::{name}")
            count = place(ast.AugAssign(key, ast.Add(), ast.Constant(1)), at)
            if first:
                function.body[function.body.index(at) - 1] = count
            else:
                function.body.append(count)

    def report(self) -> object:
        self._close(self._guest.test.name)
        return {"hits": dict(self._totals), "lines": self._by_test}

    def forked(self) -> None:
        for seen in (self._hits, self._ran, self._totals, self._by_test):
            seen.clear()

    def _close(self, test: str) -> None:
        marks = list(self._ran)
        self._ran.clear()
        # Key by key, since another thread may be counting.
        for key in list(self._hits):
            self._totals[key.partition(" ")[2]] += self._hits.pop(key)
            marks.append(key.rpartition("::")[0])
        if marks:
            self._by_test.setdefault(test, []).extend(marks)


def _item(name: str, key: str) -> ast.Subscript:
    return ast.Subscript(ast.Name(name, ast.Load()), ast.Constant(key), ast.Store())


def start(guest: Guest) -> Job:
    return HeatJob(guest)
