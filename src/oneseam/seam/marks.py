"""The few places in a function that matter beyond its variables: pauses, jumps, frames and classes."""

import ast
import functools
import re
from enum import Enum, auto
from typing import NamedTuple

from oneseam.seam.source import Source
from oneseam.seam.subject import Subject
from oneseam.seam.syntax import Jump, Loop, last_line, last_name, names_spelt, walk


class Kind(Enum):
    AWAIT = auto()
    YIELD = auto()
    JUMP = auto()
    #: `locals()` and the like, which see every variable of the function.
    LOCALS = auto()
    #: Code whose result depends on the call stack.
    FRAME = auto()
    #: A mangled name or `__class__`, which mean something else outside the class.
    CLASS = auto()
    SUPER = auto()


class Mark(NamedTuple):
    kind: Kind
    node: ast.AST
    number: int


_FRAME_READERS = {
    "sys._getframe",
    *(f"inspect.{name}" for name in ("currentframe", "stack", "trace")),
    *(f"traceback.{verb}_stack" for verb in ("extract", "format", "print", "walk")),
    *(f"traceback.{verb}_tb" for verb in ("extract", "walk")),
}
_FRAME_ATTRIBUTES = {"_getframe", "currentframe", "findCaller", "tb_frame", "tb_next"}
_FRAME_WORDS = ("stack", "frame", "trace", "_tb", "tb_", "findCaller")
_LOG_LEVELS = {"debug", "info", "warning", "error", "exception", "critical", "log"}


@functools.lru_cache(maxsize=8)
def marks_of(subject: Subject) -> list[Mark]:
    return [
        Mark(kind, node, number)
        for number, node in enumerate(subject.nodes)
        if (kind := _control(subject, node) or _introspection(subject, node) or _class_tie(subject, node))
    ]


def _control(subject: Subject, node: ast.AST) -> Kind | None:
    if isinstance(node, Jump):
        kind = Kind.JUMP
    elif isinstance(node, ast.Yield | ast.YieldFrom):
        kind = Kind.YIELD
    elif isinstance(node, ast.Await | ast.AsyncFor | ast.AsyncWith) or getattr(node, "is_async", False):
        kind = Kind.AWAIT
    else:
        return None
    return kind if subject.is_own(node) else None


def inner_scope(subject: Subject, node: ast.AST) -> ast.AST | None:
    """The nearest lambda or generator expression that a pause here would pause."""
    first_iterable = None
    for parent, child in subject.ancestry(node):
        if isinstance(parent, ast.comprehension) and child is parent.iter:
            first_iterable = parent
        in_lambda = isinstance(parent, ast.Lambda) and child is parent.body
        lazy = isinstance(parent, ast.GeneratorExp) and parent.generators[0] is not first_iterable
        if in_lambda or lazy:
            return parent
    return None


def loop_of(subject: Subject, jump: ast.AST) -> ast.AST | None:
    """The loop that a `break` or `continue` belongs to. Its `else` is outside it."""
    if isinstance(jump, ast.Return):
        return None
    ancestry = subject.ancestry(jump)
    return next(parent for parent, child in ancestry if isinstance(parent, Loop) and child in parent.body)


def _introspection(subject: Subject, node: ast.AST) -> Kind | None:
    if isinstance(node, ast.Name | ast.Attribute):
        if _reads_locals(subject, node):
            return Kind.LOCALS
        return Kind.FRAME if _reads_frame(subject.source, node) else None
    if isinstance(node, ast.Call):
        warns = subject.source.dotted(node.func) == "warnings.warn" and len(node.args) > 2
        if warns or (last_name(node) in _LOG_LEVELS and "funcName" in subject.source.text):
            return Kind.FRAME
        return _callers_inspected(subject.source).get(last_name(node))
    if isinstance(node, ast.keyword) and node.arg in ("stacklevel", "stack_info"):
        return Kind.FRAME
    return None


def _reads_locals(subject: Subject, node: ast.Name | ast.Attribute) -> bool:
    name = last_name(node)
    if name in ("f_locals", "getargvalues"):
        return True
    call = subject.parents[node]
    arguments = call.args if isinstance(call, ast.Call) and call.func is node else []
    if isinstance(node, ast.Attribute) and name in ("query", "eval") and arguments:
        # pandas looks up `@name` in its caller's frame.
        text = (part.value for part in walk(arguments) if isinstance(part, ast.Constant))
        if any(isinstance(each, str) and re.search(r"(?<!\w)@\w", each) for each in text):
            return True
    builtin = subject.source.dotted(node).removeprefix("builtins.")
    if builtin in subject.locals:
        return False
    if builtin in ("eval", "exec"):
        return len(arguments) < 2 or isinstance(arguments[1], ast.Constant | ast.Starred)
    called = isinstance(call, ast.Call) and call.func is node
    return builtin == "locals" or (builtin in ("vars", "dir") and called and not arguments)


def _reads_frame(source: Source, node: ast.Name | ast.Attribute) -> bool:
    return last_name(node) in _FRAME_ATTRIBUTES or source.dotted(node) in _FRAME_READERS


@functools.lru_cache(maxsize=8)
def _callers_inspected(source: Source) -> dict[str, Kind]:
    """The functions of this file that look at who calls them."""
    found: dict[str, Kind] = {}
    aliases = [name for name, dotted in source.imports.items() if dotted in _FRAME_READERS]
    texts = [(each, "".join(source.lines[each.lineno : last_line(each)])) for _, each in source.functions]
    for function, text in texts:
        suspect = any(word in text for word in (*_FRAME_WORDS, *aliases)) and not function.name.endswith("__")
        if suspect and any(_looks_up_the_stack(source, node) for node in walk(function.body)):
            found[function.name] = Kind.LOCALS if "f_locals" in text else Kind.FRAME
    # Each may look more than one frame up.
    callers = {each.name: kind for each, text in texts for name, kind in found.items() if f"{name}(" in text}
    return {name: kind for name, kind in callers.items() if not name.endswith("__")} | found


def _looks_up_the_stack(source: Source, node: ast.AST) -> bool:
    if isinstance(node, ast.keyword) and node.arg == "stacklevel":
        # Level 2 blames the line of the call, wherever that line has moved to.
        return not (isinstance(node.value, ast.Constant) and node.value.value in (1, 2))
    return isinstance(node, ast.Name | ast.Attribute) and _reads_frame(source, node)


def _class_tie(subject: Subject, node: ast.AST) -> Kind | None:
    kind = _class_syntax(subject, node)
    ancestry = subject.ancestry(node) if kind else ()
    in_inner_class = any(isinstance(above, ast.ClassDef) and below in above.body for above, below in ancestry)
    in_class = any(isinstance(each, ast.ClassDef) for each in subject.scopes)
    return kind if in_class and not in_inner_class else None


def _class_syntax(subject: Subject, node: ast.AST) -> Kind | None:
    if isinstance(node, ast.Name) and node.id == "super":
        call = subject.parents[node]
        return None if isinstance(call, ast.Call) and call.args and call.func is node else Kind.SUPER
    if isinstance(node, ast.Attribute):
        names = [node.attr]
    elif isinstance(node, ast.alias):
        names = [node.name, *names_spelt(node)]
    else:
        names = names_spelt(node)
    tied = any(is_mangled(name) for name in names) or (isinstance(node, ast.Name) and node.id == "__class__")
    return Kind.CLASS if tied else None


def is_mangled(name: str) -> bool:
    return name.startswith("__") and not name.endswith("__")
