"""The proof of a move: one function leaves its module, unchanged, and an import takes its place."""

from collections.abc import Mapping
from dataclasses import dataclass

from oneseam.seam.model import Refusal, RefusalCode


@dataclass(frozen=True)
class Moved:
    helper: str
    source: str
    destination: str


def prove_move(before: Mapping[str, bytes | None], after: Mapping[str, bytes]) -> Refusal | Moved:
    return Refusal(RefusalCode.NOT_PROVED, 1, "the patch is not a move of one function")
