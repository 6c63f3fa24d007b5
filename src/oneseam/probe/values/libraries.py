"""Readers for well-known libraries, whose objects hold caches and machinery beside their data."""

from __future__ import annotations

from hashlib import sha256

from .readers import DATABASE, Pairs, Reader, Unread, by_name, unseen, value_reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .readers import MakeReader

#: Larger arrays of numbers are read as a digest.
MAX_LISTED = 10_000


def _array(array: Any) -> dict[str, object]:
    parts: dict[str, object] = {"dtype": str(array.dtype), "shape": array.shape}
    # A long double has padding, whose bytes are noise.
    exact_bytes = (
        array.dtype.kind in "biufcmM" and array.dtype.char not in "gG" and not hasattr(array, "mask")
    )
    if array.size > MAX_LISTED and exact_bytes:
        return {**parts, "sha256": sha256(array.tobytes()).hexdigest()}
    return {**parts, "values": array.astype(str).tolist() if array.dtype.char in "gG" else array.tolist()}


def _column(column: Any) -> dict[str, object]:
    """A Series, an Index or an extension array, without its index."""
    if type(column.dtype).__module__.startswith("numpy") and column.dtype.kind not in "mM":
        parts = _array(column.to_numpy())
        return {name: part for name, part in parts.items() if name != "shape"}
    return {"dtype": repr(column.dtype), "values": column.tolist()}


def _index(index: Any) -> dict[str, object]:
    return {**_column(index), "names": list(index.names), "freq": getattr(index, "freqstr", None)}


def _series(series: Any) -> dict[str, object]:
    return {
        **_column(series),
        "name": series.name,
        "index": _index(series.index),
        "attrs": dict(series.attrs),
    }


def _frame(frame: Any) -> dict[str, object]:
    columns = [(name, _column(frame.iloc[:, place])) for place, name in enumerate(frame.columns.tolist())]
    return {
        "columns": Pairs(columns),
        "index": _index(frame.index),
        "names": list(frame.columns.names),
        "attrs": dict(frame.attrs),
    }


def _data(read: Any) -> MakeReader:
    return lambda base, cls: Reader(read, attributes=False, copies=True)


def _shown(base: Any, cls: type) -> Reader:
    return value_reader(base.__repr__)


def _row_state(state: Any) -> dict[str, object]:
    return {"modified": state.modified, "saved": state.key is not None, "session": state.session}


def _query_set(rows: Any) -> dict[str, object]:
    """The query, which needs no database, and the rows if they have been fetched already."""
    try:
        sql, parameters = rows.query.clone().sql_with_params()
    except Exception as error:  # such as EmptyResultSet, which is how Django says that no row can match
        sql, parameters = type(error).__name__, ()
    return {
        "sql": sql,
        "parameters": list(parameters),
        "database": rows._db,
        "gives": rows._iterable_class,
        "prefetches": list(rows._prefetch_related_lookups),
        "fetched": rows._result_cache,
        "rows": Unread(DATABASE),
    }


def _statement(clause: Any) -> dict[str, object]:
    try:
        compiled = clause.compile()
        return {"sql": str(compiled), "parameters": compiled.params}
    except Exception:  # it can be written only in some database's own dialect
        return {"sql": Unread("the text of an SQL statement")}


READERS: dict[str, MakeReader] = {
    "numpy.ndarray": _data(_array),
    "numpy.generic": lambda base, cls: value_reader(str),
    "numpy.dtype": lambda base, cls: value_reader(str),
    "numpy.ufunc": _shown,
    "numpy.Generator": _data(lambda generator: generator.bit_generator.state),
    "numpy.RandomState": _data(lambda generator: generator.get_state(legacy=False)),
    "pandas.DataFrame": _data(_frame),
    "pandas.Series": _data(_series),
    "pandas.Index": _data(_index),
    "pandas.ExtensionArray": _data(_column),
    **{f"pandas.{name}": _shown for name in ("Timestamp", "Timedelta", "Period", "Interval", "BaseOffset")},
    **{f"pandas.{name}": by_name for name in ("NAType", "NaTType")},
    "sqlalchemy.InstanceState": _data(_row_state),
    "sqlalchemy.Row": _data(lambda row: Pairs(row._mapping.items())),
    "sqlalchemy.InstrumentedList": lambda base, cls: Reader(list.copy, attributes=False),
    **{f"sqlalchemy.{name}": unseen(DATABASE) for name in ("Session", "Engine", "Connection", "Result")},
    **{
        f"sqlalchemy.{name}": by_name
        for name in ("MetaData", "Table", "registry", "ClassManager", "Mapper", "QueryableAttribute")
    },
    "django.BaseDatabaseWrapper": unseen(DATABASE),
    "django.QuerySet": _data(_query_set),
    "sqlalchemy.ClauseElement": _data(_statement),
    "sqlalchemy.Query": _data(lambda query: {**_statement(query.statement), "rows": Unread(DATABASE)}),
    "django.BaseManager": unseen(DATABASE),
    "django.Options": by_name,
    "django.LazySettings": by_name,
    "pydantic_core.SchemaValidator": by_name,
    "pydantic_core.SchemaSerializer": by_name,
    "pytest.*": by_name,
    "pluggy.*": by_name,
    "oneseam_probe.*": by_name,
}
