"""The function that a helper is taken from, with everything that all of its seams share."""

import ast
import bisect
import functools
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from oneseam.project.target import Function, first_line
from oneseam.seam.accesses import Access, Mode, accesses, local_names
from oneseam.seam.effects import Effects, Names
from oneseam.seam.flow import Flow
from oneseam.seam.managers import may_suppress
from oneseam.seam.source import Source
from oneseam.seam.syntax import (
    Definition,
    Nodes,
    children,
    last_line,
    names_spelt,
    suites,
    type_parameters,
)


class Outer(NamedTuple):
    """A variable of an enclosing function."""

    #: It has a value whenever the subject can run.
    bound: bool
    #: The enclosing function may assign it again after defining the subject.
    rebound: bool = False
    #: Some closure assigns it through `nonlocal`.
    shared: bool = False


class Subject:
    """Nodes are numbered in tree order, so that any piece of the function is a range of numbers."""

    def __init__(self, source: Source, function: Function) -> None:
        self.source = source
        self.function = function
        self.nodes: list[ast.AST] = []
        self.parents: dict[ast.AST, ast.AST] = {}
        pending: list[ast.AST] = [*function.body[::-1]]
        self.parents.update(dict.fromkeys(function.body, function))
        while pending:
            node = pending.pop()
            self.nodes.append(node)
            for child in children(node)[::-1]:
                self.parents[child] = node
                pending.append(child)
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        self.accesses = sorted(accesses(*function.body), key=self.number_of)
        self._access_numbers = [self.number_of(access) for access in self.accesses]
        self.accesses_to: dict[str, list[Access]] = defaultdict(list)
        for access in self.accesses:
            self.accesses_to[access.name].append(access)
        self.locals = frozenset(local_names(function, self.accesses))
        self.globals = frozenset(access.name for access in self.accesses if access.mode is Mode.GLOBAL)
        self.closures = [access for access in self.accesses if access.deferred]

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.function, Effects(functools.partial(may_suppress, self.source, self.locals)))

    def number_of(self, access: Access) -> int:
        return self.numbers[access.node]

    def span(self, nodes: Nodes) -> range:
        last: ast.AST = nodes[-1]
        while inner := children(last):
            last = inner[-1]
        return range(self.numbers[nodes[0]], self.numbers[last] + 1)

    def accesses_in(self, span: range) -> list[Access]:
        start, stop = (bisect.bisect_left(self._access_numbers, end) for end in (span.start, span.stop))
        return self.accesses[start:stop]

    def ancestry(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each parent with the child that leads to the node, from the node up to the function."""
        while node in self.parents:
            yield self.parents[node], node
            node = self.parents[node]

    def statement_of(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parents[node]
        return node

    def line_of(self, node: ast.AST) -> int:
        return getattr(node, "lineno", None) or self.statement_of(node).lineno

    def line_before(self, statement: ast.stmt) -> int:
        """Where the code before a statement ends. Above that, what looks like a comment may be a string."""
        suite = self.suite_of(statement)
        if index := suite.index(statement):
            return last_line(suite[index - 1])
        header = self.nodes[: self.numbers[statement]][-1:]
        ends = (getattr(node, "end_lineno", 0) for node in header)
        return max([self.function.lineno, *(end for end in ends if end < statement.lineno)])

    def suite_of(self, statement: ast.stmt) -> list[ast.stmt]:
        return next(suite for suite in suites(self.parents[statement]) if statement in suite)

    def is_own(self, node: ast.AST) -> bool:
        """Whether it is outside the body of any nested definition."""
        return self.statement_of(node) in self.flow.bound_before

    @cached_property
    def identifiers(self) -> Names:
        return frozenset(name for node in ast.walk(self.function) for name in names_spelt(node))

    @cached_property
    def path(self) -> list[ast.stmt]:
        """The statements that hold the function, from the module's down to the function itself."""
        found: list[ast.stmt] = []
        inside = self.source.tree.body
        while self.function not in inside:
            line = self.function.lineno
            found.append(next(each for each in inside if first_line(each) <= line <= last_line(each)))
            inside = [statement for suite in suites(found[-1]) for statement in suite]
        return [*found, self.function]

    @cached_property
    def scopes(self) -> list[Definition]:
        """The definitions around the function, outermost first."""
        return [statement for statement in self.path[:-1] if isinstance(statement, Definition)]

    @cached_property
    def siblings(self) -> list[ast.stmt]:
        """The suite that the function is defined in."""
        holder = self.path[-2] if len(self.path) > 1 else self.source.tree
        return next(suite for suite in suites(holder) if self.function in suite)

    @cached_property
    def outer(self) -> dict[str, Outer]:
        found: dict[str, Outer] = {}
        chain = [*self.scopes, self.function]
        for scope, inner in zip(chain, [*chain[1:], None], strict=True):
            found |= dict.fromkeys(type_parameters(scope), Outer(bound=True))
            if inner and isinstance(scope, Function):
                enclosing = subject_of(self.source, scope)
                found = {name: outer for name, outer in found.items() if name not in enclosing.globals}
                found |= enclosing._variables_seen_by(inner)
        return {name: outer for name, outer in found.items() if name not in self.locals | self.globals}

    def _variables_seen_by(self, inner: Definition) -> dict[str, Outer]:
        # Nothing can call it until the plain definitions that follow it have been made too.
        bound = {inner.name, *self.flow.bound_before[inner].surely}
        suite = self.suite_of(inner)
        for statement in suite[suite.index(inner) :]:
            if not isinstance(statement, Function) or statement.decorator_list:
                break
            bound.add(statement.name)
        bound -= self.flow.effects.of_run(self.function.body).unbinds
        rebound = self.written_from(inner)
        return {name: Outer(name in bound, name in rebound, name in self.shared) for name in self.locals}

    @cached_property
    def shared(self) -> Names:
        """Variables that a closure assigns."""
        return frozenset(access.name for access in self.closures if access.mode is not Mode.READ)

    def outermost_loop(self, node: ast.AST) -> ast.stmt | None:
        loops = [parent for parent, _ in self.ancestry(node) if parent in self.flow.effects.rounds]
        return self.statement_of(loops[-1]) if loops else None

    def written_from(self, statement: ast.stmt, *, skipping: range = range(0)) -> Names:
        """What may be assigned from this statement on. In a loop, the skipped part comes round again."""
        loop = self.outermost_loop(statement)
        later = self.accesses_in(range(self.numbers[loop or statement], len(self.nodes)))
        return frozenset(
            access.name
            for access in later
            if access.mode in (Mode.WRITE, Mode.DELETE) and (loop or self.number_of(access) not in skipping)
        )


@functools.lru_cache(maxsize=8)
def subject_of(source: Source, function: Function) -> Subject:
    return Subject(source, function)
