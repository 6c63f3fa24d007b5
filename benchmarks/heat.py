"""What the heat run costs on sqlparse's tests, beside `coverage run`.

Arguments are the project's Pythons, as uv takes them; the default is 3.11 and 3.13.
"""

import subprocess
import sys

import corpus
from timing import in_process, table, timed

import oneseam
from oneseam.project.files import source_files
from oneseam.smoke.heat import measure_heat


def measure(python: str) -> list[str]:
    root = corpus.checkout("sqlparse", python)
    smoke = corpus.PROJECTS["sqlparse"].smoke_in(root)
    subprocess.run(
        ["uv", "pip", "install", "-q", "--compile-bytecode", "-p", ".venv", "coverage"], cwd=root, check=True
    )
    project = oneseam.open_project(root)
    plain = timed(smoke, root, 7).wall
    covered = timed([smoke[0], "-m", "coverage", "run", "--source=sqlparse", *smoke[1:]], root, 5).wall
    ours = in_process(
        lambda: measure_heat(project, smoke, source_files(project)),
        lambda: (project.state() / "heat.json").unlink(missing_ok=True),
        runs=7,
    )
    version = subprocess.run([smoke[0], "-V"], capture_output=True, text=True).stdout.strip()
    return [version, f"{plain:.2f} s", *(f"{took:.2f} s, {took / plain:.2f}×" for took in (ours, covered))]


def main() -> None:
    header = ["sqlparse's tests", "Plain", "Heat run, data file included", "`coverage run`"]
    table(header, map(measure, sys.argv[1:] or ["3.11", "3.13"]))


if __name__ == "__main__":
    main()
