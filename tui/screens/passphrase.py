from textual.app import ComposeResult
from textual.widgets import Input

from assistant import weakness_of
from tui.screens.card import CardScreen, card, paragraph
from tui.widgets.secret_input import SecretInput


class PassphraseScreen(CardScreen[str]):
    def __init__(self, title: str, *, optional: bool = False) -> None:
        super().__init__(optional=optional)
        self._title = title
        self._first: str | None = None

    def compose(self) -> ComposeResult:
        with card(self._title, self.hint):
            yield paragraph("Your memories are encrypted with it. Four or five unrelated words make a good one.")
            yield SecretInput("Passphrase")
            yield paragraph("Enter continues.", id="feedback", classes="muted")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        first, self._first = self._first, None
        if first == event.value:
            self.dismiss(event.value)
        elif first is not None and not weakness_of(first):
            event.input.placeholder = "Passphrase"
            self.say("The two differ. Start again.", problem=True)
        elif weakness := weakness_of(event.value):
            self._first, event.input.placeholder = event.value, "A better one, or the same again"
            self.say(f"{weakness} Type a better one or, to keep it, the same again.", problem=True)
        else:
            self._first, event.input.placeholder = event.value, "The same again"
            self.say("Type it once more.")
