from dataclasses import dataclass

from textual.binding import Binding
from textual.content import Content
from textual.message import Message as TextualMessage
from textual.widgets import Static

from assistant import Message, Note, Recollection
from tui.widgets.memory_line import memory_line
from tui.wording import reasons


class Citation(Static, can_focus=True):
    """One memory, on one line. With the focus it also shows why it was chosen, and the messages on which it rests."""

    DEFAULT_CSS = """
    Citation {
        padding-left: 1; border-left: solid $secondary 60%; color: $text-muted;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    Citation:focus { background: $surface; border-left: heavy $secondary; text-wrap: wrap; }
    """
    BINDINGS = [
        Binding("enter", "open", "Open"),
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
    ]

    @dataclass
    class Opened(TextualMessage):
        source: Message | Note
        citation: "Citation"

    def __init__(self, memory: Recollection, query: str | None = None) -> None:
        self._folded = memory_line(memory.record, memory.quote)
        super().__init__(self._folded)
        self.memory = memory
        self.query_text = query  # of a search, as opposed to a reply

    def on_focus(self) -> None:
        lines = [self._folded]
        lines += (Content("  ↳ ") + memory_line(source) for source in self.memory.evidence)
        if self.memory.why:
            lines.append(Content.styled(f"  Why: {reasons(self.memory.why)}", "dim"))
        self.update(Content("\n").join(lines))
        self.call_after_refresh(self.scroll_visible)

    def on_blur(self) -> None:
        self.update(self._folded)

    def on_click(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        for record in (self.memory.record, *self.memory.evidence):
            if isinstance(record, Message | Note):
                self.post_message(self.Opened(record, self))
                return
