"""The job that records and verifies: it tallies every call, and takes the wanted ones in full."""

from __future__ import annotations

import ast
import os
import re
import sys
from _thread import get_ident
from hashlib import sha256

from .calls.current import CURRENT, HOOKS, NoCall, current, make_current
from .calls.headroom import Headroom
from .calls.hooks import Hooks
from .calls.survey import Survey
from .calls.tally import OUTSIDE, UNORDERED, Tally
from .calls.wrapping import wrap_target
from .cases import Cases
from .clocks import Clocks
from .conditions import condition_class, mark_conditions
from .guest import Guest, Job
from .marks import definitions, mark_statements
from .pins import Pins
from .selection import run_only
from .shapes import Ledger
from .values.encoder import TooLarge
from .values.kinds import AdapterFailed
from .values.places import mark_temporary_names
from .values.secrecy import INNOCENT
from .values.sketch import Sketcher
from .values.vocabulary import Vocabulary
from .watch.effects import Effects
from .watch.messages import Messages
from .watch.modules import Modules
from .watch.streams import StandardStreams
from .watch.system import System

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .calls.call import Call

MAX_TEST_NAME = 120
_CLASS_FIXTURES = ("setUpClass", "tearDownClass", "setUpModule", "tearDownModule")


class Recorder(Job):
    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._plan = plan = guest.plan
        self._path, _, self._qualname = plan["target"].rpartition("::")
        self.reach: int = plan["reach"]
        self.survey = Survey() if plan["survey"] else None
        self.vocabulary = vocabulary = Vocabulary(guest.root, plan["adapters"], plan["redact"])
        auditor = vocabulary.learn_named if plan["audit"] else None
        self.sketcher = Sketcher(vocabulary.kinds, vocabulary.places, auditor)
        self._telling = any(
            vocabulary.judge(word) != INNOCENT for word in re.findall(r"\w+", plan["signature"])
        )
        self._cases = Cases(guest) if plan["cases"] else None
        self.needs_attention = bool(self._telling or self._cases)
        self.ledger = Ledger(*plan["choices"]) if plan["choices"] else None
        self.modules = Modules(guest, vocabulary)
        self.headroom = Headroom()
        self.streams = StandardStreams()
        self._hooks = Hooks(self)
        self._pins = Pins(guest)
        self._clocks = Clocks(guest, lambda: self._test_name() if guest.test.name else "")
        self._system: System | None = None
        self._main: int | None = None if "--multiprocessing-fork" in sys.argv else get_ident()
        self._begin()
        Messages(guest.imports, self.sketcher)
        guest.imports.after("tempfile", mark_temporary_names)
        guest.test.on_enter.append(self._enter_test)
        if plan["only_tests"] is not None:
            run_only(guest, plan["only_tests"], self._name_on_tape)
        guest.publish(HOOKS, self._hooks)
        guest.publish(CURRENT, current)
        for number in range(max(len(plan["marked"]), 1)):
            guest.publish(_condition_name(number), _conditions_of(number))

    def _begin(self) -> None:
        #: By thread: where its next call is tallied.
        self.tallies: dict[int, Tally] = {}
        self._all_tallies: dict[tuple[str, int], Tally] = {}
        self.taken: list[dict[str, Any]] = []
        self.blind_spots: set[str] = set()
        self._hazards: set[str] = set()
        self._trouble: set[str] = set()

    def cache_key(self, path: str) -> str | None:
        marked = self._plan["marked"]
        if path != self._path and path not in marked:
            return None
        marking = (
            (marked.index(path), self._plan["conditions"], self._plan["whole_files"])
            if path in marked
            else ()
        )
        return ascii((self._qualname if path == self._path else "", marking))

    def instrument(self, tree: ast.Module, path: str) -> None:
        named = [node for name, node in definitions(tree) if name == self._qualname]
        targets = named if path == self._path else []
        if path in self._plan["marked"]:
            scope = tree if self._plan["whole_files"] else ast.Module(targets, [])
            _mark(scope, self._plan["marked"].index(path), conditions=self._plan["conditions"])
        for function in targets:
            wrap_target(function)

    def tally_for(self, thread: int) -> Tally:
        if self._system is None:
            self._system = System(self._guest, self.vocabulary.places)
        if not self._all_tallies:
            self._guest.expect_report()
        among_tests = thread == self._main and not self._guest.test.name and self._guest.test.has_runner
        test = (
            UNORDERED if thread != self._main else self._preparation() if among_tests else self._test_name()
        )
        if (test, thread) not in self._all_tallies:
            self._all_tallies[test, thread] = Tally(
                test, self._plan["wanted"].get(test, {}), self._plan["audit"]
            )
        if not among_tests:
            self.tallies[thread] = self._all_tallies[test, thread]
        return self._all_tallies[test, thread]

    def attend(self, call: Call, names: tuple[str, ...], values: tuple[object, ...]) -> None:
        """What only some runs need at the start of every call."""
        if self._cases:
            call.effects = Effects()
            call.effects.output = self._cases.output
        if self._telling:
            for name, value in zip(names, values):
                self.vocabulary.learn(name, value)

    def gather(self, effects: Effects) -> dict[str, Any]:
        sections = effects.gather(self.vocabulary.places)
        self.blind_spots |= effects.blind_spots
        self._hazards |= effects.hazards
        return sections

    def note_trouble(self, error: Exception) -> None:
        # Any other message could quote a value.
        ours = isinstance(error, (TooLarge, AdapterFailed))
        self._trouble.add(str(error) if ours else f"reading a call raised {type(error).__name__}")
        if self._plan["debug"]:
            sys.excepthook(type(error), error, error.__traceback__)

    def report(self) -> object:
        for call in self._hooks.unfinished():
            call.__exit__(None, None, None)
        self.vocabulary.learn_environment()
        return {
            "worker": os.environ.get("PYTEST_XDIST_WORKER", ""),
            "tallies": [tally.report(self.sketcher) for tally in list(self._all_tallies.values())],
            "paths": self.survey.report() if self.survey else [],
            "taken": self.taken,
            "readings": self._clocks.report(),
            "blind_spots": self.blind_spots,
            "hazards": self._hazards,
            "trouble": self._trouble,
            "secrets": self.vocabulary.secrets,
            "texts": list(self.vocabulary.texts),
        }

    def forked(self) -> None:
        self._begin()
        self._main = None
        self._hooks.forked()
        self._pins.forked()
        self._clocks.forked()
        make_current(NoCall())
        if self.survey:
            self.survey.clear()

    def _enter_test(self, test: str) -> None:
        self._main = get_ident()
        self.tallies.clear()

    def _test_name(self) -> str:
        return self._name_on_tape(self._guest.test.name or OUTSIDE)

    def _name_on_tape(self, name: str) -> str:
        stem = name.partition("[")[0]
        if stem in self._plan["merged"]:
            return stem + "[*]"
        name = self.vocabulary.places.replace(name).encode(errors="backslashreplace").decode()
        if "<root>" in name:  # parameters that pytest numbers in the order in which a folder was listed
            name = re.sub(r"(?<=-)([a-z_]+)\d+(?=[-\]])", r"\1", name)
        if len(name) > len(stem) + MAX_TEST_NAME:
            self.vocabulary.text(name)  # so that a secret in it is still found
            return f"{stem}[{sha256(name.encode()).hexdigest()[:12]}]"
        return name

    def _preparation(self) -> str:
        """Between tests, a call belongs to the module that is being set up, so that more can be added."""
        frame = sys._getframe(1).f_back
        while frame:
            name, file = frame.f_code.co_name, frame.f_globals.get("__file__")
            if name in ("<module>", *_CLASS_FIXTURES) and (path := self._guest.in_project(file)):
                return f"(import of {path})" if name == "<module>" else f"({name} in {path})"
            frame = frame.f_back
        return OUTSIDE


def _condition_name(file_number: int) -> str:
    return f"__oneseam_condition_{file_number}__"


def _conditions_of(file_number: int) -> type:
    def note(site: tuple[int, int, int, int], truth: bool) -> None:
        current().ran[file_number, site, truth] = None

    return condition_class(note)


def _mark(scope: ast.Module, file_number: int, *, conditions: bool) -> None:
    """A statement's mark is a constant string, the cheapest key to store: "file-number line"."""

    def marks() -> ast.expr:
        return ast.Attribute(ast.Call(ast.Name(CURRENT, ast.Load()), [], []), "ran", ast.Load())

    def statement(line: int) -> ast.stmt:
        item = ast.Subscript(marks(), ast.Constant(f"{file_number} {line}"), ast.Store())
        return ast.Assign([item], ast.Constant(None))

    def expression(line: int) -> ast.expr:
        method = ast.Attribute(marks(), "setdefault", ast.Load())
        return ast.Call(method, [ast.Constant(f"{file_number} {line}")], [])

    if conditions:
        mark_conditions(scope, _condition_name(file_number))
    mark_statements(scope, statement, expression, [CURRENT], functions_only=True)


def start(guest: Guest) -> Job:
    return Recorder(guest)
