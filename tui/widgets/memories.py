from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from assistant import Recollection, Record, one_line
from tui.wording import day_of, label_of, printable

SHOWN_CHARACTERS = 500


def memory_line(record: Record, excerpt: str | None = None) -> Content:
    text = printable(one_line(excerpt or record.text, SHOWN_CHARACTERS))
    return Content.assemble((f"{day_of(record)} · {label_of(record)} · ", "dim"), text)


class Memories(Static, can_focus=True):
    """The memories that a reply was given. Unfolded, it also shows the messages on which they rest."""

    DEFAULT_CSS = """
    Memories { padding-left: 1; border-left: solid $secondary 60%; color: $text-muted; }
    Memories:focus { background: $surface; border-left: heavy $secondary; }
    Memories.folded { text-wrap: nowrap; text-overflow: ellipsis; }
    """
    BINDINGS = [Binding("enter,space", "toggle_fold", "Unfold")]

    def __init__(self, memories: Sequence[Recollection]) -> None:
        super().__init__(classes="folded")
        self._memories = memories
        self._fill()

    def on_click(self) -> None:
        self.action_toggle_fold()

    def action_toggle_fold(self) -> None:
        self.toggle_class("folded")
        self._fill()
        self.call_after_refresh(self.scroll_visible)

    def _fill(self) -> None:
        lines = []
        for memory in self._memories:
            lines.append(memory_line(memory.record, memory.excerpt))
            if not self.has_class("folded"):
                lines += (Content("  ↳ ") + memory_line(source) for source in memory.evidence)
        self.update(Content("\n").join(lines))
