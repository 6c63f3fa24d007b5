"""`python benchmarks` prints the timing tables of docs/performance.md, each from a process of its own."""

import subprocess
import sys
from pathlib import Path

SCRIPTS = ("commands", "loop", "scan", "heat", "seams", "tapes", "report")

for name in SCRIPTS:
    print(f"## benchmarks/{name}.py\n", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
