"""What a question about the user's life needs done with memories. `examples/reckonings.toml` shows each operation."""

from collections.abc import Mapping
from typing import Literal, cast

from assistant.language.clause import likeliest

WithAmounts = Literal["total", "average", "difference", "share", "more", "less"]
WithDays = Literal["since", "between", "first", "last", "order"]
InSteps = Literal["chain", "both"]
Operation = Literal["simple", "count"] | WithAmounts | WithDays | InSteps

SURELY_COMPOUND = 0.85


def operation_in(chances: Mapping[str, float], least: float) -> Operation:
    """Returns the likeliest operation that takes several memories, if those together are at least that likely."""
    others = {name: chance for name, chance in chances.items() if name not in ("simple", "general", "said")}
    return cast(Operation, likeliest(others)) if others and sum(others.values()) >= least else "simple"
