"""What one file says, as plain data that depends on nothing but its bytes.

Every variable and expression is a numbered *cell*, and the facts say how values move between cells.
Scoping is already worked out; what other files define is not.
"""

import enum
from typing import Literal

import msgspec

#: The cell of everything that cannot be project code: numbers, strings, builtins. It stays empty.
NOTHING = 0
#: The owner of what runs outside any function.
MODULE_LEVEL = -1
NO_CLASS = -1
#: Ways to take an element, beside a position from 0 up.
BY_ITERATION = -1
BY_KEY = -2
#: In place of an imported name: the `a` that `import a.b` binds, which is no import of its own.
TOP_PACKAGE = "."
#: Ends the spelling of an attribute that is assigned to.
STORED = "="

Conversion = Literal["instance", "type", "property", "suspect"]


class Kind(enum.IntEnum):
    """What reading a function from a class or an instance gives."""

    FUNCTION = 0
    METHOD = 1
    CLASS_METHOD = 2
    STATIC_METHOD = 3
    PROPERTY = 4


class Fact(msgspec.Struct, array_like=True, gc=False):
    pass


class FunctionFact(Fact):
    #: Empty for a lambda.
    qualname: str
    cell: int
    kind: Kind
    class_index: int
    result: int
    is_closure: bool
    positional: list[int] = []
    by_keyword: dict[str, int] = {}
    #: The cells of the elements of *args and of the values of **kwargs.
    extra_positional: int = NOTHING
    extra_keywords: int = NOTHING
    #: Parameters that are returned as they came: each call gets its own argument back, not everyone's.
    returned: list[int] = []
    #: What the decorators gave.
    wrappers: list[int] = []
    #: What a generator yields.
    yields: int = NOTHING
    is_fixture: bool = False


class ClassFact(Fact):
    qualname: str
    cell: int
    bases: list[int]
    names: dict[str, int] = {}
    #: The annotated names, in order.
    fields: list[str] = []
    #: The attributes that its methods assign.
    assigned: list[str] = []


class ImportFact(Fact):
    cell: int
    level: int
    module: str
    #: Empty for `import module`, and "*" for a star import.
    name: str
    #: Whether it runs as the file loads: not in a function, nor under TYPE_CHECKING.
    eager: bool
    conditional: bool


class GlobalFact(Fact):
    """A module-level name, as the loaded module has it."""

    cell: int
    name: str


class ShadowFact(Fact):
    """A name after a star import: the import's if it has one, else what it was before."""

    cell: int
    name: str
    import_index: int
    before: int


class AttributeFact(Fact):
    cell: int
    receiver: int
    name: str


class DispatchFact(Fact):
    """`getattr` with a computed name, of which the start and the end may be known."""

    cell: int
    receiver: int
    prefix: str
    suffix: str


class StoreFact(Fact):
    receiver: int
    name: str
    value: int


class SuperFact(Fact):
    cell: int
    class_index: int


class CallFact(Fact):
    cell: int
    callee: int
    positional: list[int]
    by_keyword: dict[str, int]
    owner: int
    spelling: str


class CollectionFact(Fact):
    cell: int
    items: int
    #: What iteration gives: the items again, or a mapping's keys.
    keys: int
    #: A tuple's elements, by position.
    parts: list[int]


class ElementFact(Fact):
    cell: int
    collection: int
    position: int


class InsertFact(Fact):
    collection: int
    key: int
    value: int


class ConversionFact(Fact):
    cell: int
    source: int
    to: Conversion


class MentionFact(Fact):
    """A name or an attribute that the code spells out, `count` times."""

    cell: int
    owner: int
    spelling: str
    count: int


class FileFacts(Fact, tag=True):
    cells: int = 1
    #: From cell to cell. A function stays known by name through an alias, but not through an assignment.
    aliases: list[tuple[int, int]] = []
    assignments: list[tuple[int, int]] = []
    functions: list[FunctionFact] = []
    classes: list[ClassFact] = []
    imports: list[ImportFact] = []
    globals: list[GlobalFact] = []
    shadows: list[ShadowFact] = []
    attributes: list[AttributeFact] = []
    dispatches: list[DispatchFact] = []
    stores: list[StoreFact] = []
    supers: list[SuperFact] = []
    calls: list[CallFact] = []
    collections: list[CollectionFact] = []
    elements: list[ElementFact] = []
    inserts: list[InsertFact] = []
    conversions: list[ConversionFact] = []
    mentions: list[MentionFact] = []
    #: The cells that are iterated over, each with its owner: that is what runs a generator.
    iterations: list[tuple[int, int]] = []
    names: dict[str, int] = {}
    #: `__all__`, where it is spelled out in full.
    exports: list[str] | None = None
    is_script: bool = False
    edits_sys_path: bool = False


class Unreadable(Fact, tag=True):
    cause: str
