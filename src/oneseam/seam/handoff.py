"""How a helper tells its caller what to do next: the plainest form that is exact."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from oneseam.seam.block import Block
from oneseam.seam.effects import Exit
from oneseam.seam.syntax import is_constant, is_never_none, is_none, same

_FLAGS = {Exit.RETURN: "done", Exit.BREAK: "stop", Exit.CONTINUE: "skip"}


@dataclass(frozen=True)
class Handoff:
    """The helper returns, in this order: a signal, the value to return, the outputs. Each is optional."""

    outputs: Sequence[str]
    #: `return helper()`: the helper's returns are the function's own.
    tail: bool = False
    signal: str = ""
    result: str = ""
    #: The signal's value on each way out.
    signals: dict[Exit, str] = field(default_factory=dict)
    #: What the caller then does for each jump that the helper cannot make itself.
    jumps: dict[Exit, str] = field(default_factory=dict)

    @property
    def targets(self) -> list[str]:
        return [name for name in (self.signal, self.result, *self.outputs) if name]

    def test(self, way: Exit) -> str:
        if not self.signal:
            return f"{self.result} is not None"
        return self.signal if len(self.jumps) == 1 else f"{self.signal} == {self.signals[way]}"


def handoff_for(block: Block, outputs: Sequence[str], fresh: Callable[[str], str]) -> Handoff:
    """`fresh` turns a word into a variable name that the function does not use."""
    values = [jump.value for jump in block.jumps if isinstance(jump, ast.Return)]
    bare = all(map(is_none, values))
    # A jump to where the block's end leads anyway needs no signal.
    implied = block.ending if bare or block.ending is Exit.CONTINUE else None
    signalled = [way for way in block.exits if way not in (Exit.NEXT, implied)]
    if not signalled:
        return Handoff(outputs)
    only_returns = signalled == [Exit.RETURN] and not outputs and not bare
    if only_returns and (block.exits == [Exit.RETURN] or block.ending is Exit.RETURN):
        return Handoff(outputs, tail=True)

    fixed = _fixed_return(block, values)
    result = "" if fixed else fresh("result")
    jumps: dict[Exit, str] = {way: way.value for way in signalled}
    if Exit.RETURN in jumps:
        jumps[Exit.RETURN] = fixed or f"return {result}"
    if only_returns and result and all(map(is_never_none, values)):
        return Handoff(outputs, result=result, jumps=jumps)
    if len(signalled) == 1:
        signal, signals = _FLAGS[signalled[0]], {way: str(way in jumps) for way in Exit}
    else:
        signal, signals = "action", {way: f'"{way.value}"' if way in jumps else "None" for way in Exit}
    return Handoff(outputs, signal=fresh(signal), result=result, signals=signals, jumps=jumps)


def _fixed_return(block: Block, values: Sequence[ast.expr | None]) -> str:
    """The one `return` statement that stands for all of the block's, if they give the same constant."""
    if all(map(is_none, values)):
        return "return None" if any(values) else "return"
    first = values[0]
    if first and is_constant(first) and all(same(first, value) for value in values):
        text = block.subject.source.segment(first)
        return f"return {text}" if first.lineno == first.end_lineno else ""
    return ""
