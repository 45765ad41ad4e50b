"""Tells whether a message finds fault with the reply before it, and what the user wants instead."""

from collections.abc import Collection

from assistant.language.instructions import is_a_code, wording_named, wording_shown
from assistant.language.reader import Reader
from assistant.learning.cases import plain
from storage.records import Message

LEAST_CORRECTION = 0.5
# The verdict comes first. What follows may be a whole letter, written as the user wants it.
WORDS_READ = 12


def is_correction(message: Message, reply: Message, reader: Reader) -> bool:
    """Whether `message` finds fault with `reply`. A "no" to the assistant's question is only an answer."""
    chances = reader.reactions(" ".join(message.own_words.split()[:WORDS_READ]))
    was_asked = reply.text.rstrip().endswith("?")
    return chances["fault"] + (0 if was_asked else chances["refusal"]) >= LEAST_CORRECTION


def answer_in(feedback: str, known: Collection[str]) -> str | None:
    """Returns the exact answer that `feedback` gives, or None, as for "It should be shorter"."""
    if shown := wording_shown(feedback):
        return shown
    if not (named := wording_named(feedback)):
        return None
    spellings = {plain(answer).replace("_", " "): answer for answer in known}
    return spellings.get(plain(named).replace("_", " ")) or (named if is_a_code(named, feedback) else None)
