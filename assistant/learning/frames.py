"""Reads the opening words of a task.

People open a routine task in the same words each time, which tells its kind better than its subject does.
"""

import re

from assistant.language.terms import terms
from assistant.language.voice import FIRST_PERSON

LONGEST_HEAD, TELLING_TERMS = 80, 2

_HEAD = re.compile(rf"\s*([^:?.\n]{{1,{LONGEST_HEAD}}})(?:[:?.]\s|\n)\s*\S")


def opening(task: str) -> tuple[str, ...]:
    """Returns the first few terms of a task."""
    head = _HEAD.match(task)
    return tuple(terms(head[1] if head else task[:LONGEST_HEAD])[:TELLING_TERMS])


def is_framed(task: str) -> bool:
    """Whether a task opens with an instruction, so that the rest is material and not a question about the user.

    An example is "Tag this: I have lost my keys".
    """
    head = _HEAD.match(task)
    return bool(head and not FIRST_PERSON.search(head[1]))
