"""The class around a function: its family in the file, and whether one more method is safe there."""

import ast
import functools
import re

from oneseam.project.target import Function
from oneseam.seam.loading import decorators_of
from oneseam.seam.source import Source, bound_by
from oneseam.seam.subject import Subject, subject_of
from oneseam.seam.syntax import children, last_name, statements_in, walk

_SET_ON_SELF = re.compile(r"self\.(\w+)\b(?=[^\n=(]*=(?!=))")
_LISTS_MEMBERS = re.compile(r"\b(?:(?:dir|vars|getmembers)\((?:type\()?(\w+)|(\w+)\)?\.__dict__)")


def owner_of(subject: Subject) -> ast.ClassDef | None:
    """The class that the function is a method of."""
    return subject.scopes[-1] if subject.scopes and isinstance(subject.scopes[-1], ast.ClassDef) else None


def method_around(subject: Subject) -> Subject | None:
    """The function itself if it is a method, or else the nearest method that it is nested in."""
    while not owner_of(subject):
        if not subject.scopes or not isinstance(outer := subject.scopes[-1], Function):
            return None
        subject = subject_of(subject.source, outer)
    return subject


def first_parameter(function: Function) -> str:
    return next((parameter.arg for parameter in [*function.args.posonlyargs, *function.args.args]), "")


@functools.lru_cache(maxsize=8)
def lineage(source: Source, owner: ast.ClassDef, *, descendants: bool = False) -> list[ast.ClassDef]:
    """The class with its bases in this file; or with its subclasses there, and all of their bases."""
    found = [owner]
    for member in found if descendants else ():
        found += [c for c in source.classes if member.name in map(last_name, c.bases) and c not in found]
    for member in found:
        found += [c for c in source.classes if c.name in map(last_name, member.bases) and c not in found]
    return found


@functools.lru_cache(maxsize=8)
def _members(source: Source, owner: ast.ClassDef) -> frozenset[str]:
    """What a class binds, or sets on `self`."""
    bound = {name for statement in statements_in(owner.body) for name in bound_by(statement)}
    return frozenset(bound.union(_SET_ON_SELF.findall(source.segment(owner))))


@functools.lru_cache(maxsize=8)
def takes_methods(source: Source, owner: ast.ClassDef) -> bool:
    """Whether one more method would go unnoticed, and be found in the ordinary way."""
    family = lineage(source, owner, descendants=True)
    listed = {name for found in _LISTS_MEMBERS.findall(source.text) for name in found}
    noticed = any(member.name in listed or _watches_its_members(source, member) for member in family)
    return not noticed and "Protocol" not in map(last_name, owner.bases)


def _watches_its_members(source: Source, definition: ast.ClassDef) -> bool:
    metaclasses = {last_name(each.value) for each in definition.keywords if each.arg in ("metaclass", None)}
    text = source.segment(definition).replace("vars(self)", "").replace("self.__dict__", "")
    if metaclasses - {"ABCMeta"} or "def __getattribute__" in text:
        return True
    decorators = (each for name in decorators_of(definition) for each in source.bindings.get(name, ()))
    return any(map(_LISTS_MEMBERS.search, [text, *map(source.segment, decorators)]))


@functools.lru_cache(maxsize=8)
def runs_early(subject: Subject, owner: ast.ClassDef) -> bool:
    """Whether the class's own body may call the function."""
    pending: list[ast.AST] = list(owner.body)
    for node in pending:
        called = [getattr(node, "func", None), *getattr(node, "decorator_list", ())]
        if any(isinstance(each, ast.Name) and each.id == subject.function.name for each in called):
            return True
        pending += [*node.decorator_list, node.args] if isinstance(node, Function) else children(node)
    return False


@functools.lru_cache(maxsize=8)
def is_borrowed(subject: Subject, owner: ast.ClassDef) -> bool:
    """Whether `self` may be some other kind of object."""
    source, family = subject.source, lineage(subject.source, owner, descendants=True)
    through_class = f"{owner.name}.{subject.function.name}"
    if source.spells(through_class):
        inside = sum(source.segment(member).count(through_class) for member in family)
        if source.text.count(through_class) > inside:
            return True
    ancestors = lineage(source, owner)
    known = {"object", *(member.name for member in ancestors)}
    if any(last_name(base) not in known for member in ancestors for base in member.bases):
        return False
    # A class that has none of what its method reads is being used for the method alone.
    read = {
        node.attr
        for node in subject.nodes
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "self"
    }
    return bool(read) and not any(read & _members(source, member) for member in family)


def is_bound_unusually(subject: Subject) -> bool:
    """Whether a descriptor may give the function something other than an instance."""
    source, function = subject.source, subject.function
    descriptors = {each.name for each in source.classes}
    wrapped = any(f"{kind}method({function.name})" in source.text for kind in ("class", "static"))
    return wrapped or any(
        name in descriptors or re.search("class|static|hybrid", name) for name in decorators_of(function)
    )


def is_attribute(subject: Subject, name: str) -> bool:
    source = subject.source
    owner = [scope for scope in subject.scopes if isinstance(scope, ast.ClassDef)][-1:]
    family = lineage(source, *owner, descendants=True) if owner else []
    if any(name in _members(source, member) for member in family):
        return True
    related = [each for each in source.tree.body if each in family or not isinstance(each, ast.ClassDef)]
    return any(
        name == (node.value if isinstance(node, ast.Constant) else node.attr)
        for node in walk([*related, *family])
        if isinstance(node, ast.Attribute | ast.Constant)
    )
