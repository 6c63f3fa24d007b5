"""Readers for the standard library's types. Each asks the base class, so no override of the user's runs."""

from __future__ import annotations

import sys
from functools import partial
from gc import get_referents
from hashlib import sha256
from operator import attrgetter
from types import FunctionType

from .readers import (
    DATABASE,
    NETWORK,
    PROCESS,
    Members,
    Pairs,
    Reader,
    Unread,
    about,
    by_name,
    class_name,
    is_file_class,
    is_open_file,
    is_standard,
    module_name,
    mro,
    namespace,
    package,
    unseen,
    value_reader,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .readers import MakeReader

#: Larger buffers are read as a digest.
MAX_BUFFER_BYTES = 1_000_000
_FUNCTION_FIELDS = (*namespace(FunctionType), "__wrapped__", "pytestmark")
_CLASS_FIELDS = (
    "__module__",
    "__dict__",
    "__weakref__",
    "__firstlineno__",
    "__static_attributes__",
    "_abc_impl",
)
_IMMUTABLE_TYPE, _HEAP_TYPE = 1 << 8, 1 << 9
stored = object.__getattribute__


def native_reader(cls: type) -> Reader:
    """For a class written in C that has no reader of its own."""
    native = next(base for base in reversed(mro(cls)) if about(base, "__basicsize__") > object.__basicsize__)
    reduce = namespace(native).get("__reduce__") if is_standard(native) else None

    def read(value: Any) -> object:
        try:
            return read_buffer(value)
        except (TypeError, ValueError, BufferError):
            pass
        # Since 3.12 the itertools warn when they are reduced; what they refer to says as much.
        if package(native) == "itertools":
            parts = [part for part in get_referents(value) if part is not cls]
            return [*parts, Unread("how far an iterator from itertools will go")]
        if package(native) == "csv" and "write" in about(native, "__name__").lower():
            return [part for part in get_referents(value) if not issubclass(type(part), type)]
        try:
            return list(reduce(value)[1:])  # type: ignore[misc]
        except TypeError:
            return Unread(f"the inside of a {class_name(cls)} (an adapter can read it)")

    return Reader(read, copies=True)


def read_buffer(value: Any) -> dict[str, object]:
    with memoryview(value) as view:
        data = view.tobytes()
        content = {"bytes": data} if len(data) <= MAX_BUFFER_BYTES else {"sha256": sha256(data).hexdigest()}
        return {"format": view.format, "shape": view.shape, **content}


def _scalar(read: Any) -> MakeReader:
    return lambda base, cls: Reader(read, mutable=False, light=True)


def _text(method: str) -> MakeReader:
    return lambda base, cls: value_reader(getattr(base, method))


def _parts(*names: str, mutable: bool = False) -> MakeReader:
    def read(value: object) -> dict[str, object]:
        return {name.strip("_"): stored(value, name) for name in names}

    return lambda base, cls: Reader(read, attributes=False, mutable=mutable, light=True)


def _sequence(base: Any, cls: type) -> Reader:
    return Reader(lambda items: list(base.__iter__(items)))


def _tuple(base: type, cls: type) -> Reader:
    names = next((namespace(each)["_fields"] for each in mro(cls) if "_fields" in namespace(each)), None)

    def read(items: Any) -> object:
        listed = list(tuple.__iter__(items))
        return dict(zip(names, listed)) if type(names) is tuple and len(names) == len(listed) else listed

    # The named fields of a struct_time or a stat_result repeat its items.
    return Reader(read, mutable=False, skips=tuple(namespace(cls)) if "n_fields" in namespace(cls) else ())


def _set(base: Any, cls: type) -> Reader:
    return Reader(lambda members: Members(base.__iter__(members)), mutable=base is set)


def _mapping(base: Any, cls: type) -> Reader:
    return Reader(lambda mapping: Pairs(base.items(mapping)))


def _moment(base: Any, cls: type) -> Reader:
    def read(moment: Any) -> object:
        clock = base.time(moment) if base.__name__ == "datetime" else moment
        text = f"{clock.hour:02}:{clock.minute:02}:{clock.second:02}.{clock.microsecond:06}"
        text = text.removesuffix(".000000") + " fold" * clock.fold
        if clock is not moment:
            text = f"{base.date(moment).isoformat()}T{text}"
        zone = base.tzinfo.__get__(moment)
        return text if zone is None else {"at": text, "zone": zone}

    return Reader(read, mutable=False, light=True)


def _exception(base: Any, cls: type) -> Reader:
    def read(error: Any) -> dict[str, object]:
        cause, context = base.__cause__.__get__(error), base.__context__.__get__(error)
        parts = {"args": base.args.__get__(error), "cause": cause}
        if type(error) is RecursionError:  # its message depends on which instruction ran out of stack
            del parts["args"]
        if not base.__suppress_context__.__get__(error):
            parts["context"] = context
        return {name: part for name, part in parts.items() if part is not None}

    # An AttributeError's `obj` would bring in all of an object that only happened to be at hand.
    return Reader(read, light=True, skips=("__suppress_context__", "obj"))


def _function(function: Any) -> object:
    if not is_local(function):
        return f"{function.__module__}.{function.__qualname__}".replace("__mp_main__", "__main__")
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or ()))
    closure = {name: content for name, cell in cells.items() for content in get_referents(cell)}
    return {"name": function.__name__, "defaults": function.__defaults__, **closure}


def is_anonymous(value: Any) -> bool:
    """Whether it is a function or a class that has no name by which it could be imported."""
    if type(value) is FunctionType:
        return is_local(value)
    return issubclass(type(value), type) and not is_importable(value)


def is_local(function: Any) -> bool:
    owner = function.__globals__.get(function.__qualname__.partition(".")[0])
    wrapped_by_hand = function.__code__.co_name != function.__name__ and owner is None
    return "<" in function.__qualname__ or (wrapped_by_hand and bool(function.__closure__))


def _class(cls: type) -> object:
    """One that cannot be imported yet is being made or decorated, so what it holds is behaviour."""
    if is_importable(cls):
        return class_name(cls)
    members = {name: member for name, member in namespace(cls).items() if name not in _CLASS_FIELDS}
    return {"(class)": class_name(cls), "(bases)": [class_name(base) for base in mro(cls)[1:]], **members}


def is_importable(cls: type) -> bool:
    name = about(cls, "__qualname__")
    variables = getattr(sys.modules.get(module_name(cls)), "__dict__", {})
    is_bound = "<" not in name and name.partition(".")[0] in variables
    # A class written in C may be importable from nowhere, but nothing can change it.
    return (
        is_bound
        or not about(cls, "__flags__") & _HEAP_TYPE
        or bool(about(cls, "__flags__") & _IMMUTABLE_TYPE)
    )


def _builtin(function: Any) -> object:
    owner = function.__self__
    if (
        function.__name__.startswith("write")
        and is_open_file(owner)
        and owner not in (sys.stdout, sys.stderr)
    ):
        return Unread("what goes through a file's `write` that was looked up before the call")
    unbound = owner is None or issubclass(type(owner), (type(sys), type))
    return function.__qualname__ if unbound else {"name": function.__name__, "self": owner}


def _memory_file(base: Any, cls: type) -> Reader:
    def read(stream: Any) -> object:
        if base.closed.__get__(stream):
            return "closed"
        return {"content": base.getvalue(stream), "position": base.tell(stream)}

    return Reader(read, attributes=False)


def _file(stream: Any) -> object:
    """What is written to an open file is heard as it happens, so only a reader's position is asked for."""
    try:
        if stream.closed or stream.writable():
            return "closed" if stream.closed else "open for writing"
        return {"position": stream.tell()}
    except (OSError, ValueError):
        return Unread("how far an open file was read")


def _mock(mock: Any) -> dict[str, object]:
    state = stored(mock, "__dict__")
    public = {name: value for name, value in state.items() if name[:1] != "_" and name != "method_calls"}
    return {"calls": list(state["_mock_mock_calls"]), **public}


def _element(base: Any, element: Any) -> dict[str, object]:
    parts = {name: stored(element, name) for name in ("tag", "attrib", "text", "tail")}
    return {**parts, "children": tuple(base.__getitem__(element, slice(None)))}


def _logger(logger: Any) -> object:
    """The root logger's handlers are the test runner's."""
    handlers = tuple(logger.handlers) if logger.parent else ()
    return {"name": logger.name, "level": logger.level, "propagate": logger.propagate, "handlers": handlers}


def _test_case(case: Any) -> dict[str, object]:
    return {name: value for name, value in stored(case, "__dict__").items() if not name.startswith("_")}


def _state(read: Any, *, copies: bool = False) -> MakeReader:
    return lambda base, cls: Reader(lambda value: read(base, value), attributes=False, copies=copies)


def _each(names: str, reader: MakeReader) -> dict[str, MakeReader]:
    package, _, classes = names.partition(": ")
    return {f"{package}.{name}": reader for name in classes.split()}


#: By package and class. A "*" stands for the package's other classes.
READERS: dict[str, MakeReader] = {
    "builtins.int": _scalar(int.__index__),
    "builtins.float": _scalar(float.__float__),
    "builtins.str": _scalar(str.__str__),
    "builtins.bytes": _scalar(lambda data: str(data, "latin-1")),
    "builtins.bytearray": lambda base, cls: Reader(lambda data: str(data, "latin-1")),
    **_each("builtins: complex range ellipsis NotImplementedType", _text("__repr__")),
    **_each("builtins: method_descriptor wrapper_descriptor", _parts("__qualname__")),
    "builtins.slice": _parts("start", "stop", "step"),
    "builtins.list": _sequence,
    "builtins.tuple": _tuple,
    **_each("builtins: set frozenset", _set),
    "builtins.dict": _mapping,
    **_each("builtins: dict_keys dict_values dict_items", _state(lambda base, view: list(view))),
    **_each("builtins: mappingproxy cell", _state(lambda base, holder: get_referents(holder))),
    "builtins.BaseException": _exception,
    "builtins.type": lambda base, cls: Reader(_class, attributes=False, mutable=False, name=class_name),
    "builtins.module": lambda base, cls: value_reader(lambda module: stored(module, "__name__")),
    "builtins.function": lambda base, cls: Reader(
        _function, mutable=False, skips=_FUNCTION_FIELDS, name=attrgetter("__name__")
    ),
    "builtins.method": _parts("__func__", "__self__"),
    **_each("builtins: builtin_function_or_method method-wrapper", lambda base, cls: value_reader(_builtin)),
    **_each("builtins: generator coroutine async_generator", unseen("what a generator or coroutine will do")),
    **_each("builtins: staticmethod classmethod", _parts("__func__")),
    **_each("builtins: code frame traceback property getset_descriptor member_descriptor", by_name),
    "collections.OrderedDict": _mapping,
    "collections.deque": _state(
        lambda base, items: {"items": tuple(base.__iter__(items)), "maxlen": base.maxlen.__get__(items)}
    ),
    "contextvars.ContextVar": _state(lambda base, variable: [variable.name, variable.get(None)]),
    **_each("datetime: datetime time", _moment),
    "datetime.date": _text("isoformat"),
    **_each("datetime: timedelta timezone", _text("__repr__")),
    "csv.Dialect": _parts("delimiter", "quotechar", "lineterminator", "quoting"),
    "decimal.Decimal": _text("__str__"),
    "decimal.Context": _state(lambda base, context: base.__repr__(context)),
    "enum.Enum": lambda base, cls: value_reader(lambda member: stored(member, "_name_")),
    "enum.Flag": lambda base, cls: value_reader(lambda member: stored(member, "_value_")),
    "functools.partial": _parts("func", "args", "keywords"),
    "functools._lru_cache_wrapper": _parts("__wrapped__"),
    **_each("io: StringIO BytesIO", _memory_file),
    "io._IOBase": lambda base, cls: Reader(_file, attributes=False) if is_file_class(cls) else Reader(),
    **_each("itertools: count", _state(lambda base, counter: repr(counter))),
    **_each("json: Scanner Encoder", by_name),
    "logging.Logger": lambda base, cls: value_reader(_logger),
    **_each("logging: Handler Manager", by_name),
    "os._Environ": by_name,
    "pathlib.PurePath": _text("__str__"),
    "queue.SimpleQueue": unseen("what is in a SimpleQueue"),
    "random.SystemRandom": by_name,
    "random.Random": _state(lambda base, source: sha256(repr(base.getstate(source)).encode()).hexdigest()),
    "re.Pattern": _parts("pattern", "flags"),
    "re.Match": _parts("re", "string", "regs"),
    "socket.socket": unseen(NETWORK),
    "ssl._SSLContext": by_name,
    **_each("sqlite3: Connection Cursor", unseen(DATABASE)),
    "sqlite3.Row": _state(lambda base, row: Pairs(zip(base.keys(row), base.__iter__(row)))),
    "struct.Struct": _parts("format"),
    "subprocess.Popen": unseen(PROCESS),
    "multiprocessing.*": unseen(PROCESS),
    "thread.lock": _state(lambda base, lock: lock.locked()),
    "thread.RLock": by_name,
    "thread._local": _state(lambda base, local: dict(base.__getattribute__(local, "__dict__"))),
    **_each("threading: Thread Condition", by_name),
    "concurrent.Executor": unseen("the work of other threads"),
    "asyncio.AbstractEventLoop": by_name,
    "asyncio.Future": _parts("_state", "_result", "_exception", mutable=True),
    **_each("types: GenericAlias UnionType", _text("__repr__")),
    **_each("typing: _Final TypeVar Union", lambda base, cls: value_reader(repr)),
    "unittest.NonCallableMock": _state(lambda base, mock: _mock(mock), copies=True),
    "unittest._Call": lambda base, cls: value_reader(lambda call: list(tuple.__iter__(call))),
    "unittest.TestCase": _state(lambda base, case: _test_case(case)),
    "uuid.UUID": _text("__str__"),
    "weakref.ReferenceType": _state(lambda base, reference: [base.__call__(reference)]),
    **_each("weakref: WeakKeyDictionary WeakValueDictionary", _mapping),
    "weakrefset.WeakSet": _state(lambda base, members: Members(base.__iter__(members))),
    "xml.Element": lambda base, cls: (
        Reader(partial(_element, base)) if "etree" in base.__module__ else Reader()
    ),
    "zoneinfo.ZoneInfo": _parts("key"),
}
