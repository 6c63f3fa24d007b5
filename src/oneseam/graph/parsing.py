"""Parsing many files at once, in worker processes that are replaced when they die."""

import contextlib
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor

import msgspec

from oneseam.graph.facts import Unreadable
from oneseam.graph.worker import READY, SECONDS_PER_FILE, receive, send
from oneseam.project.errors import OneseamError

#: Starting a worker costs about as much as parsing this much.
_BYTES_PER_WORKER = 100_000
_CRASHED = msgspec.msgpack.encode(Unreadable(f"the parser crashed on it, or took over {SECONDS_PER_FILE} s"))


@contextlib.contextmanager
def parsing(sources: Mapping[bytes, bytes]) -> Iterator[Callable[[], dict[bytes, bytes]]]:
    """Starts at once. Gives a function that waits for each source's encoded facts, under the same key."""
    pending = deque(sorted(sources.items(), key=lambda item: len(item[1]), reverse=True))
    worthwhile = 1 + sum(map(len, sources.values())) // _BYTES_PER_WORKER
    workers = min(worthwhile, len(sources), _usable_cores())
    with ThreadPoolExecutor(max(workers, 1)) as threads:
        shares = [threads.submit(_feed, pending) for _ in range(workers)]
        try:
            yield lambda: {key: facts for share in shares for key, facts in share.result().items()}
        finally:
            pending.clear()


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _feed(pending: deque[tuple[bytes, bytes]]) -> dict[bytes, bytes]:
    answers = {}
    while pending:
        with _worker() as worker, contextlib.suppress(IndexError):  # nothing is left
            assert worker.stdin and worker.stdout
            answer: bytes | None = b""
            while answer is not None:
                key, source = pending.popleft()
                send(worker.stdin, source)
                answer = receive(worker.stdout)
                answers[key] = answer or _CRASHED
    return answers


@contextlib.contextmanager
def _worker() -> Iterator["subprocess.Popen[bytes]"]:
    command = [sys.executable, "-P", "-m", "oneseam.graph.worker"]
    errors = None if os.environ.get("ONESEAM_DEBUG") else subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors) as worker:
        try:
            assert worker.stdout
            if READY not in worker.stdout:
                raise OneseamError(
                    "the parser's process did not start",
                    hint="reinstall oneseam; ONESEAM_DEBUG=1 shows what went wrong",
                    code="internal",
                )
            yield worker
        finally:
            worker.kill()
