from textual.app import ComposeResult
from textual.widgets import Input

from tui.screens.card import CardScreen, card, paragraph
from tui.widgets.secret_input import SecretInput


class PassphraseScreen(CardScreen[str]):
    def __init__(self) -> None:
        super().__init__()
        self._first: str | None = None

    def compose(self) -> ComposeResult:
        with card("1 of 3 · Passphrase"):
            yield paragraph("Your memories are encrypted with it. Four or five unrelated words make a good one.")
            yield SecretInput("Passphrase")
            yield paragraph("Enter continues.", id="feedback", classes="muted")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._first is None:
            self._first, event.input.placeholder = event.value, "The same again"
            self.say("Type it once more.")
        elif self._first == event.value:
            self.dismiss(event.value)
        else:
            self._first, event.input.placeholder = None, "Passphrase"
            self.say("The two differ. Start again.", problem=True)
