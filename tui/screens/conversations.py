from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from assistant import Assistant, Conversation, ForgetRequest
from tui.background import attempt, result_of
from tui.printable import printable
from tui.screens.card import card
from tui.screens.dialog import Dialog
from tui.screens.forget import forget_after_preview
from tui.screens.text_entry import TextEntryDialog
from tui.widgets.line_input import LineInput


class ConversationsDialog(Dialog[Conversation]):
    """Returns the conversation to resume."""

    DEFAULT_CSS = "ConversationsDialog OptionList { height: 14; text-wrap: nowrap; text-overflow: ellipsis; }"
    BINDINGS = [
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
        Binding("ctrl+r", "rename"),
        Binding("ctrl+d", "delete", priority=True),
    ]

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant
        self._listed: list[Conversation] = []
        self.changed_anything = False

    def compose(self) -> ComposeResult:
        with card("Conversations", "Enter resumes · Ctrl+R renames · Ctrl+D deletes · Esc closes"):
            yield LineInput(placeholder="Search titles and messages")
            yield OptionList(compact=True)

    def on_mount(self) -> None:
        self.query_one(OptionList).can_focus = False
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.run_worker(self._list(), group="search", exclusive=True)

    def on_input_submitted(self) -> None:
        if chosen := self._chosen:
            self.dismiss(chosen)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._listed[event.option_index])

    def action_move(self, step: int) -> None:
        options = self.query_one(OptionList)
        if self._listed:
            options.highlighted = ((options.highlighted or 0) + step) % len(self._listed)

    def action_rename(self) -> None:
        if chosen := self._chosen:
            attempt(self, self._rename(chosen))

    def action_delete(self) -> None:
        if chosen := self._chosen:
            attempt(self, self._delete(chosen))

    @property
    def _chosen(self) -> Conversation | None:
        index = self.query_one(OptionList).highlighted
        return self._listed[index] if self._listed and index is not None else None

    async def _list(self) -> None:
        self._listed = await result_of(self._assistant.chat.conversations, self.query_one(Input).value)
        options = self.query_one(OptionList)
        options.set_options([_line(found) for found in self._listed] or [Option("None found.", disabled=True)])
        options.highlighted = 0 if self._listed else None

    async def _rename(self, conversation: Conversation) -> None:
        if title := await self.app.push_screen_wait(TextEntryDialog("Rename", conversation.title)):
            await result_of(self._assistant.chat.rename, conversation.id, title)
            self.changed_anything = True
            await self._list()

    async def _delete(self, conversation: Conversation) -> None:
        if await forget_after_preview(self, self._assistant, ForgetRequest(conversation=conversation.id)):
            self.changed_anything = True
            await self._list()


def _line(conversation: Conversation) -> Content:
    details = f"{conversation.last_at:%d %b %Y} {conversation.length:>4}  "
    return Content.assemble(
        (details, "dim"), ("new  " * conversation.unread, "$text-accent"), printable(conversation.title)
    )
