"""Running a command that may hang, read stdin, print without end or leave children behind."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

KEPT_OUTPUT_BYTES = 32_000
#: How long children that still hold the output pipe get, once the command itself has ended.
GRACE_SECONDS = 2.0


@dataclass(frozen=True)
class Finished:
    status: int
    timed_out: bool
    #: The end of stdout and stderr together.
    output: str


def run_process(
    argv: Sequence[str],
    *,
    cwd: Path,
    env: Mapping[str, str],
    timeout: float,
    echo: Callable[[bytes], None] | None = None,
) -> Finished:
    process = subprocess.Popen(
        argv,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        start_new_session=True,
    )
    tail = bytearray()
    timed_out = threading.Event()

    def read() -> None:
        assert process.stdout
        with process.stdout as pipe:
            while chunk := pipe.read(1 << 16):
                tail.extend(chunk)
                del tail[:-KEPT_OUTPUT_BYTES]
                if echo:
                    echo(chunk)

    def expire() -> None:
        timed_out.set()
        _kill_family(process)

    reader = threading.Thread(target=read, daemon=True)
    # A timer, because waiting with a timeout polls, which adds up to 50 ms to every run.
    timer = threading.Timer(min(timeout, threading.TIMEOUT_MAX), expire)
    try:
        reader.start()
        timer.start()
        process.wait()
        timer.cancel()
        reader.join(GRACE_SECONDS)
    finally:
        timer.cancel()
        _kill_family(process)
        process.wait()
    return Finished(process.returncode, timed_out.is_set(), bytes(tail).decode(errors="replace"))


def _kill_family(process: subprocess.Popen[bytes]) -> None:
    """Descendants may have left the process group, and members of the group may have lost their parent."""
    if process.returncode is None:
        import psutil

        family = []
        with contextlib.suppress(psutil.Error):
            family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        for member in family:
            with contextlib.suppress(psutil.Error):
                member.kill()
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
