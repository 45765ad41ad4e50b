from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static, TextArea

from assistant import EXPECTED_ERRORS, Assistant
from tui.background import result_of
from tui.failures import failure
from tui.printable import printable
from tui.screens.card import card, paragraph
from tui.screens.dialog import Dialog

ABOUT = "The model reads this before every message. Leave it empty to remove it."


class PersonaDialog(Dialog[str]):
    """Edits and saves the standing instructions, and returns them."""

    BINDINGS = [Binding("ctrl+s", "save", show=False)]
    DEFAULT_CSS = "PersonaDialog TextArea { height: 8; margin-bottom: 1; background: $panel; }"

    def __init__(self, assistant: Assistant, text: str) -> None:
        super().__init__()
        self._assistant = assistant
        self._editor = TextArea(printable(text), compact=True, highlight_cursor_line=False)

    def compose(self) -> ComposeResult:
        with card("Standing instructions", "Ctrl+S saves · Esc cancels"):
            yield self._editor
            yield paragraph(ABOUT, id="feedback", classes="muted")

    def on_mount(self) -> None:
        self._editor.move_cursor(self._editor.document.end)

    async def action_save(self) -> None:
        text = self._editor.text.strip()
        try:
            await result_of(self._assistant.chat.set_persona, text)
        except EXPECTED_ERRORS as error:
            self.query_one("#feedback", Static).add_class("problem").update(failure(error))
        else:
            self.dismiss(text)
