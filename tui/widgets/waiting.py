from collections.abc import Callable
from typing import NamedTuple

from textual.widgets import Static

from assistant import Question, one_line
from tui.printable import printable


class Queued(NamedTuple):
    question: Question
    put_back: Callable[[], None]


class WaitingMessages(Static):
    """The messages that were sent during a reply, oldest first."""

    DEFAULT_CSS = """
    WaitingMessages {
        display: none; max-height: 3; padding: 0 2; color: $text-muted; text-wrap: nowrap; text-overflow: ellipsis;
    }
    """

    def __init__(self) -> None:
        super().__init__(markup=False)
        self.queue: list[Queued] = []

    def add(self, queued: Queued) -> None:
        self.queue.append(queued)
        self._show()

    def take(self) -> Queued | None:
        first = self.queue.pop(0) if self.queue else None
        self._show()
        return first

    def put_all_back(self) -> None:
        while self.queue:
            self.queue.pop().put_back()
        self._show()

    def _show(self) -> None:
        self.display = bool(self.queue)
        self.update("\n".join(f"Waiting: {printable(one_line(one.question.text, 200))}" for one in self.queue))
