"""Has the model read ahead of the user: the conversation that was entered last, and the message being typed."""

from contextlib import suppress

from assistant.base.cancelling import CancelScope
from assistant.chat.chat import Chat
from assistant.chat.events import Question
from assistant.chat.lookahead import Lookahead
from models.errors import Cancelled


class Readiness:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._reading = CancelScope()
        self._entered: str | None = None
        self.lookahead = Lookahead(chat.read_ahead)

    def move(self, left: str | None, entered: str | None) -> None:
        """Records that a front end has left one conversation and entered another. Either may be None."""
        if entered or left == self._entered:
            self.stop()
            self._entered = entered
        if left and left != entered:
            self._chat.leave(left)
        if entered:
            self.read()

    def read(self) -> None:
        """Has the model read the conversation that was entered last."""
        if self._entered:
            with suppress(Cancelled), self._reading.task() as stop:
                self._chat.read_ahead(Question("", self._entered), stop, fold_profile=True)

    def stop(self) -> None:
        self._reading.stop()
        self.lookahead.end()
