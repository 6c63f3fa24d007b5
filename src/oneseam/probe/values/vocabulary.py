"""What all of a process's snapshots share: how types are read, and the strings and secrets met so far."""

from __future__ import annotations

import os
import re
from itertools import islice
from os import fsdecode

from ..paths import parse_path, untag
from .kinds import Kinds
from .places import Places
from .secrecy import INNOCENT, PERSONAL, SUSPECT, TELLING, environment_secrets, is_secret, judge_name
from .sketch import Sketcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

_CONTAINERS = ("", "$tuple", "$dict", "$bytes", "$bytearray", "$str")
_LISTED = PERSONAL + 1


class Vocabulary:
    def __init__(self, root: str, adapters: Mapping[str, str], redact: Sequence[str]) -> None:
        self.kinds = Kinds(adapters)
        self.places = Places(root)
        self.sketcher = Sketcher(self.kinds, self.places)
        #: Every string that was encoded, and its encoding.
        self.texts: dict[str, Any] = {}
        #: The strings that can be a JSON key as they are, and how much each suggests a secret.
        self.names: dict[str, int] = {}
        #: Values that were found under a telling name. The tool replaces them wherever else they are.
        self.secrets: set[str] = set()
        self._verdicts: dict[str, int] = {}
        self._innocent: set[object] = set()
        self._environment: dict[Any, Any] = {}
        paths = [[step for step in parse_path(text) if isinstance(step, str)] for text in redact]
        self._redacted = [path[1:] if path[0] == "args" and path[1:] else path for path in paths if path]

    def text(self, text: str) -> Any:
        tree = self.texts.get(text)
        if tree is None:
            tree = self.places.replace(text)
            if not tree.isascii() and re.search("[\ud800-\udfff]", tree):
                tree = {"$str": tree.encode("unicode_escape").decode()}
            self.texts[text] = tree
        return tree

    def is_name(self, key: str) -> bool:
        if key.startswith("$") or self.text(key) != key:
            return False
        self.names[key] = self.judge(key)
        return True

    def judge(self, name: str) -> int:
        if name not in self._verdicts:
            listed = any(path[-1] == name for path in self._redacted)
            self._verdicts[name] = _LISTED if listed else judge_name(name)
        return self._verdicts[name]

    def hide(self, name: str, tree: Any, path: str) -> Any:
        """The encoded value, or just its type if its name says that it is a secret."""
        verdict = self.judge(name)
        if verdict == _LISTED and not self._is_listed(path):
            verdict = judge_name(name)
        return tree if verdict == INNOCENT else self._hidden(tree, verdict)

    def hide_listed(self, trees: list[Any]) -> list[Any]:
        """Where a name comes just before its value: in a header's pair, or on a command line."""
        for index, (name, tree) in enumerate(zip(trees, trees[1:]), 1):
            is_option = type(name) is str and name.startswith("--")
            if is_option or (len(trees) == 2 and type(name) is str):
                verdict = min(self.judge(name), TELLING)
                # A pair can also be a lexer's word and its kind, so its value must look like a key.
                trees[index] = (
                    self._hidden(tree, verdict if is_option else min(verdict, SUSPECT)) if verdict else tree
                )
        return trees

    def learn(self, name: str, value: object) -> None:
        """Note a secret in a value that is not being encoded."""
        if type(value) is str or type(value) is bytes:
            self.hide(name, value if isinstance(value, str) else value.decode("latin-1"), name)

    def learn_named(self, holder: Any) -> None:
        """`learn`, for each of a dict's first items or an object's attributes."""
        if type(holder) is dict:
            named = {key: value for key, value in islice(holder.items(), 64) if type(key) is str}
        else:
            get_vars = self.kinds[type(holder)].vars
            named = get_vars(holder) if get_vars else {}
        if not self._innocent.issuperset(named):
            for name, value in list(named.items()):
                if type(name) is not str or self.judge(name) == INNOCENT:
                    self._innocent.add(name)
                else:
                    self.learn(name, value)

    def learn_environment(self) -> None:
        environment = dict(getattr(os.environ, "_data", os.environ))
        known, self._environment = self._environment, environment
        fresh = {fsdecode(name): fsdecode(value) for name, value in environment.items() - known.items()}
        self.secrets |= environment_secrets(fresh)

    def _is_listed(self, path: str) -> bool:
        steps = re.sub(r"\[\d+\]", "", path).split(".")
        return any(steps[-len(listed) :] == listed for listed in self._redacted)

    def _hidden(self, tree: Any, verdict: int) -> Any:
        tag, content = untag(tree)
        if tree is None or type(tree) is bool or tag in ("$same", "$continued", "$redacted"):
            return tree
        if tag:
            return (
                {tag: self._hidden(content, verdict)} if tag in _CONTAINERS or verdict >= PERSONAL else tree
            )
        if type(tree) is list:
            return [self._hidden(item, verdict) for item in tree]
        if type(tree) is dict:
            return {key: self._hidden(item, verdict) for key, item in tree.items()}
        if not (is_secret(tree, verdict) if type(tree) is str else verdict >= PERSONAL):
            return tree
        self.secrets.add(str(tree))
        return {"$redacted": type(tree).__name__}
