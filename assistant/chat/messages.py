"""Turns a question into the message that is stored."""

from itertools import takewhile

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.base.text import checked
from assistant.base.zones import Zone
from assistant.chat.events import Question
from storage.records import Message, Origin


def new_message(question: Question, conversation: str, replaces: str | None = None) -> Message:
    return Message(
        text=checked(question.text),
        at=question.at or Zone(question.zone).local(now()),
        origin=Origin("pasted" if question.pasted else "typed", client=question.client),
        conversation=conversation,
        role="user",
        pasted=question.pasted,
        replaces=replaces,
        private=question.private,
    )


def message_for(
    question: Question, conversation: str, history: list[Message]
) -> tuple[Message, list[Message], Message | None]:
    """Returns the message to answer, the messages before it, and the reply that a retry will replace."""
    if _came_in_private(history):
        question = replace(question, private=True)
    if not question.redo:
        return new_message(question, conversation), history, None
    places = [at for at, said in enumerate(history) if said.role == "user" and question.redone in (None, said.id)]
    if not places:
        raise InputError(f"There is no message to {question.redo} yet.")
    earlier, (redone, *later) = history[: places[-1]], history[places[-1] :]
    replies = list(takewhile(lambda said: said.role == "assistant", later))
    if question.redo == "edit":
        question = replace(question, private=question.private or redone.private)
        return new_message(question, conversation, redone.id), earlier, None
    return redone, earlier, replies[-1] if replies else None


def _came_in_private(history: list[Message]) -> bool:
    """Whether a conversation was imported as private, in which case all that is added to it is private too."""
    imported = [message for message in history if message.origin.via == "imported"]
    return bool(imported) and all(message.private for message in imported)
