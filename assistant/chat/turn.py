"""A message that is being answered, with all that is known of it."""

from dataclasses import dataclass

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.settings import Settings
from assistant.chat.events import Question
from assistant.memory.privacy import Audience, chat_audience
from assistant.reading.reading import Reading
from storage.records import Message, Origin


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
            origin=Origin("derived", client=self.question.client),
            conversation=self.message.conversation,
            role="assistant",
            parent=self.message.id,
            replaces=self.retried.id if self.retried else None,
        )
        return replace(reply, **fields)


def audience_of(question: Question, settings: Settings) -> Audience:
    return Audience.OTHERS if question.client else chat_audience(settings)
