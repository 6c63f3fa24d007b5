"""Which tape guards a function: its own, or that of the one target which alone uses it."""

import ast
import functools
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import PurePosixPath

from oneseam.project.errors import BadInput
from oneseam.project.target import Target, functions_in, parse_source


class Guards:
    """Helpers are known by their use, so it does not matter who extracted them, or where they moved."""

    def __init__(
        self, taped: Collection[str], paths: Sequence[str], read: Callable[[str], bytes | None]
    ) -> None:
        """`paths` and `read` give the base's code, without its tests."""
        self._taped = taped
        self._paths = paths
        self._read = functools.cache(read)
        self._uses = functools.cache(self._find_uses)

    def tape_for(self, function: Target) -> Target | None:
        owners, seen, pending = set(), {function}, [function]
        while pending:
            current = pending.pop()
            if owner := self._taped_around(current):
                owners.add(owner)
                continue
            users = set(self._users(current))
            if not users or len(owners) > 1 or any(not user.qualname for user in users):
                return None
            pending += users - seen
            seen |= users
        return owners.pop() if len(owners) == 1 else None

    def _taped_around(self, function: Target) -> Target | None:
        parts = function.qualname.split(".")
        around = (Target.of(function.path, ".".join(parts[:end])) for end in range(len(parts), 0, -1))
        return next((target for target in around if target in self._taped), None)

    def _users(self, function: Target) -> Iterator[Target]:
        """By name, in the function's own file and in those that mention its module."""
        module = PurePosixPath(function.path.removesuffix("/__init__.py")).stem.encode()
        for path in dict.fromkeys([function.path, *self._paths]):
            source = self._read(path) or b""
            if path == function.path or (function.name.encode() in source and module in source):
                users = (Target.of(path, user) for user in self._uses(path).get(function.name, ()))
                yield from (user for user in users if user != function)

    def _find_uses(self, path: str) -> dict[str, set[str]]:
        """For each name, the innermost functions that mention it; "" stands for code outside any."""
        try:
            tree = parse_source(self._read(path) or b"", path)
        except BadInput:
            return {}
        qualnames = {id(node): name for name, node in functions_in(tree)}
        uses: dict[str, set[str]] = {}
        pending: list[tuple[str, ast.AST]] = [("", tree)]
        while pending:
            user, node = pending.pop()
            if isinstance(node, ast.Name | ast.Attribute):
                uses.setdefault(node.id if isinstance(node, ast.Name) else node.attr, set()).add(user)
            pending += [(qualnames.get(id(node), user), child) for child in ast.iter_child_nodes(node)]
        return uses
