"""Taking secrets out of values and messages, wherever they appear."""

import base64
import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from urllib.parse import quote, quote_plus

from oneseam.probe.values.secrecy import environment_secrets, shaped_secrets, worth_hunting
from oneseam.tape.trees import Tree, spell

REDACTED = "<redacted>"


class Scrubber:
    def __init__(self, secrets: Iterable[str]) -> None:
        self.secrets = frozenset(filter(worth_hunting, secrets))

    @cached_property
    def _forms(self) -> list[str]:
        forms = {form.lower() for secret in self.secrets for form in _forms(secret) if worth_hunting(form)}
        return sorted(forms, key=lambda form: (-len(form), form))

    def finds(self, text: str) -> list[str]:
        lowered = text.lower() if self._forms else ""
        return [form for form in self._forms if form in lowered]

    def text(self, text: str) -> str:
        found = self.finds(text)
        return _pattern(found).sub(REDACTED, text) if found else text

    def tree(self, tree: Tree) -> Tree:
        """The same object if there is nothing to take out."""
        found = self.finds(spell(tree)) if self.secrets else []
        return _scrubbed(tree, _pattern(found)) if found else tree


def scrub_message(text: str, known: Iterable[str] = ()) -> str:
    """For text that the probe never saw, such as the smoke's output or a line of source."""
    return Scrubber({*known, *shaped_secrets([text]), *environment_secrets(os.environ)}).text(text)


def _forms(secret: str) -> Iterator[str]:
    """The secret as code commonly passes it on: encoded, escaped, or a line at a time."""
    data = secret.encode(errors="backslashreplace")
    yield from (secret, secret.strip(), data.decode("latin-1"), data.hex(), quote(data, ""), quote_plus(data))
    yield from (spell(secret)[1:-1], repr(secret)[1:-1], ascii(secret)[1:-1])
    yield from (line for line in re.split(r"[\0\r\n]", secret) if len(line) > 20)
    # Base64 spells it in one of three ways, depending on how much comes before it.
    for lead in range(3):
        whole = (lead + len(data)) // 3 * 4
        yield base64.b64encode(bytes(lead) + data).decode()[4 * bool(lead) : whole]


def _pattern(forms: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, forms)), re.IGNORECASE)


def _scrubbed(tree: Tree, pattern: re.Pattern[str]) -> Tree:
    if isinstance(tree, str):
        return pattern.sub(REDACTED, tree)
    if isinstance(tree, list):
        return [_scrubbed(item, pattern) for item in tree]
    if isinstance(tree, dict):
        scrubbed: dict[str, Tree] = {}
        for key, item in tree.items():
            name = pattern.sub(REDACTED, key)
            scrubbed[f"{name} ({len(scrubbed)})" if name in scrubbed else name] = _scrubbed(item, pattern)
        return scrubbed
    return {"$redacted": "int"} if type(tree) is int and pattern.fullmatch(str(tree)) else tree
