"""One outermost call of the target. This is the hot path: every call of a smoke passes through it."""

from __future__ import annotations

import sys
from _thread import get_ident

from ..values.encoder import Encoder, TooLarge
from .current import NoCall, current, make_current
from .snapshots import Snapshots
from .tally import EFFECTS, INPUTS, RESULTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..recorder import Recorder

#: A result is usually small, and worth more than the arguments' insides.
RESULT_REACH = 24
EFFECTS_REACH = 10_000
#: Where the user loosened the tape, every outcome of up to this many values is read whole and loosened.
MAX_LEDGER = 5_000
#: The commonest results need no fingerprint.
_CONSTANTS = {None: 0x9E3779B1, False: 0x85EBCA77, True: 0xC2B2AE3D}


class Call(NoCall):
    #: Set for a call that is taken in full.
    snapshots: Snapshots | None = None
    suspends = False
    key = nth = 0

    def __init__(self, recorder: Recorder, names: tuple[str, ...], values: tuple[Any, ...]) -> None:
        self.recorder = recorder
        self.values = values
        self.thread = thread = get_ident()
        self.tally = tally = recorder.tallies.get(thread) or recorder.tally_for(thread)
        self.outer: NoCall | None = current()
        make_current(self)
        self.position = position = tally.calls
        tally.calls = position + 1
        try:
            self.key = key = recorder.sketcher.fingerprint(values, 0, tally.parts[INPUTS])
            self.nth = nth = tally.keys.get(key, 0)
            tally.keys[key] = nth + 1
            if recorder.survey:
                self.ran = {}
            if recorder.needs_attention:
                recorder.attend(self, names, values)
            if position < tally.first or position in tally.positions or nth in tally.wanted.get(key, ()):
                self.ran = {}
                self.snapshots = Snapshots(self, names)
            streams = recorder.streams
            if streams.stdout() is not sys.stdout or streams.stderr() is not sys.stderr:
                streams.follow()
        except RecursionError:
            tally.overflowed = True
        except Exception as error:  # the user's program must finish as it would without us
            recorder.note_trouble(error)

    def __enter__(self) -> None:
        pass

    def __exit__(self, cls: object, error: BaseException | None, traceback: object) -> None:
        if self.depth:
            self.depth -= 1
            return
        recorder = self.recorder
        try:
            if recorder.survey:
                recorder.survey.add(self, cls or type(self.result))
            else:
                self._account(error)
        except RecursionError:
            self.tally.overflowed = True
        except Exception as trouble:
            recorder.note_trouble(trouble)
        finally:
            if current() is self:
                make_current(self.outer)  # type: ignore[arg-type]
            # A task that was made during the call still refers to it.
            self.thread = self.result = self.effects = self.snapshots = self.outer = None
            self.values, self.ran = (), NoCall.ran

    def _fingerprint(self, section: str, value: object, reach: int) -> int:
        recorder = self.recorder
        if recorder.ledger:
            try:
                value = recorder.ledger.apply(
                    {section: Encoder(recorder.vocabulary, MAX_LEDGER).encode(value, section)}
                )
            except TooLarge:
                value = None
            reach = MAX_LEDGER
        return recorder.sketcher.fingerprint(
            (section, value), reach + RESULT_REACH, self.tally.parts[RESULTS]
        )

    def _account(self, error: BaseException | None) -> None:
        recorder, tally, result = self.recorder, self.tally, self.result
        reach = recorder.reach
        if error is None and (result is None or type(result) is bool):
            outcome = _CONSTANTS[result]
        elif error is None:
            outcome = self._fingerprint("result", result, reach)
        else:
            outcome = self._fingerprint("raised", error, reach)
        tally.add_outcome(self.key, outcome)
        if reach:
            tally.effects += recorder.sketcher.fingerprint(self.values, reach, tally.parts[EFFECTS])
        sections = recorder.gather(self.effects) if self.effects else {}
        if sections:
            tally.effects += recorder.sketcher.fingerprint(
                sections.items(), EFFECTS_REACH, tally.parts[EFFECTS]
            )
        if self.snapshots:
            self.snapshots.finish(self, error, sections)
