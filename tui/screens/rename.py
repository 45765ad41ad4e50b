from textual.app import ComposeResult
from textual.widgets import Input

from tui.screens.card import card
from tui.screens.dialog import Dialog
from tui.widgets.line_input import LineInput
from tui.wording import printable


class RenameDialog(Dialog[str]):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def compose(self) -> ComposeResult:
        with card("Rename", "Enter saves · Esc cancels"):
            yield LineInput(printable(self._title))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip() or None)
