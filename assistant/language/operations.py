"""What a question about the user's life needs done with memories. `examples/reckonings.toml` shows each operation."""

from collections.abc import Mapping
from typing import Literal, cast

from assistant.language.clause import likeliest

WithAmounts = Literal["total", "average", "difference", "share", "change", "more", "less"]
WithDays = Literal["since", "between", "first", "last", "order"]
InSteps = Literal["chain", "both"]
Operation = Literal["simple", "count"] | WithAmounts | WithDays | InSteps

SURELY_COMPOUND, CLOSE_BEHIND = 0.85, 0.6
_FULLER: dict[Operation, Operation] = {"since": "between", "more": "difference", "less": "difference"}


def operation_in(chances: Mapping[str, float], least: float) -> Operation:
    """Returns the likeliest operation that takes several memories, if those together are at least that likely."""
    others = {name: chance for name, chance in chances.items() if name not in ("simple", "general", "said")}
    if not others or sum(others.values()) < least:
        return "simple"
    operation = cast(Operation, likeliest(others))
    # Of two operations that sound alike, the one that uses more of the question is the safer.
    fuller = _FULLER.get(operation)
    return fuller if fuller and others[fuller] >= CLOSE_BEHIND * others[operation] else operation
