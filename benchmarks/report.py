"""The report on Django, with no heat, against the scan that it includes."""

import shutil

from corpus import unpack
from timing import ONESEAM, table, timed


def main() -> None:
    root = unpack("django==5.2")

    def forget() -> None:
        shutil.rmtree(root / ".oneseam", ignore_errors=True)

    report = [ONESEAM, "report", "-o", "plan.html"]
    timings = {
        "scan, cold": timed([ONESEAM, "scan"], root, before=forget),
        "report, cold": timed(report, root, before=forget),
        "report, after a scan": timed(report, root),
    }
    scan = timings["scan, cold"]
    table(
        ["Django 5.2", "wall s", "CPU s", "peak MB", "× cold scan"],
        (
            [
                name,
                f"{each.wall:.1f}",
                f"{each.cpu:.1f}",
                f"{each.peak_mb:.0f}",
                f"{each.wall / scan.wall:.2f}",
            ]
            for name, each in timings.items()
        ),
    )
    print(f"The HTML takes {(root / 'plan.html').stat().st_size / 1e6:.2f} MB.")


if __name__ == "__main__":
    main()
