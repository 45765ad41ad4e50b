"""Answers the scheduled prompts that are due, each in a conversation of its own."""

import time
from collections import Counter
from contextlib import closing
from threading import Event

from msgspec.structs import replace

from assistant.base.cancelling import CancelScope
from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.base.text import one_line
from assistant.base.zones import local_zone_name
from assistant.chat.chat import Chat
from assistant.chat.events import Answered, Question
from assistant.memory.conversations import TITLE_CHARACTERS
from assistant.memory.privacy import withheld_in
from assistant.memory.store import Memory
from assistant.tools.alarm import after_ringing, due_in
from models.errors import Cancelled, ModelError
from storage.records import Message, Reminder, Title, new_id

QUIET_SECONDS, RETRY_SECONDS, TRIES = 20, 600, 3
NOT_DONE = "A scheduled prompt can only read, so I did not do that."
FAILED = "I could not answer this. {}"


class ScheduledPrompts:
    def __init__(self, memory: Memory, chat: Chat, replies: CancelScope) -> None:
        self._memory = memory
        self._chat = chat
        self._running = CancelScope(replies)
        self._quiet_from = 0.0
        self._retry_at: dict[str, float] = {}
        self._failures: Counter[str] = Counter()

    def give_way(self) -> None:
        """Stops the prompt in hand, which stays due, and starts none until the user has paused."""
        self._quiet_from = time.monotonic() + QUIET_SECONDS
        self._running.stop()

    def answer_what_is_due(self) -> None:
        for prompt in (each for each in due_in(self._memory) if each.is_prompt):
            with self._running.task() as stop:
                if time.monotonic() < max(self._quiet_from, self._retry_at.get(prompt.id, 0)):
                    continue
                self._retry_at[prompt.id] = time.monotonic() + RETRY_SECONDS  # holds after a failure of any kind
                reply = self._reply_to(prompt, stop)
            if reply and not stop.is_set():
                self._keep(prompt, reply)
            if reply or stop.is_set():
                del self._retry_at[prompt.id], self._failures[prompt.id]

    def _reply_to(self, prompt: Reminder, stop: Event) -> Message | None:
        """The turn is taken as in a private conversation, where it can change nothing."""
        zone = (prompt.repeat and prompt.repeat.zone) or local_zone_name()
        is_private = prompt.id in withheld_in(self._memory)
        question = Question(prompt.text, save=False, reads_only=True, private=is_private, zone=zone)
        try:
            with closing(self._chat.ask(question, stop)) as events:
                *_, last = events
        except (InputError, ModelError, Cancelled) as error:
            self._failures[prompt.id] += 1
            return _own_reply(FAILED.format(error)) if self._failures[prompt.id] >= TRIES else None
        return last.reply if isinstance(last, Answered) else _own_reply(NOT_DONE)

    def _keep(self, prompt: Reminder, reply: Message) -> None:
        conversation, text, memory = new_id(), prompt.text, self._memory
        # As material, since the user said it once, and not anew at each run.
        asked = Message(
            text=text,
            at=reply.at,
            sources=(prompt.id,),
            conversation=conversation,
            role="user",
            acts=("schedule",),
            pasted=((0, len(text)),),
        )
        reply = replace(reply, conversation=conversation, parent=asked.id, awaits=None)
        title = Title(
            text=one_line(text, TITLE_CHARACTERS),
            at=reply.at,
            sources=(asked.id,),
            conversation=conversation,
            unread=True,
        )
        with memory.transaction() as transaction:  # it may have been cancelled meanwhile, or a source forgotten
            if memory.get(prompt.id) == prompt and all(map(memory.get, (*reply.sources, *reply.context))):
                transaction.save([asked, reply, title, after_ringing(prompt)])


def _own_reply(text: str) -> Message:
    return Message(text=text, at=now(), conversation="", role="assistant")
