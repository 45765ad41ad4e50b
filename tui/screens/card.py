"""The frame shared by dialogs, and by the screens that hide the chat."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalScroll
from textual.screen import Screen
from textual.widgets import Button, Input, Static

from assistant import EXPECTED_ERRORS
from tui.background import result_of
from tui.failures import failure

T = TypeVar("T")


class CardScreen(Screen[T | None]):
    """Esc closes an optional one, with None."""

    BINDINGS = [Binding("escape", "cancel", show=False)]

    def __init__(self, *, optional: bool = False) -> None:
        super().__init__()
        self._optional = optional
        self._working = False
        self.hint = "Esc cancels" if optional else "Ctrl+Q quits"

    def action_cancel(self) -> None:
        if self._optional and not self._working:
            self.dismiss(None)

    def say(self, text: str, *, problem: bool = False) -> None:
        """Shows `text` in the screen's `#feedback` line."""
        line = self.query_one("#feedback", Static)
        line.update(text)
        line.set_class(problem, "problem")

    def finish_with(self, doing: str, work: Callable[[], T]) -> None:
        """Closes with the result of `work`, which runs on a thread. If it fails, the field takes another try."""
        field = self.query_one(Input)

        async def run() -> None:
            try:
                self.dismiss(await result_of(work))
            except EXPECTED_ERRORS as error:
                self.say(failure(error), problem=True)
                self._working = field.disabled = False
                field.focus()

        if not self._working:
            self._working = field.disabled = True
            self.say(doing)
            self.run_worker(run())


@contextmanager
def card(title: str, hint: str = "Ctrl+Q quits") -> Iterator[None]:
    with VerticalScroll(classes="card", can_focus=False) as frame:
        frame.border_title, frame.border_subtitle = title, hint
        yield


def paragraph(text: str = "", *, id: str | None = None, classes: str = "") -> Static:
    return Static(text, markup=False, id=id, classes=classes)


def buttons(**labels: str) -> HorizontalGroup:
    """A row of buttons by id, of which the last is the main one."""
    row = [Button(label, id=name, compact=True) for name, label in labels.items()]
    row[-1].variant = "primary"
    return HorizontalGroup(*row, classes="buttons")
