from typing import cast

from textual.app import ComposeResult
from textual.widgets import Button

from assistant import Consent, ConsentAsked
from tui.printable import printable
from tui.screens.card import buttons, card, paragraph
from tui.screens.dialog import Dialog


class ConsentDialog(Dialog[Consent]):
    """Opens on "No" and takes no letters, since the user may be in the middle of typing their next message."""

    AUTO_FOCUS = "#no"
    BINDINGS = [("left", "app.focus_previous"), ("right", "app.focus_next")]

    def __init__(self, asked: ConsentAsked) -> None:
        super().__init__()
        self._asked = asked

    def compose(self) -> ComposeResult:
        with card("Run this tool?", "Tab moves · Enter chooses · Esc says no"):
            yield paragraph(printable(self._asked.call))
            if self._asked.warning:
                yield paragraph(self._asked.warning, classes="problem")
            yield buttons(no="No", once="Yes, once", always="Always for this tool")

    def on_mount(self) -> None:
        self.query_one("#always", Button).variant = "default"

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(cast(Consent, event.button.id))
