"""The frame shared by the screens that come before the chat."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from textual.containers import HorizontalGroup, VerticalScroll
from textual.screen import Screen
from textual.widgets import Button, Static

T = TypeVar("T")


class CardScreen(Screen[T]):
    def say(self, text: str, *, problem: bool = False) -> None:
        """Shows `text` in the screen's `#feedback` line."""
        line = self.query_one("#feedback", Static)
        line.update(text)
        line.set_class(problem, "problem")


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
