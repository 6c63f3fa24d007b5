"""What the gate says about one of its rules."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Rule:
    name: str
    #: "skip" is for a rule that does not apply, or that another rule's failure kept from being checked.
    decision: Literal["pass", "fail", "skip"]
    observation: str
    next_step: str = ""
    path: str | None = None
    line: int | None = None
