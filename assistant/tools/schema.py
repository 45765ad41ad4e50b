"""A tool call from a model that takes no grammar. It is held afterwards to what `grammar_for` would have allowed."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from assistant.tools.calls import Call, PlannedCall
from assistant.tools.grammar import NUMBER
from assistant.tools.registry import TOOLS


def object_in(answer: str) -> dict[str, Any]:
    """Returns the JSON object in a model's answer, or an empty one. Some models put words or a fence around it."""
    try:
        return msgspec.json.decode(answer[answer.find("{") : answer.rfind("}") + 1], type=dict[str, Any])
    except msgspec.DecodeError:
        return {}


def call_from(answer: str, step: PlannedCall, lists: Sequence[str], has_result: bool) -> Call | None:
    """Reads the model's JSON. Returns None unless each argument is the user's own words, a list or the last result."""
    parameters = TOOLS[step.tool].parameters
    given = object_in(answer)
    if not all(isinstance(given.get(name), str) for name in parameters):
        return None
    arguments = tuple(given[name].strip() for name in parameters)
    result = ["it"] * has_result

    def is_allowed(name: str, argument: str) -> bool:
        if name == "sum" and set(re.split(r" ?[-+*/] ?", argument)) <= {*NUMBER.findall(step.words), *result}:
            return True
        is_a_span = re.search(rf"(?<!\w){re.escape(argument)}(?!\w)", step.words, re.IGNORECASE)
        return bool(argument and is_a_span) or argument in result or (name == "list" and argument in lists)

    return Call(step.tool, arguments) if all(map(is_allowed, parameters, arguments)) else None
