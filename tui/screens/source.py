from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from assistant import Message, Note
from tui.printable import printable
from tui.screens.card import card, paragraph
from tui.screens.dialog import Dialog
from tui.widgets.bubbles import ReplyBubble, UserBubble
from tui.wording import day_of

MESSAGES_EITHER_SIDE = 20


class SourceDialog(Dialog[None]):
    """A cited message, among those said around it, or a cited note."""

    DEFAULT_CSS = """
    SourceDialog VerticalScroll.said { height: auto; max-height: 70vh; }
    SourceDialog .said .cited { background: $secondary 30%; }
    """

    def __init__(self, cited: Message | Note, conversation: Sequence[Message]) -> None:
        super().__init__()
        self._cited = cited
        # An edit may have replaced it since.
        said: Sequence[Message | Note] = conversation if cited in conversation else [cited]
        place = said.index(cited)
        self._around = said[max(place - MESSAGES_EITHER_SIDE, 0) : place + MESSAGES_EITHER_SIDE + 1]

    def compose(self) -> ComposeResult:
        if isinstance(self._cited, Note):
            with card(f"Written on {day_of(self._cited)}", "Esc closes"), VerticalScroll(classes="said"):
                yield paragraph(printable(str(self._cited.place or "")), classes="muted")
                yield paragraph(printable(self._cited.text), classes="cited")
            return
        with card(f"Said on {day_of(self._cited)}", "Esc closes"), VerticalScroll(classes="said"):
            for message in (one for one in self._around if isinstance(one, Message)):
                bubble = UserBubble(message) if message.role == "user" else ReplyBubble(message)
                yield bubble.set_class(message == self._cited, "cited")

    def on_mount(self) -> None:
        said = self.query_one(".said")
        said.focus()
        self.call_after_refresh(said.scroll_to_center, self.query_one(".cited"), animate=False)
