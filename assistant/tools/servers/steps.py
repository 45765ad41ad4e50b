"""A call with its result, and the lines of text in which a case keeps those."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from assistant.base.text import one_line
from storage.records import Message

GAVE, FAILED = " → ", " ✗ "
KEPT_CHARACTERS = 240


class Step(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    result: str = ""
    succeeded: bool = True

    @property
    def call(self) -> str:
        return f"{self.tool} {json.dumps(self.arguments, ensure_ascii=False)}"

    def is_the_call_of(self, other: "Step") -> bool:
        return (self.tool, self.arguments) == (other.tool, other.arguments)


def lines_of(steps: Iterable[Step]) -> str:
    """Keeps the start and the end of a long result, since the end may tell how to get the next page."""

    def kept(result: str) -> str:
        line, half = one_line(result), KEPT_CHARACTERS // 2
        return line if len(line) <= KEPT_CHARACTERS + 1 else f"{line[:half]}…{line[-half:]}"

    return "\n".join(f"{step.call}{GAVE if step.succeeded else FAILED}{kept(step.result)}" for step in steps)


def steps_in(lines: str | None) -> list[Step]:
    """Returns no steps unless each line is a step."""
    steps = []
    for line in lines.split("\n") if lines else ():
        tool, _, rest = line.partition(" ")
        try:
            arguments, end = json.JSONDecoder().raw_decode(rest)
        except (ValueError, RecursionError):
            return []
        if not isinstance(arguments, dict):
            return []
        steps.append(Step(tool, arguments, rest[end + len(GAVE) :], not rest.startswith(FAILED, end)))
    return steps


def has_called_a_server(reply: Message) -> bool:
    return bool(steps_in("\n".join(reply.calls)))
