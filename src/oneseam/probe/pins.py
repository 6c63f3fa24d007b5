"""Holds `random` and `uuid4` steady, test by test, so that one test's draws do not depend on another's."""

from __future__ import annotations

import os
import sys
from _thread import get_ident
from hashlib import sha256
from os import O_CREAT, O_EXCL, close
from os import open as open_descriptor

from .stand_in import StandIn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .guest import Guest

#: How many library frames may lie between a reading and the project's code, as with a field's default.
NEARBY = 4


def project_is_calling(guest: Guest, depth: int, frames: int = 1) -> bool:
    """Whether the project's code is among `frames` callers, starting `depth` above the asking function."""
    frame = sys._getframe(depth).f_back
    for _ in range(frames):
        frame = frame.f_back if frame else None
        if frame and guest.in_project(frame.f_globals.get("__file__")):
            return True
    return False


class Pins:
    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._main = get_ident()
        self._random: Any = None
        self._seeded_by_smoke = False
        self._uuids: dict[str, int] = {}
        #: Tells apart the processes that one test starts, which must not all draw the same numbers.
        self._sibling: int | None = None
        if "random" in guest.plan["pins"]:
            guest.imports.after("random", self._pin_random)
            guest.test.on_enter.append(self._reseed)
        if "uuid" in guest.plan["pins"]:
            guest.imports.after("uuid", self._pin_uuid)
        guest.test.on_enter.append(self._own_test)

    def forked(self) -> None:
        self._main, self._sibling = get_ident(), None

    def _own_test(self, test: str) -> None:
        self._sibling = 0

    def _seed(self) -> str:
        test = self._guest.test.name
        if self._sibling is None:
            self._sibling = 0 if "PYTEST_XDIST_WORKER" in os.environ and not test else self._claim(test)
        return f"{self._sibling} {test}".replace(self._guest.root, "").encode("unicode_escape").decode()

    def _claim(self, test: str) -> int:
        stem = os.path.join(self._guest.plan["reports"], sha256(ascii(test).encode()).hexdigest()[:16])
        number = 1
        while True:
            try:
                close(open_descriptor(f"{stem}-{number}.claim", O_CREAT | O_EXCL))
            except FileExistsError:
                number += 1
            except OSError:  # the run is over
                return number
            else:
                return number

    def _pin_random(self, random: Any) -> None:
        def seed(original: Any, *arguments: Any, **keywords: Any) -> None:
            # A seed that is set for all of the tests is the smoke's own pin.
            self._seeded_by_smoke |= not self._guest.test.is_running
            original(*arguments, **keywords)

        def reseed_child() -> None:
            random._inst.seed(self._seed())

        self._random = random._inst
        random.seed = StandIn(random.seed, seed)
        self._random.seed(self._seed())
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=reseed_child)

    def _reseed(self, test: str) -> None:
        if self._random and test and not self._seeded_by_smoke:
            self._own_test(test)
            self._random.seed(self._seed())

    def _pin_uuid(self, uuid: Any) -> None:
        def uuid4(original: Any) -> object:
            if get_ident() != self._main or not project_is_calling(self._guest, 1, NEARBY):
                return original()
            seed = self._seed()
            self._uuids[seed] = ordinal = self._uuids.get(seed, 0) + 1
            return uuid.UUID(bytes=sha256(f"{ordinal} {seed}".encode()).digest()[:16], version=4)

        uuid.uuid4 = StandIn(uuid.uuid4, uuid4)
