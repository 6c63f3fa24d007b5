"""A tape's plain calls as an ordinary pytest file."""

import ast
import builtins
import contextlib
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from oneseam.probe.paths import untag
from oneseam.project.target import Function
from oneseam.tape.literals import NotPlain, literal
from oneseam.tape.model import Call, Tape
from oneseam.tape.trees import Tree, spell

_EXACTLY = '''
def exactly(value):
    """Stricter than ==, which takes 1 for 1.0 and True, and ignores key order and a Decimal's exponent."""
    if isinstance(value, dict):
        return type(value), [(exactly(key), exactly(item)) for key, item in value.items()]
    if isinstance(value, (list, tuple)):
        return type(value), [exactly(item) for item in value]
    if isinstance(value, (set, frozenset)):
        return type(value), sorted(map(repr, value))
    return type(value), hex(value) if type(value) is int and abs(value) > 2**64 else repr(value)
'''


@dataclass(frozen=True)
class TestFile:
    source: str
    tests: int


def tests_from(tape: Tape, function: Function, module: str) -> TestFile:
    """One test for each distinct call whose outcome follows from plain arguments, with no effects."""
    owner = tape.function.qualname.partition(".")[0]
    imports: set[str] = set()
    bodies: dict[str, str] = {}
    for call in _repeatable(tape):
        needed = set(imports)
        with contextlib.suppress(NotPlain):
            bodies.setdefault(_body(call, tape.function.qualname, function, needed), call.test)
            imports = needed
    names: Counter[str] = Counter()
    tests = []
    for body, origin in bodies.items():
        names[stem := _test_name(origin, function.name)] += 1
        tests.append(f"def {stem}_{names[stem]}():\n{body}")
    head = [
        repr(f"What {tape.target} did when its calls were recorded."),
        "\n".join(f"import {name}" for name in sorted(imports)),
        f"from {module} import {owner}",
    ]
    return TestFile("\n\n".join([*head, _EXACTLY, *tests]), len(tests))


def _repeatable(tape: Tape) -> list[Call]:
    """Not those that read the clock, nor those whose arguments gave another outcome in another call."""
    outcomes = defaultdict(set)
    for call in tape.sample:
        outcomes[spell(call.seen["args"])].add(spell(call.seen))
    return [
        call
        for call in tape.sample
        if set(call.seen) <= {"args", "result", "raised"}
        and not call.volatile
        and len(outcomes[spell(call.seen["args"])]) == 1
        and not tape.readings.get("" if call.test.startswith("(") else call.test)
    ]


def _body(call: Call, name: str, function: Function, imports: set[str]) -> str:
    source = f"{name}({', '.join(_arguments(call.seen['args'], name, function, imports))})"
    if isinstance(function, ast.AsyncFunctionDef):
        imports.add("asyncio")
        source = f"asyncio.run({source})"
    if "raised" not in call.seen:
        expected = literal(call.seen.get("result"), imports)
        return f"    result = {source}\n    assert exactly(result) == exactly({expected})\n"
    tag, parts = untag(call.seen["raised"])
    module, _, cls = tag[1:].rpartition(".")
    importable = all(map(str.isidentifier, tag[1:].split("."))) and module == module.lower()
    if (
        not isinstance(parts, dict)
        or "args" not in parts
        or not importable
        or not (module or hasattr(builtins, cls))
    ):
        raise NotPlain
    imports.update(filter(None, ["pytest", module]))
    return (
        f"    with pytest.raises({tag[1:]}) as caught:\n        {source}\n"
        f"    assert caught.type is {tag[1:]}\n"
        f"    assert exactly(caught.value.args) == exactly({literal(parts['args'], imports)})\n"
    )


def _arguments(values: dict[str, Tree], name: str, function: Function, imports: set[str]) -> list[str]:
    """By keyword where the signature allows it, which reads best."""
    signature, values = function.args, dict(values)
    positional = [*signature.posonlyargs, *signature.args]
    if "classmethod" in map(ast.unparse, function.decorator_list):
        cls = untag(values.pop(positional.pop(0).arg, None))[1]
        if not str(cls).endswith("." + name.rpartition(".")[0]):
            raise NotPlain
    rest = values.pop(signature.vararg.arg) if signature.vararg else {"$tuple": []}
    keywords = values.pop(signature.kwarg.arg) if signature.kwarg else {}
    has_rest = bool(untag(rest)[1])
    by_position = [each.arg for each in positional if has_rest or each in signature.posonlyargs]
    words = [literal(values.pop(parameter), imports) for parameter in by_position]
    words += [f"*{literal(rest, imports)}"] * has_rest
    words += [f"{parameter}={literal(value, imports)}" for parameter, value in values.items()]
    return words + [f"**{literal(keywords, imports)}"] * bool(keywords)


def _test_name(origin: str, function: str) -> str:
    last = re.split(r"::|\.", origin.partition("[")[0])[-1]
    words = re.findall(r"[A-Za-z0-9]+", function if origin.startswith("(") else last.removeprefix("test"))
    return "_".join(["test", *words]).lower()
