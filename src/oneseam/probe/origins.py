"""The origins job, for a smoke in a copy of the project: heat, and what still came from the original."""

from __future__ import annotations

import os
import sys

from .guest import Guest, Job
from .heat import HeatJob


class OriginsJob(HeatJob):
    def report(self) -> object:
        return {"heat": super().report(), "strays": self._strays()}

    def _strays(self) -> dict[str, str]:
        """By name, the modules whose file is the original's own."""
        plan = self._guest.plan
        files = {
            name: vars(module).get("__file__")
            for name, module in list(sys.modules.items())
            if type(module) is type(sys) and name.partition(".")[0] not in (__package__, "sitecustomize")
        }
        real = {name: os.path.realpath(file) for name, file in files.items() if isinstance(file, str)}
        return {
            name: file
            for name, file in real.items()
            if file.startswith(plan["original"]) and not file.startswith(plan["shared"])
        }


def start(guest: Guest) -> Job:
    return OriginsJob(guest)
