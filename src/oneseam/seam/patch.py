"""For the proof: a patch must be one changed function and one plain, reachable helper."""

import ast
from collections.abc import Mapping
from functools import cached_property

from oneseam.project.target import first_line
from oneseam.seam.annotations import can_be_evaluated
from oneseam.seam.block import Block, Pause
from oneseam.seam.calls import HelperCall
from oneseam.seam.classes import first_parameter, method_around, owner_of
from oneseam.seam.homes import Home, receiver, require_free_name
from oneseam.seam.inline import fail
from oneseam.seam.loading import calls_nothing
from oneseam.seam.marks import Kind
from oneseam.seam.model import Surroundings
from oneseam.seam.selection import definitions_of
from oneseam.seam.source import Source
from oneseam.seam.subject import subject_of
from oneseam.seam.syntax import (
    is_constant,
    is_string,
    last_line,
    parameters,
    root_name,
    same,
    type_parameters,
)

_HOMES = {(): Home.METHOD, ("classmethod",): Home.CLASS_METHOD, ("staticmethod",): Home.STATIC_METHOD}


class Patch:
    def __init__(
        self, before: Source, after: Source, qualname: str, helper: str, surroundings: Surroundings
    ) -> None:
        self.before, self.after, self.surroundings = before, after, surroundings
        name, known = helper.rpartition(".")[2], {each for each, _ in before.functions}
        added = [node for each, node in after.functions if node.name == name and each not in known]
        pairs = zip(definitions_of(before, qualname), definitions_of(after, qualname), strict=False)
        changed = [(old, new) for old, new in pairs if not same(old, new)]
        # What the helper took along may hold a function of its own name.
        added = [node for node in added if not any(o.lineno < node.lineno <= last_line(o) for o in added)]
        if len(added) != 1 or len(changed) != 1:
            fail(None, f"the patch is not one change to {qualname} with one new function {name}")
        self.original = subject_of(before, changed[0][0])
        self.caller = subject_of(after, changed[0][1])
        self.helper = subject_of(after, added[0])

    def require_rest_unchanged(self) -> None:
        self._compare(self.before.tree, self.after.tree, self.caller.function)
        old, new = self.original.function.body[0], self.caller.function.body[0]
        if (is_string(old) or is_string(new)) and not same(old, new):
            fail(new, "the function's docstring changed")
        if declared := self.caller.globals - self.original.globals:
            fail(self.caller.function, f"`{min(declared)}` is newly declared global")
        if bool(ast.get_docstring(self.before.tree)) != bool(ast.get_docstring(self.after.tree)):
            fail(self.helper.function, "the helper displaces the module's docstring")

    def _compare(self, old: object, new: object, where: ast.AST) -> None:
        if isinstance(old, list) and isinstance(new, list):
            kept = [item for item in new if item is not self.helper.function]
            displaced = new and new[0] is self.helper.function and kept and is_string(kept[0])
            if len(old) != len(kept) or displaced:
                fail(where, "the patch changes more than the function and its helper")
            for one, other in zip(old, kept, strict=True):
                self._compare(one, other, where)
        elif isinstance(old, ast.AST) and isinstance(new, ast.AST) and type(old) is type(new):
            if isinstance(old, ast.stmt) and isinstance(new, ast.stmt):
                if _text(self.before, old) == _text(self.after, new):
                    return
                where = new
            for name in old._fields:
                if not (name == "body" and old is self.original.function and new is self.caller.function):
                    self._compare(getattr(old, name, None), getattr(new, name, None), where)
        elif not same(old, new):
            fail(where, "the patch changes more than the function and its helper")

    @cached_property
    def home(self) -> Home:
        helper, owner = self.helper.function, owner_of(self.helper)
        decorators = tuple(getattr(each, "id", "?") for each in helper.decorator_list)
        if any(name in self.after.bindings for name in decorators) or decorators not in (
            _HOMES if owner else [()]
        ):
            fail(helper, "the helper has a decorator, which could do anything")
        return _HOMES[decorators] if owner else Home.MODULE

    @cached_property
    def pause(self) -> Pause:
        """How the helper must be called, for its body to run."""
        pause = Block(self.helper, self.helper.function.body).pause
        if isinstance(self.helper.function, ast.AsyncFunctionDef) != (pause == "await"):
            fail(self.helper.function, "the helper is `async` if, and only if, it awaits")
        return pause

    @cached_property
    def _in_same_class(self) -> bool:
        ours, theirs = (method_around(subject) for subject in (self.helper, self.caller))
        return (ours and owner_of(ours)) is (theirs and owner_of(theirs))

    def require_plain_helper(self) -> None:
        """Defining it must do nothing but bind its name, and must happen before the function can run."""
        helper, given = self.helper.function, self.helper.function.args
        require_free_name(self.original, helper.name, self.home, self.surroundings)
        defaults = [*given.defaults, *filter(None, given.kw_defaults)]
        if given.vararg or given.kwarg or type_parameters(helper) or not all(map(is_constant, defaults)):
            fail(helper, "the helper's signature is more than named parameters with constant defaults")
        for annotation in filter(None, [helper.returns, *(each.annotation for each in parameters(helper))]):
            if not can_be_evaluated(annotation, self.after, self.helper.path[0].lineno):
                fail(annotation, "the helper's annotation may fail, or run code, as the module loads")
        owner, suite = owner_of(self.helper), self.helper.siblings
        # The statement beside the helper that is, or holds, the function.
        holder = next((statement for statement in self.caller.path if statement in suite), None)
        if holder is None or (owner and not self._in_same_class):
            fail(helper, "the helper is not sure to be defined where the function can reach it")
        between = suite[suite.index(holder) : suite.index(helper)]
        if not owner and not all(map(calls_nothing, between)):
            fail(helper, "the function may be called before the helper is defined")
        if any(
            isinstance(each, ast.ImportFrom) and each.module == "__future__"
            for each in suite[suite.index(helper) :]
        ):
            fail(helper, "the helper stands before a `__future__` import")

    def arguments(self, call: HelperCall) -> dict[str, ast.expr]:
        """What each parameter is given, in the order of evaluation."""
        node, given = call.call, self.helper.function.args
        positional = [parameter.arg for parameter in [*given.posonlyargs, *given.args]]
        bound = self.home in (Home.METHOD, Home.CLASS_METHOD) and isinstance(node.func, ast.Attribute)
        values = [*([node.func.value] if bound and isinstance(node.func, ast.Attribute) else []), *node.args]
        arguments = dict(zip(positional, values, strict=False))
        by_name = {parameter.arg for parameter in [*given.args, *given.kwonlyargs]} - arguments.keys()
        arguments |= {each.arg: each.value for each in node.keywords if each.arg and each.arg in by_name}
        fits = len(arguments) == len(values) + len(node.keywords)
        defaults = [
            *zip(positional[::-1], given.defaults[::-1], strict=False),
            *zip((each.arg for each in given.kwonlyargs), given.kw_defaults, strict=True),
        ]
        arguments |= {name: value for name, value in defaults if value and name not in arguments}
        if not fits or len(arguments) != len(parameters(self.helper.function)):
            fail(node, "the call does not fit the helper's parameters")
        return arguments

    def require_right_home(self, block: Block, call: HelperCall, names: Mapping[str, str]) -> None:
        if not call.pause == self.pause == block.pause:
            fail(call.call, "the call does not await or delegate as the moved code needs")
        if not self._reaches_helper(block, call.call.func):
            fail(call.call, f"this call is not sure to reach the helper, which is {self.home.value}")
        for mark in block.marked(Kind.CLASS, Kind.SUPER):
            if not self._in_same_class:
                fail(mark.node, "this name means something else outside its class")
        first = first_parameter(self.original.function)
        if block.marked(Kind.SUPER) and (
            not first or names.get(first_parameter(self.helper.function)) != first
        ):
            fail(call.call, "`super()` in the helper would not see the function's first argument")

    def _reaches_helper(self, block: Block, callee: ast.expr) -> bool:
        if root_name(callee) in self.caller.locals - self.original.locals:
            return False
        if self.home is Home.MODULE:
            return isinstance(callee, ast.Name)
        through = getattr(getattr(callee, "value", None), "id", None)
        homes = {
            Home.METHOD: [Home.METHOD],
            Home.CLASS_METHOD: [Home.CLASS_METHOD],
            Home.STATIC_METHOD: [Home.METHOD, Home.CLASS_METHOD, Home.STATIC_METHOD],
        }[self.home]
        receivers = {receiver(self.original, home, self.surroundings) for home in homes}
        return through is not None and through in receivers - block.scoped


def _text(source: Source, statement: ast.stmt) -> tuple[int, int | None, list[str]]:
    lines = source.lines[first_line(statement) - 1 : last_line(statement)]
    return statement.col_offset, statement.end_col_offset, lines
