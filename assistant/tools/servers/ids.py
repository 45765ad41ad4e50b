"""Tells whether a value in a call was given to the model, or is its guess."""

import re

from assistant.tools.servers.nearest import in_words
from assistant.tools.servers.steps import Step


def has_whole(text: str, value: object) -> bool:
    return value != "" and bool(re.search(rf"(?<![\w-]){re.escape(str(value))}(?![\w-])", text, re.IGNORECASE))


def kind_of(argument: str) -> str:
    """Returns "id" for `book_id` and `bookId`."""
    return in_words(argument).lower().rpartition(" ")[2]


def guessed_ids(step: Step, known: str) -> list[str]:
    """Returns the names of the arguments that hold an id which is not in `known`."""
    return [name for name, value in step.arguments.items() if kind_of(name) == "id" and not has_whole(known, value)]
