from collections.abc import Callable

from textual.app import ComposeResult
from textual.widgets import Input

from assistant import new_recovery_code
from tui.screens.card import CardScreen, card, paragraph
from tui.widgets.line_input import LineInput
from tui.wording import KEEP_THE_CODE, WRONG_ENDING, ends_code


class RecoveryCodeScreen(CardScreen[bool]):
    """Calls `adopt` with a new code, but only once the user has it: leaving earlier changes nothing."""

    DEFAULT_CSS = "#code { text-align: center; text-style: bold; color: $primary; background: $surface; padding: 1; }"

    def __init__(self, title: str, adopt: Callable[[str], object], *, optional: bool = False) -> None:
        super().__init__(optional=optional)
        self._title = title
        self._adopt = adopt
        self._code = new_recovery_code()

    def compose(self) -> ComposeResult:
        with card(self._title, self.hint):
            yield paragraph(KEEP_THE_CODE)
            yield paragraph(self._code, id="code")
            yield LineInput(placeholder="Its last four characters")
            yield paragraph("Type them from your copy, then press Enter.", id="feedback", classes="muted")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if ends_code(event.value, self._code):
            self.finish_with("Sealing the vault…", self._adopted)
        else:
            self.say(WRONG_ENDING, problem=True)
            event.input.clear()

    def _adopted(self) -> bool:
        self._adopt(self._code)
        return True
