from textual.app import ComposeResult
from textual.widgets import Input

from assistant import one_line
from tui.printable import printable
from tui.screens.card import card
from tui.screens.dialog import Dialog
from tui.widgets.line_input import LineInput


class TextEntryDialog(Dialog[str]):
    def __init__(self, title: str, text: str) -> None:
        super().__init__()
        self._title = title
        self._text = text

    def compose(self) -> ComposeResult:
        with card(self._title, "Enter saves · Esc cancels"):
            yield LineInput(printable(one_line(self._text)))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip() or None)
