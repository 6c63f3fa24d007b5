"""Puts the probe's parts together inside a starting interpreter."""

from __future__ import annotations

import os
import sys

from . import main_script
from .guest import Guest
from .sealing import unseal


def start(plan_file: str, key: str, modules_before: set[str]) -> None:
    with open(plan_file, "rb") as stream:
        guest = Guest(unseal(stream.read(), key), key)
    if name := guest.plan["job"]:
        guest.job = __import__(f"{__package__}.{name}", fromlist=["start"]).start(guest)
    guest.loader.install()
    main_script.install(guest.loader)
    guest.report_at_exit()
    _unshadow(set(sys.modules) - modules_before)


def _unshadow(imported: set[str]) -> None:
    """A script's own `token.py` must win over the standard one, although the probe imported that first."""
    folder = os.getcwd() if sys.argv[0] in ("-m", "-c") else os.path.dirname(os.path.realpath(sys.argv[0]))
    try:
        entries = set(os.listdir(folder))
    except OSError:
        return
    for name in imported:
        top = name.partition(".")[0]
        if f"{top}.py" in entries or (top in entries and os.path.exists(f"{folder}/{top}/__init__.py")):
            del sys.modules[name]
