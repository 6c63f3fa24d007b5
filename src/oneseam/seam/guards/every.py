"""The guards, in the order in which their reasons are most telling."""

from collections.abc import Callable, Iterable, Iterator

from oneseam.seam.block import Block
from oneseam.seam.guards import expressions, introspection, lifetime, pauses, variables
from oneseam.seam.model import Refusal, Refused

GUARDS: tuple[Callable[[Block], Iterator[Refusal]], ...] = (
    expressions.is_not_a_value,
    introspection.is_compiled,
    introspection.reads_locals,
    introspection.reads_frame,
    introspection.renames_a_definition,
    variables.shares_a_variable,
    variables.binds_late,
    variables.assigns_in_expression,
    variables.deletes_a_variable,
    variables.is_seen_halfway,
    variables.is_changed_by_finally,
    variables.hands_back_unbound,
    variables.takes_unbound,
    variables.takes_a_declaration,
    expressions.tests_truth_twice,
    pauses.cannot_delegate,
    pauses.loses_stop_iteration,
    lifetime.changes_a_lifetime,
)


def require_safe(blocks: Iterable[Block]) -> None:
    for block in blocks:
        for guard in GUARDS:
            for refusal in guard(block):
                raise Refused(refusal.code, refusal.line, refusal.reason)
