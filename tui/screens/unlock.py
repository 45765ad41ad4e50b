from textual.app import ComposeResult
from textual.widgets import Input

from assistant import EXPECTED_ERRORS, Assistant, Settings
from tui.background import result_of
from tui.screens.card import CardScreen, card, paragraph
from tui.widgets.secret_input import SecretInput
from tui.wording import failure


class UnlockScreen(CardScreen[Assistant]):
    def __init__(self, settings: Settings, passphrase: str | None) -> None:
        super().__init__()
        self._settings = settings
        self._given = passphrase

    def compose(self) -> ComposeResult:
        with card("Dormouse"):
            yield paragraph("The vault is locked.")
            yield SecretInput("Passphrase or recovery code")
            yield paragraph("Enter unlocks it.", id="feedback", classes="muted")

    def on_mount(self) -> None:
        if self._given:
            self.run_worker(self._unlock(self._given))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if not event.input.disabled:
            self.run_worker(self._unlock(event.value))

    async def _unlock(self, secret: str) -> None:
        field = self.query_one(Input)
        field.disabled = True
        self.say("Unlocking…")
        try:
            self.dismiss(await result_of(Assistant, self._settings, secret))
        except EXPECTED_ERRORS as error:
            self.say(failure(error), problem=True)
            field.disabled = False
            field.focus()
