"""Encoded values, written the way that Python would show them."""

from oneseam.probe.paths import spell_path, untag
from oneseam.tape.model import Call
from oneseam.tape.trees import LARGE, Tree, differences

BRIEF = 80


def brief(tree: Tree, length: int = BRIEF) -> str:
    text = show(tree)
    return text if len(text) <= length else text[: length - 1] + "…"


def show_arguments(arguments: dict[str, Tree], length: int = BRIEF) -> str:
    share = max(length // max(len(arguments), 1), 24)
    return ", ".join(f"{name}={brief(tree, share)}" for name, tree in arguments.items())


def describe_call(name: str, call: Call, length: int) -> list[str]:
    """The call and its outcome, and then a line for each other thing that it did."""
    seen = dict(call.seen)
    arguments = seen.pop("args")
    outcome = next((section for section in ("raised", "yields", "result") if section in seen), None)
    verb = {"raised": "raises", "yields": "yields"}.get(str(outcome), "→")
    ending = brief(seen.pop(outcome), length) if outcome else "<volatile>"
    lines = [f"{name}({show_arguments(arguments, length)}) {verb} {ending}"]
    after = seen.pop("after", {})
    for parameter, tree in after.items() if isinstance(after, dict) else ():
        for each in differences(arguments.get(parameter), tree, (parameter,)):
            if untag(each.new)[0] != LARGE:
                lines.append(
                    f"{spell_path(each.path)}: {brief(each.old, length)} → {brief(each.new, length)}"
                )
    lines += [
        f"{path.removeprefix('after.')}: now {brief(new, length)}" for path, new in call.changes.items()
    ]
    lines += [f"{section}: {brief(tree, length)}" for section, tree in seen.items() if tree is not None]
    return lines + [f"volatile: {path} (compares {level})" for path, level in call.volatile.items()]


def show(tree: Tree) -> str:
    tag, content = untag(tree)
    if not tag:
        if isinstance(tree, list):
            return f"[{', '.join(map(show, tree))}]"
        return _braces(list(tree.items())) if isinstance(tree, dict) else repr(tree)
    match tag, content:
        case "$absent", _:
            return "nothing"
        case "$unchanged", _:
            return "unchanged"
        case "$any" | "$redacted", _:
            return f"<{tag[1:]} {content}>"
        case "$same", _:
            return f"<the same object as {content}>"
        case "$tuple", [only]:
            return f"({show(only)},)"
        case "$tuple", list():
            return f"({show(content)[1:-1]})"
        case "$set", [_, *_]:
            return f"{{{show(content)[1:-1]}}}"
        case "$dict", list() if all(isinstance(pair, list) and len(pair) == 2 for pair in content):
            return _braces(content)
        case "$bytes", str():
            return "b" + ascii(content)
        case _, str() if tag == LARGE:
            digest, _, preview = content.partition(" ")
            return f"<large {digest[:8]}: {preview}…>"
        case _, dict() if not untag(content)[0]:
            return f"{_short(tag)}({', '.join(f'{name}={show(part)}' for name, part in content.items())})"
    return f"{_short(tag)}({show(content)})"


def _braces(pairs: list[Tree]) -> str:
    return "{" + ", ".join(f"{show(key)}: {show(value)}" for key, value in pairs) + "}"


def _short(tag: str) -> str:
    return tag[1:].rpartition(".")[2]
