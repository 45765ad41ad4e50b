from textual.app import ComposeResult
from textual.widgets import Input

from assistant import EXPECTED_ERRORS, Assistant
from tui.background import result_of
from tui.screens.card import CardScreen, card, paragraph
from tui.wording import failure


class NewVaultScreen(CardScreen[tuple[str, str]]):
    """Returns the passphrase and the recovery code."""

    def __init__(self, passphrase: str | None) -> None:
        super().__init__()
        self._given = passphrase

    def compose(self) -> ComposeResult:
        with card("1 of 3 · Passphrase"):
            yield paragraph("Your memories are encrypted with it. Four or five unrelated words make a good one.")
            yield Input(placeholder="Passphrase", password=True, compact=True, id="first")
            yield Input(placeholder="The same again", password=True, compact=True, id="second")
            yield paragraph("Enter continues.", id="feedback", classes="muted")

    def on_mount(self) -> None:
        if self._given:
            self.run_worker(self._create(self._given))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        first, second = self.query(Input)
        if not first.value:
            self.say("The passphrase cannot be empty.", problem=True)
            first.focus()
        elif event.input is first:
            second.focus()
        elif first.value != second.value:
            self.say("The two differ. Type them again.", problem=True)
            first.value = second.value = ""
            first.focus()
        else:
            self.run_worker(self._create(first.value))

    async def _create(self, passphrase: str) -> None:
        self.say("Creating the vault…")
        self.query(Input).set(disabled=True)
        try:
            self.dismiss((passphrase, await result_of(Assistant.create_vault, passphrase)))
        except EXPECTED_ERRORS as error:
            self.say(failure(error), problem=True)
            self.query(Input).set(disabled=False).focus()
