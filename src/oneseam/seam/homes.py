"""Where a helper can live: in the module or in the class, under a name that nothing else has."""

import ast
import keyword
import unicodedata
from collections.abc import Sequence
from enum import Enum

from oneseam.seam.accesses import Mode, accesses
from oneseam.seam.block import Block
from oneseam.seam.classes import (
    first_parameter,
    is_attribute,
    is_borrowed,
    is_bound_unusually,
    method_around,
    owner_of,
    runs_early,
    takes_methods,
)
from oneseam.seam.loading import INERT_DECORATORS, decorators_of
from oneseam.seam.marks import Kind
from oneseam.seam.model import RefusalCode, Refused, Surroundings
from oneseam.seam.subject import Subject
from oneseam.seam.syntax import last_name


class Home(Enum):
    MODULE = "a function of the module"
    METHOD = "a method"
    CLASS_METHOD = "a class method"
    STATIC_METHOD = "a static method"


_IMPLICIT_CLASS_METHODS = {"__new__", "__init_subclass__", "__class_getitem__"}


def receiver(subject: Subject, home: Home, surroundings: Surroundings) -> str | None:
    """The name through which the function can safely reach a helper in its class, if there is one."""
    method = method_around(subject)
    owner = method and owner_of(method)
    if not (method and owner and takes_methods(subject.source, owner)) or runs_early(method, owner):
        return None
    if home is Home.STATIC_METHOD:
        return owner.name if _name_is_the_class(subject, method, owner) else None
    function, first = subject.function, first_parameter(subject.function)
    rebound = any(access.mode is not Mode.READ for access in subject.accesses_to[first])
    if method is not subject or not first or rebound:
        return None
    if "classmethod" in decorators_of(function) or function.name in _IMPLICIT_CLASS_METHODS:
        return first if home is Home.CLASS_METHOD else None
    # `super()` would fail on any other kind of object.
    foreign = "super" not in subject.identifiers and (surroundings.borrowed or is_borrowed(subject, owner))
    ordinary = first == "self" and not foreign and not is_bound_unusually(subject)
    return first if home is Home.METHOD and ordinary else None


def _name_is_the_class(subject: Subject, method: Subject, owner: ast.ClassDef) -> bool:
    hidden = owner.name in subject.locals or owner.name in subject.outer
    inert = decorators_of(method.function) | decorators_of(owner) <= INERT_DECORATORS
    return inert and not hidden and subject.source.bindings.get(owner.name) == [owner]


def choose_home(blocks: Sequence[Block], name: str, surroundings: Surroundings) -> Home:
    subject = blocks[0].subject
    ties = [mark for block in blocks for mark in block.marked(Kind.CLASS, Kind.SUPER)]
    first = first_parameter(subject.function)
    wanted = ties or all(first in block.inputs for block in blocks)
    if wanted and name not in surroundings.family_names:
        hidden = any(first in block.scoped for block in blocks)
        through_first = [] if hidden else [Home.METHOD, Home.CLASS_METHOD]
        for home in [*through_first, Home.STATIC_METHOD] if ties else through_first:
            if receiver(subject, home, surroundings):
                return home
    if ties:
        if name in surroundings.family_names:
            raise _taken(subject, name, "by a base class or a subclass")
        reason = f"`{last_name(ties[0].node)}` works only inside the class, where a helper is not safe here"
        raise Refused(RefusalCode.NEEDS_CLASS, subject.line_of(ties[0].node), reason)
    return Home.MODULE


def _taken(subject: Subject, name: str, where: str) -> Refused:
    return Refused(RefusalCode.NAME_TAKEN, subject.function.lineno, f"the name {name} is taken {where}")


def require_free_name(subject: Subject, name: str, home: Home, surroundings: Surroundings) -> None:
    source = subject.source
    usable = name.isidentifier() and not keyword.iskeyword(name) and not name.startswith("__")
    encodable = b"?" not in name.encode(source.encoding, "replace")
    plain = encodable and name == unicodedata.normalize("NFKC", name)
    if not (usable and plain):
        reason = f"{name!r} cannot be a helper's name: use an identifier that starts with one underscore"
        raise Refused(RefusalCode.BAD_NAME, subject.function.lineno, reason)
    if home is not Home.MODULE and name in surroundings.family_names:
        raise _taken(subject, name, "by a base class or a subclass")
    if home is Home.MODULE and "*" in source.imports and not name.startswith("_"):
        raise _taken(subject, name, "for all that can be told, by an `import *`")
    if not source.spells(name) and source.text.isascii():
        return
    if home is not Home.MODULE:
        if is_attribute(subject, name):
            raise _taken(subject, name, "by an attribute in this file")
    elif name in subject.identifiers or name in subject.outer:
        raise _taken(subject, name, "in the function")
    elif name in source.bindings or any(access.name == name for access in accesses(*source.tree.body)):
        raise _taken(subject, name, "in the module")
