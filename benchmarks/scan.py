"""`oneseam scan` beside pyan3, the call-graph peer, and vulture, which only counts names.

    python benchmarks/scan.py [--no-pyan-on-django]    # that one run takes about a minute

Memory is that of the largest process. A cold scan also has one parser process for each core.
"""

import itertools
import re
import shutil
import sys
from pathlib import Path

from corpus import peer, scratch, unpack
from timing import Timing, table, timed

SCAN = [sys.executable, "-P", "-m", "oneseam", "scan"]


def cold(root: Path, runs: int = 3) -> Timing:
    return timed(SCAN, root, runs, before=lambda: shutil.rmtree(root / ".oneseam", ignore_errors=True))


def after_an_edit(root: Path, path: str) -> Timing:
    """Each edit adds a function and a call, so every name in the project is resolved again."""
    numbers = itertools.count()

    def edit() -> None:
        with (root / path).open("a") as file:
            file.write(f"\n\ndef added_{next(numbers)}(request):\n    return render(request, 'page')\n")

    return timed(SCAN, root, 5, before=edit)


def pyan(root: Path, package: str, runs: int) -> Timing:
    files = sorted(path.relative_to(root) for path in (root / package).rglob("*.py"))
    return timed([peer("pyan3") / "pyan3", *files, "--uses", "--no-defines", "--dot"], root, runs)


def ten_times(django: Path) -> Path:
    """Ten renamed copies. No two files have the same bytes, which the cache would parse only once."""
    root = scratch()
    (root / "pyproject.toml").touch()
    for number, file in itertools.product(range(10), list((django / "django").rglob("*.py"))):
        copy = root / f"django{number}" / file.relative_to(django / "django")
        copy.parent.mkdir(parents=True, exist_ok=True)
        source = re.sub(rb"\bdjango\b", b"django%d" % number, file.read_bytes())
        copy.write_bytes(source + b"# %d\n" % number)
    return root


def row(case: str, ours: Timing, other: str = "", theirs: Timing | None = None) -> list[str]:
    def figures(timing: Timing) -> str:
        return f"{timing.wall:.2f} s ({timing.cpu:.1f} s CPU, {timing.peak_mb:.0f} MB)"

    if not theirs:
        return [case, figures(ours), "", ""]
    ratio, word = max((theirs.wall / ours.wall, "faster"), (ours.wall / theirs.wall, "as long"))
    return [case, figures(ours), f"{other}: {figures(theirs)}", f"{ratio:.1f}× {word}"]


def rows():
    click, django = unpack("click==8.5.1"), unpack("django==5.2")
    timed(SCAN, click, 1)  # compiles our bytecode
    yield row("click, cold", cold(click), "pyan3", pyan(click, "click", 3))
    first = cold(django)
    slow = None if "--no-pyan-on-django" in sys.argv else pyan(django, "django", 1)
    yield row("Django, cold", first, "pyan3", slow)
    yield row("Django, unchanged", timed(SCAN, django))
    vulture = timed([peer("vulture") / "vulture", "django"], django, statuses=(0, 3))
    yield row("Django, one file edited", after_an_edit(django, "django/shortcuts.py"), "vulture", vulture)
    yield row("Ten times Django, cold", cold(ten_times(django), 1), "our Django", first)


if __name__ == "__main__":
    table(["Case", "oneseam scan", "Beside", "Ratio"], rows())
