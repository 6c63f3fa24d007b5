"""A tape outlives the day, the Python and the oneseam that recorded it.

If this fails after a change to how values are read, raise FORMAT, and record the tape again in a copy of
its folder: `oneseam record f --update`.
"""

import shutil
import sys
from pathlib import Path

RECORDED = Path(__file__).parents[1] / "data" / "tape" / "recorded"


def verify_on(shop, python):
    shutil.copytree(RECORDED, shop.repo.root, dirs_exist_ok=True)
    verdict = shop.verify(smoke=[str(python), "subject.py"])
    assert ([drift.line for drift in verdict.drifts], verdict.calls_by_checksum) == ([], 200)


def test_a_committed_tape_is_still_green(shop):
    verify_on(shop, sys.executable)


def test_a_committed_tape_is_green_on_another_python(shop, other_python):
    verify_on(shop, other_python)
