"""The patterns of a `match` statement."""

import libcst as cst

from oneseam.graph.facts import NOTHING
from oneseam.graph.reader.annotations import promised
from oneseam.graph.reader.expressions import assign, evaluate
from oneseam.graph.reader.scopes import Scope


def read_pattern(scope: Scope, node: cst.CSTNode, subject: int) -> int:
    """Bind the captures, and give the cell of what the pattern shows the subject to be."""
    notes = scope.notes
    match node:
        case cst.MatchAs() | cst.MatchStar():
            inner = node.pattern if isinstance(node, cst.MatchAs) else None
            shown = read_pattern(scope, inner, subject) if inner else NOTHING
            if node.name:
                assign(scope, node.name, shown or subject)
            return shown
        case cst.MatchOr():
            return notes.either([read_pattern(scope, option.pattern, subject) for option in node.patterns])
        case cst.MatchClass():
            shown = promised(scope, node.cls)
            for element in node.patterns:
                read_pattern(scope, element.value, NOTHING)
            for keyword in node.kwds:
                read_pattern(scope, keyword.pattern, notes.attribute(shown, keyword.key.value))
            return shown
        case cst.MatchList() | cst.MatchTuple():
            for part in node.patterns:
                read_pattern(scope, part, subject)
        case cst.MatchSequenceElement():
            read_pattern(scope, node.value, notes.element(subject))
        case cst.MatchMapping():
            for entry in node.elements:
                evaluate(scope, entry.key)
                read_pattern(scope, entry.pattern, NOTHING)
            if node.rest:
                assign(scope, node.rest, subject)
        case cst.MatchValue():
            evaluate(scope, node.value)
    return NOTHING
