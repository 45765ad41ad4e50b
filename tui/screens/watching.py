from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList

from assistant import WatchedFolder
from tui.screens.card import card, paragraph
from tui.screens.dialog import Dialog
from tui.widgets.line_input import LineInput
from tui.wording import watched_line

LEAD = "A watched folder stays in memory as it changes: edits replace, and deleted files leave recall."


class WatchDialog(Dialog[str | WatchedFolder]):
    """Returns the path of a folder to watch, or a folder to stop watching."""

    DEFAULT_CSS = "WatchDialog OptionList { max-height: 10; }"

    def __init__(self, folders: Sequence[WatchedFolder]) -> None:
        super().__init__()
        self._folders = folders

    def compose(self) -> ComposeResult:
        with card("Watch a folder", "Enter chooses · Tab moves · Esc closes"):
            yield paragraph(LEAD)
            yield LineInput(placeholder="Type its path, or drop it here")
            if self._folders:
                yield paragraph("Or stop watching one:", classes="muted")
                yield OptionList(*(Content(watched_line(folder)) for folder in self._folders), compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip() or None)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._folders[event.option_index])
