"""Lists, sets, tuples and dicts, as far as they carry functions and instances about."""

from collections.abc import Sequence
from functools import partial

from oneseam.graph.resolver.cells import Cell, Flow, Value
from oneseam.graph.resolver.values import Collection, CollectionMethod

_GIVE_AN_ITEM = frozenset(
    ["get", "get_nowait", "pop", "popleft", "setdefault", "__next__", "__enter__", "__aenter__"]
)
_TAKE_AN_ITEM = frozenset(["add", "append", "appendleft", "insert", "put", "put_nowait", "setdefault"])
_TAKE_ITEMS = frozenset(["extend", "extendleft", "update"])
_VIEWS = frozenset(["copy", "items", "keys", "values"])
METHODS = _GIVE_AN_ITEM | _TAKE_AN_ITEM | _TAKE_ITEMS | _VIEWS


def insert(flow: Flow, key: Cell, item: Cell, collection: Value) -> None:
    if type(collection) is Collection:
        flow.assign(item, collection.items)
        if collection.keys is not collection.items:
            flow.assign(key, collection.keys)


def call_method(flow: Flow, method: CollectionMethod, arguments: Sequence[Cell], result: Cell) -> None:
    name, collection = method.name, method.collection
    if name in _GIVE_AN_ITEM:
        for source in (collection.items, *arguments[1:]):
            flow.assign(source, result)
    if name in _TAKE_AN_ITEM and arguments:
        insert(flow, arguments[0], arguments[-1], collection)
    elif name in _TAKE_ITEMS and arguments:
        flow.watch(arguments[0], partial(_copy_items, flow, collection))
    elif name in _VIEWS:
        method.view = method.view or _view(flow, collection, name)
        flow.add(result, method.view)


def _copy_items(flow: Flow, destination: Collection, source: Value) -> None:
    if type(source) is Collection:
        insert(flow, source.keys, source.items, destination)


def _view(flow: Flow, collection: Collection, name: str) -> Collection:
    if name == "values":
        return Collection(collection.items, collection.items)
    if name == "items":
        pairs = Cell()
        flow.add(pairs, Collection(collection.items, collection.items, (collection.keys, collection.items)))
        return Collection(pairs, pairs)
    return collection
