"""A message that is being answered, with all that is known of it."""

from dataclasses import dataclass

from msgspec.structs import replace

from assistant.answers.briefing import Wanted
from assistant.base.clock import now
from assistant.base.settings import Settings
from assistant.chat.events import Question
from assistant.language.clause import only_tell
from assistant.memory.privacy import Audience, chat_audience
from assistant.reading.reading import Reading
from storage.records import Message, Origin

LONGEST_NEWS = 200


@dataclass(frozen=True)
class ChatTurn:
    message: Message
    question: Question
    reading: Reading
    earlier: list[Message]
    retried: Message | None = None  # the reply that the new one replaces

    @property
    def wants(self) -> Wanted | None:
        """Short news wants a word, unless it answers something that the model asked in order to help."""
        asked, reply = [None, None, *self.earlier][-2:]
        is_an_answer = asked and reply and reply.text.endswith("?") and not only_tell(asked.acts)
        if self.reading.claims == "after news" and not is_an_answer and len(self.message.text) <= LONGEST_NEWS:
            return "a word"
        if not any(only_tell(said.acts) for said in self.earlier):
            return None
        return "a text" if "writing" in self.reading.acts else "advice" if "advice" in self.reading.acts else None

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
