"""Objects whose end can be seen: a helper's variables die when it returns, not when the function does."""

import ast
import functools
import re
from collections.abc import Iterator

from oneseam.seam.accesses import Mode, accesses
from oneseam.seam.block import Block
from oneseam.seam.effects import Exit, Names
from oneseam.seam.model import Refusal, RefusalCode
from oneseam.seam.source import Source
from oneseam.seam.subject import Subject
from oneseam.seam.syntax import Try, With, last_line, last_name, parameters, root_name, statements_in, walk

_FINALIZED = frozenset(
    {
        *("NamedTemporaryFile", "TemporaryFile", "SpooledTemporaryFile", "TemporaryDirectory"),
        *("open", "fdopen", "socket", "socketpair", "create_connection", "connect", "mmap", "memoryview"),
        *("Popen", "Pool", "SharedMemory", "FileLock", "ZipFile", "create_string_buffer", "CFUNCTYPE"),
        *("create_task", "ensure_future", "PhotoImage", "QApplication"),
    }
)
_RELEASES = {"close", "cleanup", "release", "terminate"}
_WEAK = re.compile(r"weakref\.|_?weakrefset\.")


def _made_by(statement: ast.AST) -> list[ast.expr]:
    """The values that an assignment stores. In `open(name).read()`, the file is not one of them."""
    value = getattr(statement, "value", None)
    if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.NamedExpr | ast.Return) or value is None:
        return []
    dropped = {node.value for node in walk([value]) if isinstance(node, ast.Attribute)}
    return [node for node in walk([value]) if isinstance(node, ast.expr) and node not in dropped]


@functools.lru_cache(maxsize=8)
def _finalized_makers(source: Source) -> Names:
    """Whatever, when called, gives an object that does something as it is collected."""
    makers = set(_FINALIZED) | {a for a, full in source.imports.items() if full.split(".")[-1] in _FINALIZED}
    for definition in source.classes:
        text = source.segment(definition)
        if "def __del__" in text or "finalize(" in text or makers & set(map(last_name, definition.bases)):
            makers.add(definition.name)
    pattern = re.compile(rf"\b(?:yield|{'|'.join(map(re.escape, makers))})\b")
    for _, function in source.functions:
        if pattern.search("".join(source.lines[function.lineno : last_line(function)])):
            statements = list(statements_in(function.body))
            if _cleans_up_when_closed(statements) or _returns_one(statements, makers):
                makers.add(function.name)
    return frozenset(makers)


def _cleans_up_when_closed(statements: list[ast.stmt]) -> bool:
    guarded = (each for each in statements if isinstance(each, With) or getattr(each, "finalbody", None))
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in walk(guarded))


def _returns_one(statements: list[ast.stmt], makers: set[str]) -> bool:
    holders = _holders(statements, makers)
    returns = (statement for statement in statements if isinstance(statement, ast.Return))
    return any(_gives(statement, makers, holders) for statement in returns)


def _gives(statement: ast.AST, makers: Names | set[str], holders: set[str]) -> bool:
    made = _made_by(statement)
    aliased = bool(made) and isinstance(made[0], ast.Name) and made[0].id in holders
    return aliased or any(isinstance(node, ast.Call) and last_name(node) in makers for node in made)


def _holders(nodes: list[ast.stmt] | list[ast.AST], makers: Names | set[str]) -> set[str]:
    """The variables that are given something from these makers."""
    holders: set[str] = set()
    for node in nodes:
        match node:
            case ast.Assign() | ast.AnnAssign() | ast.NamedExpr() if _gives(node, makers, holders):
                holders |= {access.name for access in accesses(node) if access.mode is Mode.WRITE}
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append" | "add"), args=[item]):
                if isinstance(item, ast.Call) and last_name(item) in makers:
                    holders.add(name)
    return holders


def _weakly_held(subject: Subject) -> set[str]:
    """Variables that appear in a statement together with a weak reference or a weak container."""
    source = subject.source
    if "weakref" not in source.text:
        return set()

    def is_weak(node: ast.AST) -> bool:
        return _WEAK.match(source.dotted(node)) is not None

    weak = {function.name for _, function in source.functions if any(map(is_weak, walk(function.body)))}
    weak |= {each.name for each in source.classes if any(map(is_weak, walk(each.body)))}
    for statement in source.statements:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and any(map(is_weak, walk([statement]))):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            weak.update(map(last_name, targets))
    holding = {
        subject.statement_of(node) for node in subject.nodes if is_weak(node) or last_name(node) in weak
    }
    names = {access.name for statement in holding for access in accesses(statement, shallow=True)}
    return names - weak


def _held_on_purpose(subject: Subject) -> set[str]:
    """Variables whose use suggests that it matters how long their object lives."""
    names = set()
    given = {parameter.arg for parameter in parameters(subject.function)}
    for node in subject.nodes:
        match node:
            case ast.Call(func=callee, args=[ast.Name(id=name)]) if last_name(callee) in ("id", "addressof"):
                names.add(name)
            case ast.Assign([ast.Name(id=name)], ast.Constant(None)) if name in given:
                if "__del__" in subject.source.text:
                    names.add(name)
            case ast.Assign([ast.Name(id=name)], ast.Call(func=callee)):
                unknown = getattr(callee, "id", "") in given or last_name(callee)[:1].isupper()
                if unknown and all(access.mode is Mode.WRITE for access in subject.accesses_to[name]):
                    names.add(name)
    return names


@functools.lru_cache(maxsize=8)
def _owners(subject: Subject) -> Names:
    holders = _holders(subject.nodes, _finalized_makers(subject.source))
    return frozenset(holders | _weakly_held(subject) | _held_on_purpose(subject)) & subject.locals


def _released(block: Block) -> set[str]:
    names = set()
    for node in walk(block.nodes):
        if isinstance(node, ast.Attribute) and node.attr in _RELEASES:
            names.add(root_name(node))
        elif isinstance(node, ast.withitem):
            names |= {root_name(part) for part in (node.context_expr, node.optional_vars) if part}
    return names


def _ends_the_function(block: Block) -> bool:
    last = block.ending is Exit.RETURN or set(block.exits) <= {Exit.RETURN}
    return last and not any(isinstance(above, Try | With) for above, _ in block.subject.ancestry(block.first))


def changes_a_lifetime(block: Block) -> Iterator[Refusal]:
    for name in sorted(block.writes & _owners(block.subject)):
        line = block.line_of(name, Mode.WRITE)
        if name in block.bound.surely and block.effect.early_writes & {name}:
            reason = f"assigning `{name}` lets go of an object that the function would now keep alive"
            yield Refusal(RefusalCode.LIFETIME, line, reason)
        elif name not in (
            *block.outputs,
            *_released(block),
            *block.effect.unbinds,
        ) and not _ends_the_function(block):
            reason = f"`{name}` keeps an object alive, which would be collected when the helper returns"
            yield Refusal(RefusalCode.LIFETIME, line, reason)
