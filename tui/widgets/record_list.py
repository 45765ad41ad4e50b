from collections.abc import Sequence
from dataclasses import dataclass

from textual import message
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from assistant import Record

MOST_ROWS = 500


@dataclass(frozen=True)
class Row:
    line: Content
    record: Record | None = None
    undo: str | None = None  # the change, or the whole sleep, that this row stands for


class RecordList(OptionList):
    """Rows that stand for records. It keeps its place when it is filled again."""

    DEFAULT_CSS = "RecordList { height: 1fr; max-height: 100%; text-wrap: nowrap; text-overflow: ellipsis; }"

    class Moved(message.Message):
        pass

    def __init__(self, empty: str) -> None:
        super().__init__(compact=True)
        self._empty = empty
        self._rows: Sequence[Row] = []

    @property
    def row(self) -> Row | None:
        index = self.highlighted
        return self._rows[index] if index is not None and index < len(self._rows) else None

    def fill(self, rows: Sequence[Row]) -> None:
        place, self._rows = self.highlighted or 0, rows[:MOST_ROWS]
        note = f"… and {len(rows) - MOST_ROWS:,} more" if len(rows) > MOST_ROWS else "" if rows else self._empty
        self.set_options([*(row.line for row in self._rows), *([Option(note, disabled=True)] if note else [])])
        self.highlighted = min(place, len(self._rows) - 1) if rows else None
        self.post_message(self.Moved())

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        event.stop()
        self.post_message(self.Moved())
