"""Make one small refactoring step provably safe.

    project = oneseam.open_project("path/to/repository")
    outcome = oneseam.run(project, smoke=["python", "-m", "pytest", "-q"])

Each command is a function here. Its module is imported when it is first used.
"""

import importlib
import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from oneseam.graph.build import build_graph
    from oneseam.project.errors import BadInput, DamagedTape, OneseamError, Stopped
    from oneseam.project.root import Project, open_project
    from oneseam.workflows.brief import brief
    from oneseam.workflows.demo import demo
    from oneseam.workflows.export import export
    from oneseam.workflows.extract import extract
    from oneseam.workflows.gate import gate
    from oneseam.workflows.promote import promote
    from oneseam.workflows.record import record
    from oneseam.workflows.report import report
    from oneseam.workflows.run import run
    from oneseam.workflows.scan import scan
    from oneseam.workflows.seams import seams
    from oneseam.workflows.show import show
    from oneseam.workflows.strength import strength
    from oneseam.workflows.verify import verify

__all__ = [
    "BadInput",
    "DamagedTape",
    "OneseamError",
    "Project",
    "Stopped",
    "brief",
    "build_graph",
    "demo",
    "export",
    "extract",
    "gate",
    "open_project",
    "promote",
    "record",
    "report",
    "run",
    "scan",
    "seams",
    "show",
    "strength",
    "verify",
]
_HOMES = {"Project": "project.root", "open_project": "project.root", "build_graph": "graph.build"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'oneseam' has no attribute {name!r}")
    home = _HOMES.get(name) or (f"workflows.{name}" if name.islower() else "project.errors")
    return getattr(importlib.import_module(f"oneseam.{home}"), name)


class _Library(types.ModuleType):
    """`gate` and `report` are packages too, and importing one would put it in its function's place."""

    def __setattr__(self, name: str, value: object) -> None:
        if not (name in __all__ and isinstance(value, types.ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return __all__


sys.modules[__name__].__class__ = _Library
