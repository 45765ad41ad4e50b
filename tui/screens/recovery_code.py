from textual.app import ComposeResult
from textual.widgets import Input

from assistant import EXPECTED_ERRORS, Assistant
from tui.background import result_of
from tui.screens.card import CardScreen, card, paragraph
from tui.widgets.line_input import LineInput
from tui.wording import KEEP_THE_CODE, failure


class RecoveryCodeScreen(CardScreen[None]):
    """Creates the vault, but only once the user has the code: quitting earlier leaves nothing behind."""

    DEFAULT_CSS = "#code { text-align: center; text-style: bold; color: $primary; background: $surface; padding: 1; }"

    def __init__(self, passphrase: str) -> None:
        super().__init__()
        self._passphrase = passphrase
        self._code = Assistant.new_recovery_code()

    def compose(self) -> ComposeResult:
        with card("2 of 3 · Recovery code"):
            yield paragraph(KEEP_THE_CODE)
            yield paragraph(self._code, id="code")
            yield LineInput(placeholder="Its last four characters")
            yield paragraph("Type them from your copy, then press Enter.", id="feedback", classes="muted")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip().upper().endswith(self._code[-4:]):
            self.run_worker(self._create_vault(event.input))
        else:
            self.say("The code ends differently. It has no digits 0, 1 or 8.", problem=True)
            event.input.clear()

    async def _create_vault(self, field: Input) -> None:
        self.say("Creating the vault…")
        field.disabled = True
        try:
            await result_of(Assistant.create_vault, self._passphrase, self._code)
            self.dismiss()
        except EXPECTED_ERRORS as error:
            self.say(failure(error), problem=True)
            field.disabled = False
            field.focus()
