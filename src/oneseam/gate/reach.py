"""For a step with no proof: what the tape's calls must have run, on the base and on the patch."""

import ast
import difflib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from oneseam.gate.outline import structure
from oneseam.gate.shape import Step
from oneseam.probe.conditions import conditions_in, deferred_in, site_of
from oneseam.project.target import Function

BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
#: Their first line runs whether or not it ever leads into the body.
ENTERED = (ast.For, ast.AsyncFor, ast.ExceptHandler, ast.match_case)

Way = tuple[int, int, int, int, bool]


@dataclass(frozen=True, eq=False)
class Unit:
    """A simple statement, or the header of a compound one, a handler or a case."""

    node: Any
    parent: "Unit | None"
    #: Equal for two units with the same code, in the same kinds of block.
    key: tuple[object, ...]

    @property
    def line(self) -> int:
        return int(getattr(self.node, "pattern", self.node).lineno)

    @property
    def parts(self) -> list[ast.AST]:
        """Every node of the unit itself."""
        fields = [value for name, value in ast.iter_fields(self.node) if name not in BLOCKS]
        nodes = [item for value in fields for item in (value if isinstance(value, list) else [value])]
        return [self.node, *(part for node in nodes if isinstance(node, ast.AST) for part in ast.walk(node))]


@dataclass(frozen=True, order=True)
class Gap:
    line: int
    what: str


def same_code(step: Step) -> bool:
    """Whether only comments, layout or docstrings changed."""
    return not step.helpers and [unit.key for unit in _units(step.old)] == [
        unit.key for unit in _units(step.new)
    ]


def changed_units(step: Step) -> tuple[list[Unit], list[Unit]]:
    """What changed or went on the base, and what changed or came in the patch. A move is a change."""
    old, new = _units(step.old), _units(step.new)
    matcher = difflib.SequenceMatcher(None, [unit.key for unit in old], [unit.key for unit in new], False)
    pairs = {old[a + i]: new[b + i] for a, b, size in matcher.get_matching_blocks() for i in range(size)}
    matched = set(pairs.values())
    # A name that stopped or started being local changes each line that reads it.
    rebound = _bound_names(step.old) ^ _bound_names(step.new)

    def untouched(before: Unit, after: Unit) -> bool:
        same_parent = (
            pairs.get(before.parent) is after.parent
            if before.parent in pairs
            else after.parent not in matched
        )
        return same_parent and not any(getattr(part, "id", None) in rebound for part in after.parts)

    kept = {unit for before, after in pairs.items() if untouched(before, after) for unit in (before, after)}
    in_helpers = [unit for helper in step.new_helpers for unit in _units(helper)]
    return [unit for unit in old if unit not in kept], [unit for unit in new if unit not in kept] + in_helpers


def gaps(
    units: Sequence[Unit], functions: Sequence[Function], lines: Collection[int], ways: Collection[Way]
) -> list[Gap]:
    """What of `units`, which are in `functions`, the calls did not run."""
    conditions = {id(node) for function in functions for node in conditions_in(function)}
    deferred = {id(node) for function in functions for node in deferred_in(function)}

    def gaps_of(unit: Unit) -> Iterator[Gap]:
        if unit.line not in lines:
            yield Gap(unit.line, "no call runs it")
            return
        parts: list[Any] = unit.parts
        if isinstance(unit.node, ENTERED):
            parts.append(first := unit.node.body[0])
            if first.lineno not in lines:
                yield Gap(unit.line, "no call goes into it")
        for part in parts:
            if id(part) in deferred and (*site_of(part), False) not in ways:
                yield Gap(part.lineno, f"no call runs `{_quote(part)}`")
            for way in (True, False) if id(part) in conditions else ():
                if (*site_of(part), way) not in ways:
                    yield Gap(part.lineno, f"`{_quote(part)}` is never {str(way).lower()}")

    return sorted({gap for unit in units for gap in gaps_of(unit)})


def _units(function: Function) -> list[Unit]:
    units = []
    pending: list[tuple[Any, Unit | None, tuple[str, ...]]] = []
    pending += [(node, None, ()) for node in reversed(_code(function, "body"))]
    while pending:
        node, parent, nesting = pending.pop()
        own = [value for name, value in ast.iter_fields(node) if name not in BLOCKS]
        units.append(unit := Unit(node, parent, (nesting, type(node), *structure(own))))
        for block in reversed(BLOCKS):
            inside = (*nesting, f"{type(node).__name__}.{block}")
            pending += [(child, unit, inside) for child in reversed(_code(node, block))]
    return units


def _code(node: ast.AST, block: str) -> list[ast.AST]:
    documented = (
        block == "body" and isinstance(node, Function | ast.ClassDef) and ast.get_docstring(node) is not None
    )
    return list(getattr(node, block, ()))[documented:]


def _bound_names(function: Function) -> set[str]:
    names: set[str] = set()
    declared: set[str] = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            declared.update(node.names)
        elif (
            name := getattr(node, "asname", None)
            or getattr(node, "name", None)
            or getattr(node, "rest", None)
        ):
            names.add(name.partition(".")[0])
    return names - declared


def _quote(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0]
    return text if len(text) <= 60 else text[:57] + "..."
