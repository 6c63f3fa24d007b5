"""Encoded values as Python source, for those that are plain enough to write down."""

import datetime
import re

from oneseam.probe.paths import untag
from oneseam.tape.trees import Tree

_PLACEHOLDER = re.compile(r"<(root|tmp|home|environment|python|random|address|redacted)>")
#: Types whose content is the text that they are made from.
_FROM_TEXT = {"$decimal.Decimal", "$uuid.UUID", "$pathlib.PurePosixPath"}
_MOMENTS = {
    "$datetime.datetime": datetime.datetime,
    "$datetime.date": datetime.date,
    "$datetime.time": datetime.time,
}


class NotPlain(Exception):
    """The value is an object, is shared, or is not all on the tape."""


def literal(tree: Tree, imports: set[str]) -> str:
    """Adds the modules that the source needs to `imports`. Nothing from the tape is written unquoted."""
    tag, content = untag(tree)
    if isinstance(content, str) and _PLACEHOLDER.search(content):
        raise NotPlain
    if not tag and isinstance(tree, dict):
        return _mapping([[key, value] for key, value in tree.items()], imports)
    if not tag and not isinstance(tree, list):
        return repr(tree)
    if isinstance(content, list):
        return _mapping(content, imports) if tag == "$dict" else _collection(tag, content, imports)
    try:
        return _from_text(tag, content, imports)
    except (TypeError, ValueError):
        raise NotPlain from None


def _mapping(pairs: list[Tree], imports: set[str]) -> str:
    if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise NotPlain
    return (
        "{" + ", ".join(f"{literal(key, imports)}: {literal(value, imports)}" for key, value in pairs) + "}"
    )


def _collection(tag: str, items: list[Tree], imports: set[str]) -> str:
    listed = ", ".join(literal(item, imports) for item in items)
    forms = {
        "": f"[{listed}]",
        "$tuple": f"({listed}{',' * (len(items) == 1)})",
        "$set": f"{{{listed}}}" if items else "set()",
        "$frozenset": f"frozenset([{listed}])",
    }
    if tag not in forms:
        raise NotPlain
    return forms[tag]


def _from_text(tag: str, text: Tree, imports: set[str]) -> str:
    if not isinstance(text, str):
        raise NotPlain
    if tag in ("$bytes", "$bytearray"):
        data = text.encode("latin-1")
        return repr(data if tag == "$bytes" else bytearray(data))
    if tag == "$int":
        return hex(int(text, 16))
    if tag in ("$float", "$complex"):
        return f"{tag[1:]}({text!r})"
    if tag == "$datetime.timedelta" and re.fullmatch(r"datetime\.timedelta\(([a-z]+=-?\d+(, )?|0)+\)", text):
        imports.add("datetime")
        return text
    if tag not in _FROM_TEXT and tag not in _MOMENTS:
        raise NotPlain
    source = repr(_MOMENTS[tag].fromisoformat(text)) if tag in _MOMENTS else f"{tag[1:]}({text!r})"  # type: ignore[attr-defined]
    imports.add(tag[1:].partition(".")[0])
    return source
