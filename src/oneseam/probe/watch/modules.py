"""Which modules a call's watch covers, and how each type of object in them is watched."""

from __future__ import annotations

import re
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from gc import get_referrers
from os.path import basename
from types import CodeType, FunctionType, ModuleType, SimpleNamespace

from ..values.readers import module_name, mro, namespace, package
from ..values.standard import is_importable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any

    from ..guest import Guest
    from ..values.vocabulary import Vocabulary

#: OWN objects are always encoded; FOREIGN ones, which can be vast, only where the target names them.
IGNORED, MAPPING, COLLECTION, TUPLE, INSTANCE, CLASS, FUNCTION, OWN, FOREIGN = range(9)
_ROLES: dict[type, int] = {
    **dict.fromkeys((dict, defaultdict, OrderedDict, Counter), MAPPING),
    **dict.fromkeys((list, set, deque), COLLECTION),
    tuple: TUPLE,
    SimpleNamespace: INSTANCE,
    FunctionType: FUNCTION,
    bytearray: OWN,
}
_TEST_FILE = re.compile(r"(test_.*|Test.*|.*_test)\.py")


class _Roles(dict):  # type: ignore[type-arg]
    def __init__(self, modules: Modules) -> None:
        self.update(_ROLES)
        self._modules = modules

    def __missing__(self, cls: type) -> int:
        kind = self._modules.vocabulary.kinds[cls]
        if type in mro(cls):
            role = CLASS
        elif not kind.reader.mutable:
            role = IGNORED
        elif module_name(cls) in self._modules.names:
            role = INSTANCE if kind.is_plain and kind.vars else OWN
        elif package(cls) != "unittest" and any("__get__" in namespace(base) for base in mro(cls)):
            role = IGNORED  # a library's descriptor, such as a model's field
        else:
            role = (
                OWN
                if package(cls) in ("unittest", "itertools", "queue", "thread", "contextvars")
                else FOREIGN
            )
        self[cls] = role
        return role


class Modules:
    def __init__(self, guest: Guest, vocabulary: Vocabulary) -> None:
        self._guest = guest
        self._loaded = 0
        self._files: dict[str, str] = {}
        self._names_used: dict[CodeType, set[str]] = {}
        self.vocabulary = vocabulary
        self.roles = _Roles(self)
        #: The names of the project's modules.
        self.names: set[str] = set()

    def watched(self, home: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any], bool]]:
        """Each module's name and variables, and whether it is part of the smoke. The target's is first."""
        if self._loaded != len(sys.modules):
            self._find()
        home_name = str(home.get("__name__")).replace("__mp_main__", "__main__")
        self.names.add(home_name)
        self._learn_secrets(home)
        yield home_name, home, False
        for name, file in self._files.items():
            module, is_test = sys.modules.get(name), _TEST_FILE.fullmatch(file)
            if module is None or vars(module) is home or (is_test and file[:-3] not in self._guest.test.name):
                continue
            yield name, vars(module), bool(is_test) or name == "__main__" or file == "conftest.py"

    def inner_classes(self, objects: list[Any]) -> list[type]:
        """The project's classes of these objects that no module leads to."""
        classes = {base: None for cls in dict.fromkeys(map(type, objects)) for base in mro(cls)}
        return [cls for cls in classes if module_name(cls) in self.names and not is_importable(cls)]

    def names_used(self, frame: FrameType) -> set[str]:
        """The names in the target's code, and in that of its module's functions and methods that it names."""
        code = frame.f_code
        if code not in self._names_used:
            codes = defaultdict(list)
            for function in _functions(frame.f_globals):
                codes[function.__name__].append(function.__code__)
            names, pending = {code.co_name}, [code]
            for each in pending:
                pending += [inner for inner in each.co_consts if type(inner) is CodeType]
                pending += [used for name in each.co_names if name not in names for used in codes[name]]
                names.update(each.co_names)
            self._names_used[code] = names
        return self._names_used[code]

    def cells(self, frame: FrameType) -> list[tuple[str, Any]]:
        """The variables that an inner function shares with the function that made it."""
        names = frame.f_code.co_freevars
        if not set(names) - {"__class__"}:
            return []
        # A frame does not lead to its function, but the function refers to the frame's code.
        now = frame.f_locals
        for function in get_referrers(frame.f_code):
            cells = list(zip(names, getattr(function, "__closure__", None) or ()))
            if cells and all(name not in now or _holds(cell, now[name]) for name, cell in cells):
                return cells
        return []

    def _find(self) -> None:
        self._loaded = len(sys.modules)
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if type(module) is ModuleType else None
            if name not in self._files and name != "__mp_main__" and self._guest.in_project(file):
                self._files[name] = basename(file)  # type: ignore[arg-type]
                self._learn_secrets(vars(module))
        self._files = dict(sorted(self._files.items()))
        self.names.update(self._files)

    def _learn_secrets(self, variables: dict[str, Any]) -> None:
        for name, value in list(variables.items()):
            if type(value) is str:
                self.vocabulary.learn(name, value)


def _holds(cell: Any, value: object) -> bool:
    try:
        return cell.cell_contents is value
    except ValueError:  # empty
        return False


def _functions(variables: dict[str, Any]) -> Iterator[Any]:
    for value in list(variables.values()):
        for member in namespace(value).values() if type in mro(type(value)) else (value,):
            if type(member) in (staticmethod, classmethod, property):
                member = member.fget if type(member) is property else member.__func__
            if type(member) is FunctionType:
                yield member
