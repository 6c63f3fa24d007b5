"""The built-in smoke: a folder of JSON files, each one named call of the target."""

import ast
import inspect
import json
import os
from pathlib import Path
from typing import Any

from oneseam.probe.cases import ENTRY, FIXTURE, OUTPUT
from oneseam.project.errors import BadInput
from oneseam.project.root import Project
from oneseam.project.target import Function, Target, definitions, parse_source

CASES_PROGRAM = f"{ENTRY}()"
MAX_CASE_BYTES = 10_000_000
MAX_NESTING = 100
FORMS = 'a case is the arguments by name, or {"args": [...], "kwargs": {...}}, or the lone argument itself'
Arguments = tuple[list[Any], dict[str, Any]]


def cases_plan(project: Project, folder: str, target: Target, source: bytes) -> dict[str, object]:
    function = definitions(parse_source(source, target.path), target.qualname)[-1]
    files = sorted(file for file in (project.root / folder).glob("*") if file.suffix.lower() == ".json")
    if not files:
        hint = "put one JSON file there for each call; " + FORMS
        raise BadInput(f"there are no cases in {folder}", hint=hint, code="no-cases")
    takes_instance = _takes_first(target, function) and function.name not in ("__init__", "__new__")
    takes_instance &= "classmethod" not in map(ast.unparse, function.decorator_list)
    signature = _signature(target, function)
    calls = []
    for file in files:
        try:
            case = _resolved(_read(file), file.parent, 0)
            owner = case.pop("self", {}) if takes_instance and isinstance(case, dict) else {}
            if not isinstance(owner, dict):
                raise ValueError('"self" must be the arguments of the class, by name')
            calls.append((file.stem, owner if takes_instance else None, *_arguments(case, signature)))
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise BadInput(f"{folder}/{file.name}: {error}", hint=FORMS, code="bad-case") from None
    top, module = importable_as(project, target.path)
    return {"calls": calls, "folder": str(project.root / top), "module": module, "name": target.qualname}


def importable_as(project: Project, path: str) -> tuple[str, str]:
    """The folder to import a file from, and its dotted name from there."""
    parts = path.removesuffix(".py").split("/")
    top = len(parts) - 1
    while top and project.root.joinpath(*parts[:top], "__init__.py").exists():
        top -= 1
    return "/".join(parts[:top]), ".".join(parts[top:]).removesuffix(".__init__")


def _read(file: Path) -> Any:
    if file.stat().st_size > MAX_CASE_BYTES:
        raise ValueError(f"it is over the limit of {MAX_CASE_BYTES:,} bytes; pass large data as a fixture")
    return json.loads(file.read_bytes(), object_pairs_hook=_without_repeats)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r} is there twice")
        found[key] = value
    return found


def _resolved(value: Any, folder: Path, depth: int) -> Any:
    """With each fixture and output as a tuple for the probe, since JSON has none of its own."""
    if depth > MAX_NESTING:
        raise ValueError(f"it is nested more than {MAX_NESTING} deep")
    if isinstance(value, list):
        return [_resolved(item, folder, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    marker = next((key for key in (FIXTURE, OUTPUT) if key in value), None)
    if marker is None:
        return {key: _resolved(item, folder, depth + 1) for key, item in value.items()}
    name, form = value[marker], value.get("as", "path")
    if not isinstance(name, str) or form not in ("path", "str") or set(value) - {marker, "as"}:
        raise ValueError(f'write {{"{marker}": "a path"}}, with "as": "str" to pass it as text')
    if marker == OUTPUT and (os.path.isabs(name) or ".." in Path(name).parts):
        raise ValueError(f"the output {name!r} is not inside the output folder")
    if marker == FIXTURE and not (folder / name).exists():
        raise ValueError(f"there is no fixture {name!r}; its path starts at the folder of cases")
    return marker, name if marker == OUTPUT else os.path.normpath(folder / name), form


def _arguments(case: Any, signature: inspect.Signature) -> Arguments:
    parameters = signature.parameters
    named = [
        name for name, each in parameters.items() if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    required = [name for name in named if parameters[name].default is inspect.Parameter.empty]
    if not isinstance(case, dict):
        arguments: Arguments = [case], {}
    elif case and set(case) <= {"args", "kwargs"} - set(named):
        arguments = case.get("args", []), case.get("kwargs", {})
        if not isinstance(arguments[0], list) or not isinstance(arguments[1], dict):
            raise ValueError('"args" must be a list, and "kwargs" an object')
    elif _is_lone_argument(case, named, required, open_ended=len(parameters) > len(named)):
        arguments = [case], {}
    else:
        first = [name for name in named if parameters[name].kind is inspect.Parameter.POSITIONAL_ONLY]
        arguments = (
            [case[name] for name in first if name in case],
            {k: case[k] for k in case if k not in first},
        )
    signature.bind(*arguments[0], **arguments[1])
    return arguments


def _is_lone_argument(
    case: dict[str, Any], named: list[str], required: list[str], *, open_ended: bool
) -> bool:
    """An object that names the first parameter is taken as arguments by name, so that a typo is caught."""
    if not named or len(required) > 1:
        return False
    if named[0] in case:
        return len(named) == 1 and len(case) > 1 and not open_ended
    return bool(required) or not (open_ended or set(case) <= set(named))


def _takes_first(target: Target, function: Function) -> bool:
    return "." in target.qualname and "staticmethod" not in map(ast.unparse, function.decorator_list)


def _signature(target: Target, function: Function) -> inspect.Signature:
    """As a caller sees it: without `self` or `cls`."""
    arguments, parameter = function.args, inspect.Parameter
    positional: list[tuple[ast.arg, Any]] = [
        (each, parameter.POSITIONAL_ONLY) for each in arguments.posonlyargs
    ]
    positional += [(each, parameter.POSITIONAL_OR_KEYWORD) for each in arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    every = [
        *((node, kind, default) for (node, kind), default in zip(positional, defaults, strict=True)),
        (arguments.vararg, parameter.VAR_POSITIONAL, None),
        *(
            (node, parameter.KEYWORD_ONLY, d)
            for node, d in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        ),
        (arguments.kwarg, parameter.VAR_KEYWORD, None),
    ]
    skipped = int(_takes_first(target, function) and bool(positional))
    return inspect.Signature(
        [
            parameter(node.arg, kind, default=default or parameter.empty)
            for node, kind, default in every[skipped:]
            if node
        ]
    )
