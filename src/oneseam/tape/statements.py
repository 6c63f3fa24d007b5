"""What a tape keeps of the target's source: its signature, and which statements ran."""

import ast
import copy
import difflib
import hashlib
from collections.abc import Set
from importlib.util import decode_source
from zlib import crc32

from oneseam.probe.values.secrecy import shaped_secrets
from oneseam.project.target import Function, Target, definitions, parse_source
from oneseam.tape.scrub import Scrubber


def source_digest(source: bytes) -> str:
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()[:16]


def signature_of(source: bytes, target: Target) -> str:
    """Decorators, parameters and defaults, without annotations. Empty if the target is gone."""
    functions = definitions(parse_source(source, target.path), target.qualname)
    text = "; ".join(map(_signature, functions))
    return Scrubber(shaped_secrets([text])).text(text)


def spell_statements(source: bytes, target: Target, lines_run: Set[int]) -> str:
    statements = _statements(source, target).items()
    return " ".join(("+" if line in lines_run else "-") + digest for line, digest in statements)


def lines_matching(spelt: str, source: bytes, target: Target) -> frozenset[int]:
    """Match statements by their text. A new one ran if any that it replaces did, as a helper's call does."""
    then, now = spelt.split(), _statements(source, target)
    lines = list(now)
    matcher = difflib.SequenceMatcher(None, [word[1:] for word in then], list(now.values()), autojunk=False)
    ran: set[int] = set()
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        flags = [word.startswith("+") for word in then[start:end]]
        if change == "equal":
            ran.update(line for line, flag in zip(lines[new_start:new_end], flags, strict=True) if flag)
        elif any(flags):
            ran.update(lines[new_start:new_end])
    return frozenset(ran)


def _signature(function: Function) -> str:
    arguments = copy.deepcopy(function.args)
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    words = [f"@{ast.unparse(decorator)}" for decorator in function.decorator_list]
    words += ["async def" if isinstance(function, ast.AsyncFunctionDef) else "def"]
    return " ".join([*words, f"{function.name}({ast.unparse(arguments)})"])


def _is_prose(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def _statements(source: bytes, target: Target) -> dict[int, str]:
    """A digest of each line that starts a statement, a handler or a case, in order."""
    numbers = set()
    for function in definitions(parse_source(source, target.path), target.qualname):
        for node in ast.walk(function):
            if isinstance(node, ast.match_case):
                numbers.add(node.pattern.lineno)
            elif (
                isinstance(node, ast.stmt | ast.ExceptHandler)
                and node is not function
                and not _is_prose(node)
            ):
                numbers.add(node.lineno)
    lines = decode_source(source).split("\n")
    # Four digits tell statements apart, and tell nothing of a secret in one.
    return {number: f"{crc32(lines[number - 1].strip().encode()) & 0xFFFF:04x}" for number in sorted(numbers)}
