"""Inheritance: the method resolution order, descendants and families."""

from collections.abc import Iterator, Sequence

from oneseam.graph.resolver.values import Class, ClassObject, Family, Receiver, Super


def link_classes(classes: Sequence[Class]) -> None:
    """Work out the hierarchy, once the names in the lists of bases have been resolved."""
    for cls in classes:
        named = (value for base in cls.fact.bases for value in cls.file.cells[base].values)
        bases = (value.cls for value in named if isinstance(value, ClassObject) and value.cls is not cls)
        cls.bases = list(dict.fromkeys(bases))
    for cls in _bases_first(classes):
        cls.order = [cls, *_merged([*(base.order for base in cls.bases), cls.bases])]
        for ancestor in cls.order:
            ancestor.descendants.append(cls)
    _form_families(classes)


def _bases_first(classes: Sequence[Class]) -> Iterator[Class]:
    """Drops a base that would close a circle, as two files' conditional definitions can."""
    started: set[Class] = set()
    for first in classes:
        path = [] if first in started else [first]
        while path:
            started.add(cls := path[-1])
            if base := next((base for base in cls.bases if base not in started), None):
                path.append(base)
            else:
                cls.bases = [base for base in cls.bases if base.order]
                yield path.pop()


def _merged(orders: list[list[Class]]) -> Iterator[Class]:
    """C3. Where Python would refuse the bases, the leftmost goes first."""
    if len(orders) == 2:
        yield from orders[0]
        return
    while orders := [order for order in orders if order]:
        heads = (order[0] for order in orders)
        chosen = next((head for head in heads if not any(head in o[1:] for o in orders)), orders[0][0])
        yield chosen
        orders = [[cls for cls in order if cls is not chosen] for order in orders]


def _form_families(classes: Sequence[Class]) -> None:
    placed: set[Class] = set()
    for first in classes:
        family, pending = Family(), [first]
        while pending:
            if (cls := pending.pop()) not in placed:
                placed.add(cls)
                cls.family = family
                family.defined |= dict.fromkeys(cls.fact.names)
                family.names.update(cls.fact.names, cls.fact.fields, cls.fact.assigned)
                pending += cls.bases + cls.descendants


def relatives(receiver: Receiver) -> frozenset[Class]:
    """Every class that the receiver may inherit from."""
    if receiver.relatives is None:
        actual = [receiver.cls] if receiver.exact else receiver.cls.descendants
        receiver.relatives = frozenset(ancestor for cls in actual for ancestor in cls.order)
    return receiver.relatives


def definers(receiver: Receiver, name: str) -> list[Class]:
    """The classes whose definition of the name the receiver may get."""
    cls = receiver.cls
    if name not in cls.family.defined:
        return []
    found: dict[Class, None] = {}
    # A subclass with one base and no such name has what its base has.
    heirs = [] if receiver.exact else [c for c in cls.descendants if len(c.bases) > 1 or name in c.fact.names]
    for actual in (cls, *heirs):
        order = actual.order[actual.order.index(cls) + 1 :] if type(receiver) is Super else actual.order
        for ancestor in order:
            if name in ancestor.fact.names:
                found[ancestor] = None
                break
    return list(found)
