"""What recording and verifying cost on real projects, how large the tapes are, and whether they flap.

python benchmarks/tapes.py [PROJECT ...]              speed and size, for each project's pick
python benchmarks/tapes.py --stability [PROJECT ...]  ten verifies for each of the top five candidates
"""

import argparse
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from corpus import PROJECTS, checkout
from timing import ONESEAM, table, timed

from oneseam.project.errors import Stopped
from oneseam.project.root import open_project
from oneseam.tape.store import read_tape, tape_path
from oneseam.workflows.record import record
from oneseam.workflows.scan import scan
from oneseam.workflows.verify import verify

#: Besides the picks: the hottest functions, and one that under a tenth of its suite's tests reach.
ALSO = {
    "python-dateutil": ["src/dateutil/relativedelta.py::relativedelta.__add__"],
    "sqlparse": ["sqlparse/sql.py::Token.match"],
    "pyflakes": ["pyflakes/checker.py::Checker.addBinding"],
}
CANDIDATES, VERIFIES = 5, 10


def candidates(root: Path, smoke: list[str], count: int) -> list[str]:
    ranking = scan(open_project(root), smoke=smoke, candidates=count)
    return [candidate.target for candidate in ranking.candidates[:count]]


def speed_rows(names: list[str], sizes: list[float]) -> Iterator[list[object]]:
    for name in names:
        root = checkout(name)
        smoke = PROJECTS[name].smoke_in(root)
        plain = timed(smoke, root, runs=5).wall
        for target in dict.fromkeys([*candidates(root, smoke, 1), *ALSO.get(name, [])]):
            project = open_project(root)
            recording = timed(
                [ONESEAM, "record", target, "--", *smoke],
                root,
                before=lambda tapes=project.tapes: shutil.rmtree(tapes, ignore_errors=True),
            )
            whole, quick = (
                timed([ONESEAM, "verify", *more], root, runs=5).wall for more in ([], ["--quick"])
            )
            tape = read_tape(path := tape_path(project, target))
            sizes.append(path.stat().st_size / 1000)
            budget = 1.3 * plain + 0.3 + 8e-6 * tape.calls
            seconds = [plain, whole, budget, quick, recording.wall, 3 * budget]
            counts = [f"{tape.calls:,}", len(tape.sample), f"{sizes[-1]:.0f}"]
            yield [name, f"`{tape.function.qualname}`", *counts, *(f"{each:.2f}" for each in seconds)]


def stability_rows(names: list[str]) -> Iterator[list[object]]:
    for name in names:
        root = checkout(name)
        smoke, project = PROJECTS[name].smoke_in(root), open_project(root)
        for target in candidates(root, smoke, CANDIDATES):
            label = [name, f"`{target.rpartition('::')[2]}`"]
            try:
                recording = record(project, target, smoke=smoke)
            except Stopped as stop:
                yield [*label, "", "", "", f"stopped: {stop.code}"]
                continue
            green = sum(verify(project, target).verdict == "green" for _ in range(VERIFIES))
            size = (root / recording.tape).stat().st_size / 1000
            yield [
                *label,
                f"{recording.calls:,}",
                f"{size:.0f}",
                len(recording.blind_spots),
                f"{green}/{VERIFIES}",
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("projects", nargs="*", metavar="PROJECT", help=", ".join(PROJECTS))
    parser.add_argument("--stability", action="store_true")
    arguments = parser.parse_args()
    names = arguments.projects or list(PROJECTS)
    if arguments.stability:
        table(["Project", "Target", "Calls", "Tape KB", "Blind spots", "Green"], stability_rows(names))
        return
    sizes: list[float] = []
    seconds = ["Plain smoke", "Verify", "Its budget", "Verify --quick", "Record", "Its budget"]
    table(["Project", "Target", "Calls", "In full", "Tape KB", *seconds], speed_rows(names, sizes))
    print("Wall seconds. Verify's budget is 1.3 × plain + 0.3 s + 8 µs a call; record's is three times that.")
    print(f"The median tape is {statistics.median(sizes):.0f} KB, and the largest {max(sizes):.0f} KB.")


if __name__ == "__main__":
    main()
