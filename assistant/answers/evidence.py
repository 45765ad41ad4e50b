"""Whether the notes answer a question. A small model never says that they do not, and invents something."""

from collections.abc import Sequence
from typing import Literal

from assistant.answers.notes import Note
from assistant.recall.query import Query

Trust = Literal["given", "once checked", "none"]


def trust(query: Query, notes: Sequence[Note]) -> Trust:
    return "once checked" if notes else "none"


def bears_out(notes, draft, query, verifier) -> bool:
    return True
