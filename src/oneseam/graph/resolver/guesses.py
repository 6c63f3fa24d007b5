"""Likely callers of methods, where no value reached the receiver. They never count as refs."""

import collections
import io
import re
from collections.abc import Iterator

from oneseam.graph.facts import STORED, MentionFact
from oneseam.graph.resolver.program import Program
from oneseam.graph.resolver.values import Family, File, Module

_EVERYDAY_TYPES = (str, bytes, list, dict, set, float, collections.deque, io.StringIO, re.Pattern, re.Match)
#: An `append` on an unknown receiver is a list's.
_EVERYDAY_NAMES = frozenset(name for kind in _EVERYDAY_TYPES for name in dir(kind))
#: A name that more families than this have says too little.
_MOST_FAMILIES = 2


def guesses(program: Program) -> Iterator[tuple[File, MentionFact, str]]:
    """Each mention of an attribute that resolved to nothing, with each method that it may well mean."""
    methods: dict[str, dict[Family, list[str]]] = {}
    for file in program.files.values():
        for function in file.functions:
            fact = function.fact
            if fact.kind and (name := fact.qualname.rpartition(".")[2]) not in _EVERYDAY_NAMES:
                family = file.classes[fact.class_index].family
                methods.setdefault(name, {}).setdefault(family, []).append(function.target)
    for file in program.files.values():
        if likely := dict(_likely(file, methods)):
            for mention in file.facts.mentions:
                if mention.cell in likely and not mention.spelling.endswith(STORED):
                    yield from ((file, mention, target) for target in likely[mention.cell])


def _likely(file: File, methods: dict[str, dict[Family, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    facts, cells = file.facts, file.cells
    unresolved = [fact for fact in facts.attributes if fact.name in methods and not cells[fact.cell].values]
    if not unresolved:
        return
    foreign = _foreign_cells(file)
    asked_for = collections.defaultdict(list)
    for fact in facts.attributes:
        asked_for[fact.receiver].append(fact.name)
    for fact in unresolved:
        if fact.receiver in foreign or not _may_be_anything(file, fact.receiver):
            continue
        # A duck test: the family has to have everything that the code asks of this receiver.
        fitting = [
            targets
            for family, targets in methods[fact.name].items()
            if all(_may_have(family, name) for name in asked_for[fact.receiver])
        ]
        if len(fitting) <= _MOST_FAMILIES:
            yield fact.cell, [target for targets in fitting for target in targets]


def _may_have(family: Family, name: str) -> bool:
    return (
        name in family.names
        or name in family.fields
        or name.startswith("__")
        or "__getattr__" in family.names
    )


def _may_be_anything(file: File, receiver: int) -> bool:
    """Not a module, and not `self` or `super()`, which are known in full."""
    values = file.cells[receiver].values
    return receiver not in file.own_cells and not any(type(value) is Module for value in values)


def _foreign_cells(file: File) -> set[int]:
    """What is imported from outside the project, and what is made from that."""
    facts = file.facts
    foreign = {fact.cell for fact, module in zip(facts.imports, file.imported, strict=True) if not module}
    made_from = [
        *((facts.names.get(fact.name, 0), fact.cell) for fact in facts.globals),
        *((fact.receiver, fact.cell) for fact in facts.attributes),
    ]
    for source, cell in made_from:
        if source in foreign:
            foreign.add(cell)
    return foreign
