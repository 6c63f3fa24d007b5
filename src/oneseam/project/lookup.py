"""From what the user typed to the one function that it means."""

import difflib
import os

from oneseam.project.errors import BadInput
from oneseam.project.files import source_files
from oneseam.project.root import Project
from oneseam.project.target import Target, functions_in, parse_source

FORMS = "a target is path/to/file.py::Class.method, a dotted name, or a bare name if it is unique"


def resolve_target(project: Project, text: str) -> Target:
    path, separator, name = text.replace("<locals>.", "").rpartition("::")
    if not all(part.isidentifier() for part in name.split(".")) or "\0" in path or (separator and not path):
        raise BadInput(f"{text!r} is not a target", hint=FORMS)
    return _in_file(project, path, name) if path else _anywhere(project, name)


def relative_path(project: Project, typed: str) -> str:
    """A path as typed, from the root or from the current folder, as oneseam spells it."""
    typed = typed.replace("\\", "/")
    here = project.directory / typed
    file = here if os.path.isfile(here) else project.root / typed
    # The file's own symlink is kept, since that is the name under which it is imported.
    relative = os.path.relpath(os.path.join(os.path.realpath(file.parent), file.name), project.root)
    if relative.split(os.sep)[0] == os.pardir:
        raise BadInput(f"{typed} is outside the project at {project.root}", hint="use -C to pick the project")
    return relative.replace(os.sep, "/")


def _in_file(project: Project, typed: str, name: str) -> Target:
    path = relative_path(project, typed)
    names = list(dict.fromkeys(found for found, _ in functions_in(parse_source(project.read(path), path))))
    matches = [name] if name in names else [found for found in names if found.endswith("." + name)]
    if not matches:
        close = difflib.get_close_matches(name, names, n=3)
        hint = f"did you mean {' or '.join(close)}?" if close else FORMS
        raise BadInput(f"{path} has no function {name}", hint=hint)
    return _only([Target.of(path, found) for found in matches], name)


def _anywhere(project: Project, name: str) -> Target:
    # Files without the name in them are not worth parsing. Other letters depend on the file's encoding.
    needle = max(name.rpartition(".")[2].encode("ascii", "replace").split(b"?"), key=len)
    matches = []
    for path in source_files(project):
        try:
            source = project.read(path)
            functions = list(functions_in(parse_source(source, path))) if needle in source else []
        except BadInput:
            continue
        module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        matches += [
            Target.of(path, found) for found, _ in functions if f".{module}.{found}".endswith("." + name)
        ]
    if not matches:
        raise BadInput(f"no function in the project is called {name}", hint=FORMS)
    return _only(list(dict.fromkeys(matches)), name)


def _only(matches: list[Target], name: str) -> Target:
    if len(matches) > 1:
        raise BadInput(
            f"{name} could mean {len(matches)} functions", hint=f"name one: {', '.join(matches[:8])}"
        )
    return matches[0]
