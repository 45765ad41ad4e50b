"""Tells whether a value in a call was given to the model, or is its guess."""

import re
from collections.abc import Sequence

from assistant.tools.servers.nearest import in_words
from assistant.tools.servers.steps import Step


def has_whole(text: str, value: object) -> bool:
    return value != "" and bool(re.search(rf"(?<![\w-]){re.escape(str(value))}(?![\w-])", text, re.IGNORECASE))


def kind_of(argument: str) -> str:
    """Returns "id" for `book_id` and `bookId`."""
    return in_words(argument).lower().rpartition(" ")[2]


def with_bare_ids(step: Step, before: Sequence[Step]) -> Step:
    """Where the model gave a whole row of a list as an id, keeps the id with which the row starts."""
    rows = {row for each in before for row in each.result.split("\n") if " " in row}
    starts = {
        name: str(step.arguments[name]).split()[0]
        for name in guessed_ids(step, "")
        if str(step.arguments[name]) in rows
    }
    return step._replace(
        arguments=step.arguments | {name: id_ for name, id_ in starts.items() if re.search(r"\d", id_)}
    )


def guessed_ids(step: Step, known: str) -> list[str]:
    """Returns the names of the arguments that hold an id which is not in `known`."""
    return [name for name, value in step.arguments.items() if kind_of(name) == "id" and not has_whole(known, value)]
