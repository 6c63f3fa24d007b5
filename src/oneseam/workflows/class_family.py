"""The names that a new method must keep clear of, in the project's other files and in its libraries."""

import ast
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from oneseam.project.errors import BadInput
from oneseam.project.files import source_files
from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.seam.classes import lineage
from oneseam.seam.source import Source, read

_PRIVATE_MEMBER = re.compile(rb"(?:def[ \t]+|(?:self|cls)\.|^[ \t]+(?=\w+[ \t]*[:=]))(_\w+)", re.MULTILINE)


def class_family(project: Project, owner: Target, method: str, source: bytes) -> tuple[frozenset[str], bool]:
    """The names taken, and whether another file uses the method on objects of its own."""
    file = read(source)
    known_as = [member.name.encode() for member in _relatives(file, owner.name)]
    mentioning = [
        text for text in _other_sources(project, owner.path) if any(name in text for name in known_as)
    ]
    bases = _imported_bases(file, owner.name)
    names: set[str] = set()
    # The graph costs far more than the extract, and a class that no other file knows has no family there.
    if mentioning or "*" in file.imports or not all(_library_files(project, base) for base in bases):
        from oneseam.graph.build import build_graph

        for member, members in build_graph(project).family_of(owner).items():
            if (other := Target(member)).path != owner.path:
                names.update(members)
                bases |= _imported_bases(read(project.read(other.path)), other.name)
    for path in {path for base in bases for path in _library_files(project, base)}:
        names.update(name.decode() for name in _PRIVATE_MEMBER.findall(path.read_bytes()))
    borrowing = re.compile(rf"(?<![`'\"\w.])(\w+\.)*{owner.name}\.{method}\b(?!\(\s*self\b)".encode())
    return frozenset(names), any(map(borrowing.search, mentioning))


def _other_sources(project: Project, path: str) -> Iterator[bytes]:
    for other in source_files(project):
        try:
            yield project.read(other) if other != path else b""
        except BadInput:
            continue


def _relatives(file: Source, class_name: str) -> list[ast.ClassDef]:
    classes = (each for each in file.classes if each.name == class_name)
    return [member for each in classes for member in lineage(file, each, descendants=True)]


def _imported_bases(file: Source, class_name: str) -> set[str]:
    """The dotted names of the bases that a class, or its relatives in the file, take from other modules."""
    bases = (base for member in _relatives(file, class_name) for base in member.bases)
    dotted = (file.dotted(base.value if isinstance(base, ast.Subscript) else base) for base in bases)
    return {name for name in dotted if "." in name}


def _library_files(project: Project, base: str) -> list[Path]:
    """The installed package that a base class comes from. Its own bases are taken to be there too."""
    module = base.rpartition(".")[0]
    if not module or module.startswith("."):
        return []
    environment = project.root / ".venv"
    installed = [*environment.glob("lib/*/site-packages"), environment / "Lib" / "site-packages"]
    for place in [Path(sysconfig.get_path("stdlib")), *installed, Path(sysconfig.get_path("purelib"))]:
        path = place.joinpath(*module.split("."))
        if path.is_dir():
            return list(path.glob("*.py"))
        if path.with_suffix(".py").is_file():
            return [path.with_suffix(".py")] if path.parent == place else list(path.parent.glob("*.py"))
    return []
