"""Timing whole commands, and printing the tables. POSIX only."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

# Everyone is timed with their bytecode cached, as after an ordinary install.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

ONESEAM = Path(sys.executable).with_name("oneseam")


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float
    #: Of the largest single process.
    peak_mb: float


def timed(
    argv: Sequence[str | Path],
    cwd: Path,
    runs: int = 3,
    before: Callable[[], object] | None = None,
    statuses: Sequence[int] = (0,),
) -> Timing:
    """The medians of several runs. `before` sets the stage for each, off the clock."""
    samples = []
    for _ in range(runs):
        if before:
            before()
        started = time.perf_counter()
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(argv, cwd=cwd, **pipes) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        wall = time.perf_counter() - started
        if process.returncode not in statuses:
            sys.exit(f"{argv} ended with {process.returncode}:\n{output.decode(errors='replace')[-2000:]}")
        peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        samples.append((wall, usage.ru_utime + usage.ru_stime, peak_mb))
    return Timing(*map(statistics.median, zip(*samples, strict=True)))


def in_process(call: Callable[[], object], before: Callable[[], object], runs: int = 3) -> float:
    """The median wall time of a library call. Only the first run pays for imports."""
    samples = []
    for _ in range(runs):
        before()
        started = time.perf_counter()
        call()
        samples.append(time.perf_counter() - started)
    return statistics.median(samples)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
