from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from assistant import Message
from tui.screens.card import card
from tui.screens.dialog import Dialog
from tui.widgets.bubbles import ReplyBubble, UserBubble
from tui.wording import day_of

MESSAGES_EITHER_SIDE = 20


class SourceDialog(Dialog[None]):
    """A cited message, among those said around it."""

    DEFAULT_CSS = """
    SourceDialog VerticalScroll.said { height: auto; max-height: 70vh; }
    SourceDialog .said .cited { background: $secondary 30%; }
    """

    def __init__(self, cited: Message, conversation: Sequence[Message]) -> None:
        super().__init__()
        self._cited = cited
        said = conversation if cited in conversation else [cited]  # an edit may have replaced it since
        place = said.index(cited)
        self._around = said[max(place - MESSAGES_EITHER_SIDE, 0) : place + MESSAGES_EITHER_SIDE + 1]

    def compose(self) -> ComposeResult:
        with card(f"Said on {day_of(self._cited)}", "Esc closes"), VerticalScroll(classes="said"):
            for message in self._around:
                bubble = UserBubble(message) if message.role == "user" else ReplyBubble(message)
                yield bubble.set_class(message == self._cited, "cited")

    def on_mount(self) -> None:
        said = self.query_one(".said")
        said.focus()
        self.call_after_refresh(said.scroll_to_center, self.query_one(".cited"), animate=False)
