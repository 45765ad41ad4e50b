from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList

from assistant import ForgetRequest, Import
from tui.printable import printable
from tui.screens.card import card, paragraph
from tui.screens.dialog import Dialog
from tui.widgets.line_input import LineInput
from tui.wording import contents_of

LEAD = "A file, a folder or a zip: chats, mail, calendars, contacts, notes, documents, pictures or recordings."


class ImportWhatDialog(Dialog[str | ForgetRequest]):
    """Returns a path, or the request that undoes an earlier import."""

    DEFAULT_CSS = "ImportWhatDialog OptionList { max-height: 8; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, earlier: Sequence[Import]) -> None:
        super().__init__()
        self._earlier = earlier

    def compose(self) -> ComposeResult:
        with card("Import", "Enter shows a preview · Tab moves · Esc closes"):
            yield paragraph(LEAD)
            yield LineInput(placeholder="Type its path, or drop it here")
            if self._earlier:
                yield paragraph("Or undo one:", classes="muted")
                lines = (f"{one.file or one.batch} ({contents_of(one)})" for one in self._earlier)
                yield OptionList(*(Content(printable(line)) for line in lines), compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip() or None)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(ForgetRequest(imported=self._earlier[event.option_index].batch, undo=True))
