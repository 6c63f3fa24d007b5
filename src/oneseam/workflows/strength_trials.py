"""Trying faults. One run of the smoke tells both whether it fails and whether a call drifts."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

from oneseam.project.errors import Stopped
from oneseam.report.strength.faults import Fault
from oneseam.report.strength.results import Outcome
from oneseam.seam.source import Source
from oneseam.tape.model import Tape
from oneseam.tape.verdict import Verdict
from oneseam.workflows.strength_copy import Copy
from oneseam.workflows.verify import verify_tape

#: A faulty run may take this many times as long as a sound one, and this many seconds more:
#: a failing assertion can spend a while on its diff.
SLOWDOWN, SLACK_SECONDS = 3, 10


def try_faults(first: Copy, tape: Tape, source: Source, faults: Sequence[Fault], jobs: int) -> list[Outcome]:
    copies = [first, *(first.twin() for _ in range(1, min(jobs, len(faults))))]
    idle: SimpleQueue[Copy] = SimpleQueue()

    def verify(copy: Copy, code: bytes, timeout: float | None = None, fail_fast: bool = False) -> Verdict:
        return verify_tape(
            copy.restored(timeout, fail_fast=fail_fast), tape, overlay={tape.function.path: code}
        )

    def time_sound_run(copy: Copy) -> float:
        started = time.monotonic()
        _require_green(verify(copy, source.data, fail_fast=True))
        idle.put(copy)
        return time.monotonic() - started

    def try_one(fault: Fault) -> Outcome:
        copy, code = idle.get(), fault.applied_to(source)
        try:
            verdict = verify(copy, code, time_limit, fail_fast=True)
            return _outcome(verify(copy, code, time_limit) if _stopped_too_soon(verdict) else verdict)
        finally:
            idle.put(copy)

    outcomes: list[Outcome] = []
    with _mapping(len(copies)) as each:
        first.project.progress("verifying the copy, with no fault in it")
        time_limit = SLOWDOWN * max(each(time_sound_run, copies)) + SLACK_SECONDS
        for outcome in each(try_one, faults):
            outcomes.append(outcome)
            first.project.progress(f"tried {len(outcomes)} of {len(faults)} faults")
    return outcomes


@contextmanager
def _mapping(jobs: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """A lone job stays on the main thread, where an interrupt ends its smoke at once."""
    if jobs == 1:
        yield map
        return
    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def _require_green(verdict: Verdict) -> None:
    """Or every fault would count as caught."""
    if verdict.verdict != "green":
        raise Stopped(
            f"in a copy of the project, with no fault in it, the tape is red: {verdict.drifts[0].line}",
            hint="`oneseam verify` must be green first; if it is, try without --jobs",
            code="red-in-copy",
        )


def _stopped_too_soon(verdict: Verdict) -> bool:
    """The tests after pytest's first failure miss their calls whatever the fault, so that proves nothing."""
    only_missing = all(drift.kind in ("smoke", "inputs") for drift in verdict.drifts)
    return only_missing and "stopping after 1 failures" in verdict.smoke_failure


def _outcome(verdict: Verdict) -> Outcome:
    if verdict.timed_out:
        return "timeout"
    if verdict.smoke_passed:
        return "survived" if verdict.verdict == "green" else "tape"
    return "both" if any(drift.kind != "smoke" for drift in verdict.drifts) else "smoke"
