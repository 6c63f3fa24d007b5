"""Where a helper can live: in the module or in the class, under a name that nothing else has."""

import ast
import functools
import keyword
import re
import unicodedata
from collections.abc import Sequence
from enum import Enum

from oneseam.project.target import Function
from oneseam.seam.accesses import Mode, accesses
from oneseam.seam.block import Block
from oneseam.seam.marks import Kind
from oneseam.seam.model import RefusalCode, Refused, Surroundings
from oneseam.seam.source import Source, bound_by
from oneseam.seam.subject import Subject, subject_of
from oneseam.seam.syntax import children, last_name, statements_in, walk


class Home(Enum):
    MODULE = "a function of the module"
    METHOD = "a method"
    CLASS_METHOD = "a class method"
    STATIC_METHOD = "a static method"


#: Decorators that do not call, or look inside, what they are given.
INERT_DECORATORS = {
    *("staticmethod", "classmethod", "property", "setter", "getter", "deleter", "cached_property"),
    *("abstractmethod", "overload", "override", "final", "wraps", "cache", "lru_cache"),
    *("contextmanager", "asynccontextmanager", "dataclass", "total_ordering", "define", "frozen"),
}
_SET_ON_SELF = re.compile(r"self\.(\w+)\b(?=[^\n=(]*=(?!=))")
_IMPLICIT_CLASS_METHODS = {"__new__", "__init_subclass__", "__class_getitem__"}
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


def _decorators(definition: Function | ast.ClassDef) -> set[str]:
    return set(map(last_name, definition.decorator_list))


def calls_nothing(node: ast.AST) -> bool:
    """Whether running this statement, as the module loads, is sure not to reach the function."""
    if isinstance(node, Function | ast.ClassDef):
        if not {last_name(each) for each in node.decorator_list} <= INERT_DECORATORS:
            return False
        if isinstance(node, ast.ClassDef):
            return not node.keywords and all(map(calls_nothing, [*node.bases, *node.body]))
        return all(map(calls_nothing, filter(None, [node.args, node.returns])))
    if isinstance(node, ast.stmt) and not isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr | ast.Pass):
        return False
    return not isinstance(node, ast.Call | ast.Yield | ast.Await) and all(map(calls_nothing, children(node)))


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
def _takes_methods(source: Source, owner: ast.ClassDef) -> bool:
    """Whether one more method would go unnoticed, and be found in the ordinary way."""
    family = lineage(source, owner, descendants=True)
    for member in family:
        metaclasses = {last_name(each.value) for each in member.keywords if each.arg in ("metaclass", None)}
        text = source.segment(member)
        if metaclasses - {"ABCMeta"} or "def __getattribute__" in text:
            return False
        decorators = [each for name in _decorators(member) for each in source.bindings.get(name, ())]
        inspecting = [
            text.replace("vars(self)", "").replace("self.__dict__", ""),
            *map(source.segment, decorators),
        ]
        if any(map(_LISTS_MEMBERS.search, inspecting)):
            return False
    listed = {name for found in _LISTS_MEMBERS.findall(source.text) for name in found}
    return "Protocol" not in map(last_name, owner.bases) and listed.isdisjoint(each.name for each in family)


@functools.lru_cache(maxsize=8)
def _runs_early(subject: Subject, owner: ast.ClassDef) -> bool:
    """Whether the class's own body may call the function."""
    pending: list[ast.AST] = list(owner.body)
    for node in pending:
        called = [getattr(node, "func", None), *getattr(node, "decorator_list", ())]
        if any(isinstance(each, ast.Name) and each.id == subject.function.name for each in called):
            return True
        pending += [*node.decorator_list, node.args] if isinstance(node, Function) else children(node)
    return False


@functools.lru_cache(maxsize=8)
def _is_borrowed(subject: Subject, owner: ast.ClassDef) -> bool:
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


def _is_bound_unusually(subject: Subject) -> bool:
    """Whether a descriptor may give the function something other than an instance."""
    source, function = subject.source, subject.function
    descriptors = {each.name for each in source.classes}
    wrapped = any(f"{kind}method({function.name})" in source.text for kind in ("class", "static"))
    return wrapped or any(
        name in descriptors or re.search("class|static|hybrid", name) for name in _decorators(function)
    )


def receiver(subject: Subject, home: Home, surroundings: Surroundings) -> str | None:
    """The name through which the function can safely reach a helper in its class, if there is one."""
    method, function = method_around(subject), subject.function
    owner = method and owner_of(method)
    if not (method and owner and _takes_methods(subject.source, owner)) or _runs_early(method, owner):
        return None
    if home is Home.STATIC_METHOD:
        hidden = owner.name in subject.locals or owner.name in subject.outer
        alone = subject.source.bindings.get(owner.name) == [owner] and not hidden
        return (
            owner.name
            if alone and _decorators(method.function) | _decorators(owner) <= INERT_DECORATORS
            else None
        )
    if method is not subject:
        return None
    first = first_parameter(function)
    if not first or any(a.name == first and a.mode is not Mode.READ for a in subject.accesses):
        return None
    on_class = "classmethod" in _decorators(function) or function.name in _IMPLICIT_CLASS_METHODS
    if home is Home.CLASS_METHOD:
        return first if on_class else None
    if on_class or first != "self" or _is_bound_unusually(subject):
        return None
    uses_super = "super" in subject.identifiers
    return first if uses_super or not (surroundings.borrowed or _is_borrowed(subject, owner)) else None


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
    plain = (
        name == unicodedata.normalize("NFKC", name)
        and name.encode(source.encoding, "replace").count(b"?") == 0
    )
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
        if _is_attribute(subject, name):
            raise _taken(subject, name, "by an attribute in this file")
    elif name in subject.identifiers or name in subject.outer:
        raise _taken(subject, name, "in the function")
    elif name in source.bindings or any(access.name == name for access in accesses(*source.tree.body)):
        raise _taken(subject, name, "in the module")


def _is_attribute(subject: Subject, name: str) -> bool:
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
