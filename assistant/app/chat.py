"""Implements `Assistant.chat` for one front end."""

from collections.abc import Callable, Generator
from contextlib import closing

from assistant.app.core import Core
from assistant.base.cancelling import CancelScope
from assistant.chat.events import ChatEvent, Consent, Question, Reasoning, Words
from assistant.memory.conversations import Conversation, list_conversations, mark_read, rename_conversation
from assistant.memory.persona import persona_in, set_persona
from storage.records import Message


class ChatControls:
    def __init__(self, core: Core, wake: Callable[[], None]) -> None:
        self._core = core
        self._wake = wake
        self._replies = CancelScope(core.replies)
        self._entered: str | None = None
        self._private_conversations: set[str] = set()
        self._has_left = False

    def ask(self, question: Question) -> Generator[ChatEvent, None, None]:
        self._wake()
        if question.conversation and not question.save:
            self._private_conversations.add(question.conversation)
        lookahead = self._core.readiness.lookahead
        lookahead.cancel(unless=question)
        try:
            with self._replies.task() as stop, closing(self._core.chat.ask(question, stop)) as events:
                for event in events:
                    if isinstance(event, Words | Reasoning):
                        lookahead.cancel()  # reading the draft now would undo the reply
                    yield event
        finally:
            if self._has_left and not question.save:  # the message was still waiting for its turn
                self._core.readiness.move(question.conversation, None)

    def anticipate(self, draft: Question) -> None:
        self._wake()
        if draft.conversation and self._core.settings.chat.read_ahead:
            self._core.readiness.lookahead.offer(draft)

    def consent(self, id_: str, consent: Consent) -> None:
        self._core.chat.server_turns.consents.answer(id_, consent)

    def stop(self) -> None:
        self._replies.stop()

    def enter(self, conversation: str) -> None:
        left, self._entered = self._entered, conversation
        self.mark_read(conversation)
        self._core.readiness.move(left, conversation)

    def leave(self) -> None:
        """Stops this front end's reply, and drops its private conversations."""
        self._has_left = True
        self.stop()
        for conversation in {self._entered, *self._private_conversations}:
            self._core.readiness.move(conversation, None)

    def conversations(self, search: str = "") -> list[Conversation]:
        return list_conversations(self._core.memory, search)

    def messages(self, conversation: str) -> list[Message]:
        return self._core.chat.history.kept(conversation)

    def mark_read(self, conversation: str) -> None:
        mark_read(self._core.memory, conversation)

    def rename(self, conversation: str, title: str) -> None:
        rename_conversation(self._core.memory, conversation, title)

    def use_model(self, model: str) -> None:
        self._core.use_model(model)

    def persona(self) -> str:
        return persona.text if (persona := persona_in(self._core.memory)) else ""

    def set_persona(self, text: str) -> None:
        set_persona(self._core.memory, text)
        self._core.chat.drop_prompts()

    def warm_up(self) -> None:
        self._core.warm_up()

    def unload_if_idle(self, minutes: float) -> None:
        core = self._core
        core.runtime.unload_if_unused(minutes * 60, lambda: core.is_busy() or bool(core.sleeper.progress))
