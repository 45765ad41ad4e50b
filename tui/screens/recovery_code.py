from textual.app import ComposeResult
from textual.widgets import Input

from tui.screens.card import CardScreen, card, paragraph
from tui.widgets.line_input import LineInput
from tui.wording import KEEP_THE_CODE


class RecoveryCodeScreen(CardScreen[None]):
    DEFAULT_CSS = "#code { text-align: center; text-style: bold; color: $primary; background: $surface; padding: 1; }"

    def __init__(self, code: str) -> None:
        super().__init__()
        self._code = code

    def compose(self) -> ComposeResult:
        with card("2 of 3 · Recovery code"):
            yield paragraph(KEEP_THE_CODE)
            yield paragraph(self._code, id="code")
            yield LineInput(placeholder="Its last four characters")
            yield paragraph("Type them from your copy, then press Enter.", id="feedback", classes="muted")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip().upper().endswith(self._code[-4:]):
            self.dismiss()
        else:
            self.say("The code ends differently. It has no digits 0, 1 or 8.", problem=True)
            event.input.clear()
