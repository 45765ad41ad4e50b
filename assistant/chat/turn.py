"""A message that is being answered, with all that is known of it."""

from dataclasses import dataclass

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.chat.events import Question
from assistant.reading.reading import Reading
from storage.records import Message


@dataclass(frozen=True)
class ChatTurn:
    message: Message
    question: Question
    reading: Reading
    earlier: list[Message]
    retried: Message | None = None  # the reply that the new one replaces

    def reply(self, text: str, **fields: object) -> Message:
        reply = Message(
            text=text,
            at=max(self.question.at or now(), self.message.at),
            conversation=self.message.conversation,
            role="assistant",
            parent=self.message.id,
            replaces=self.retried.id if self.retried else None,
        )
        return replace(reply, **fields)
