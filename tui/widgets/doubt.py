from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Button, Static

from assistant import Assistant, JournalLine
from tui.background import attempt, result_of
from tui.wording import question_about


class Doubt(VerticalGroup):
    """A question that sleep could not settle. It never takes the focus, and can be ignored."""

    DEFAULT_CSS = """
    Doubt { margin: 1 1 0 1; padding-left: 1; border-left: solid $accent; }
    Doubt Button { margin-right: 2; }
    """

    def __init__(self, assistant: Assistant, doubt: JournalLine) -> None:
        super().__init__()
        self._assistant = assistant
        self._doubt = doubt

    def compose(self) -> ComposeResult:
        yield Static(f"{question_about(self._doubt)} (Shift+Tab to answer)", markup=False)
        yield HorizontalGroup(Button("Still true", id="yes", compact=True), Button("No longer", id="no", compact=True))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        async def answer() -> None:
            await result_of(
                self._assistant.memory.act, self._doubt.record.id, "confirm" if event.button.id == "yes" else "end"
            )
            self.screen.query_one("Composer").focus()
            self.display = False

        event.stop()
        attempt(self, answer())
