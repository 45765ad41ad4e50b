from textual.app import ComposeResult
from textual.widgets import Button

from tui.screens.card import buttons, card, paragraph
from tui.screens.dialog import Dialog


class ChoiceDialog(Dialog[str]):
    """Returns the name of the button that was pressed."""

    def __init__(self, question: str, **labels: str) -> None:
        super().__init__()
        self._question = question
        self._labels = labels

    def compose(self) -> ComposeResult:
        with card("Dormouse", "Tab moves · Esc closes"):
            yield paragraph(self._question)
            yield buttons(**self._labels)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id)
