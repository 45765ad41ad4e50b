"""Learns from "no, I meant a reminder". The case holds the new weights, so they go when its message is forgotten."""

from assistant.base.clock import now
from assistant.language.clause import FOLLOW_UP, likeliest
from assistant.language.head_updates import weights_for
from assistant.language.parser import Parser
from assistant.language.reader import Reader
from assistant.learning.cases import READING
from assistant.memory.store import Memory
from assistant.reading.marks import with_marks
from storage.records import Experience, Message

LEAST_MEANING, MOST_WORDS, LONGEST_REQUEST = 0.7, 12, 200
_OF_ONE_KIND = {
    "remind": ("remind", "alarm", "timer", "schedule", "reminders", "move", "reword", "snooze", "cancel"),
    "add": ("add", "tick", "read", "rename", "clear"),
    "todo": ("todo", "todos", "tick", "read", "clear"),
    "note": ("note", "notes", "read"),
}


def corrected_parser(parser: Parser, memory: Memory) -> Parser:
    return parser.updated([weight for case in memory.all(Experience) for weight in case.weights])


def misreading_in(
    message: Message, asked: Message, reply: Message, parser: Parser, reader: Reader
) -> tuple[str, Experience] | None:
    """Returns the act that was meant and a new case, if `message` says that `asked` was misread."""
    text = with_marks(asked)[0].strip()
    if message.pasted or len(message.text.split()) > MOST_WORDS or not 0 < len(text) <= LONGEST_REQUEST:
        return None
    meanings = reader.meanings(message.text)
    act, chances = likeliest(meanings), parser.acts(text)
    if act == "other" or meanings[act] < LEAST_MEANING or (act == "telling" and not reply.undo):
        return None
    # "No, I meant the shopping list" after a request about a list picks another list.
    is_of_that_kind = not {FOLLOW_UP, *_OF_ONE_KIND.get(act, ())}.isdisjoint(asked.acts)
    if reply.calls and is_of_that_kind:
        return None
    return act, Experience(
        text=text,
        at=now(),
        sources=(asked.id, reply.id, message.id),
        environment=READING,
        judge="user",
        outcome="failure",
        attempt=likeliest(chances),
        feedback=message.text,
        weights=weights_for(parser.read_as(text, act), chances[act]),
    )
