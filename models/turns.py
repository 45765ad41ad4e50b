"""A conversation as a model is given it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Turn(NamedTuple):
    role: Literal["system", "user", "assistant"]
    text: str


def alternating(turns: Iterable[Turn]) -> list[Turn]:
    """Joins neighbours of one role, since many chat templates insist that the roles alternate."""
    joined: list[Turn] = []
    for role, text in turns:
        if joined and joined[-1].role == role:
            text = f"{joined.pop().text}\n\n{text}"
        joined.append(Turn(role, text))
    return joined
