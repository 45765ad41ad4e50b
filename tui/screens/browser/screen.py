from collections.abc import Awaitable, Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer, TabbedContent

from assistant import Act, Advice, Assistant, Fact, ForgetRequest, Record
from tui.background import attempt, result_of
from tui.screens.browser.pages import PAGES, Page
from tui.screens.choice import ChoiceDialog
from tui.screens.forget import forget_after_preview
from tui.screens.text_entry import TextEntryDialog
from tui.widgets.record_details import RecordDetails
from tui.wording import counted

DONE = {"confirm": "Confirmed.", "reject": "Marked wrong. Sleep will not learn it from those messages again."}


class BrowserScreen(Screen[bool]):
    """Returns whether anything was forgotten."""

    AUTO_FOCUS = ""
    DEFAULT_CSS = "BrowserScreen TabbedContent, BrowserScreen ContentSwitcher { height: 1fr; }"
    BINDINGS = [
        Binding("escape", "close", "Back"),
        Binding("left", "turn_page(-1)", show=False),
        Binding("right", "turn_page(1)", "Page", key_display="←→"),
        Binding("slash", "search", show=False),
        Binding("e", "edit", "Edit"),
        Binding("p", "pin", "Pin"),
        Binding("c", "judge('confirm')", "Confirm"),
        Binding("w", "judge('reject')", "Wrong"),
        Binding("f", "forget", "Forget"),
        Binding("o", "toggle_profile", "Profile"),
        Binding("v", "toggle_private", "Private"),
        Binding("u", "undo", show=False),
        Binding("n", "add", show=False),
        Binding("s", "switch", show=False),
    ]

    def __init__(self, assistant: Assistant, page: str) -> None:
        super().__init__()
        self._assistant = assistant
        self._pages: list[Page] = [kind(assistant) for kind in PAGES]
        self._tabs = TabbedContent(initial=page)
        self._forgot = False

    def compose(self) -> ComposeResult:
        with self._tabs:
            yield from self._pages
        yield RecordDetails()
        yield Footer(compact=True, show_command_palette=False)

    def on_tabbed_content_tab_activated(self) -> None:
        self._page.records.focus()
        attempt(self, self._page.reload())

    async def on_record_list_moved(self) -> None:
        record = self._record
        self.query_one(RecordDetails).show(
            await result_of(self._assistant.memory.details, record.id) if record else None
        )

    def action_close(self) -> None:
        self.dismiss(self._forgot)

    def action_turn_page(self, step: int) -> None:
        self._show(self._pages[(self._pages.index(self._page) + step) % len(self._pages)])

    def action_search(self) -> None:
        self._show(self._pages[0])
        self.call_after_refresh(self._pages[0].query_one("Input").focus)

    def action_pin(self) -> None:
        self._act("unpin" if isinstance(self._record, Fact) and self._record.pinned else "pin")

    def action_judge(self, verdict: Act) -> None:
        self._act(verdict)

    async def action_toggle_profile(self) -> None:
        listed = self._record in await result_of(self._assistant.memory.profile)
        self._act("remove from profile" if listed else "add to profile")

    def action_toggle_private(self) -> None:
        if record := self._record:
            self._change(
                result_of(self._assistant.memory.mark_private, [record.id], not getattr(record, "private", False))
            )

    def action_edit(self) -> None:
        async def edit(record: Record, store: Callable[[str, str], object]) -> None:
            text = await self.app.push_screen_wait(TextEntryDialog(f"Edit the {record.kind}", record.text))
            if text and text != record.text:
                await result_of(store, record.id, text)

        if isinstance(self._record, Fact):
            self._change(edit(self._record, self._assistant.memory.edit_fact))
        elif isinstance(self._record, Advice):
            self._change(edit(self._record, self._assistant.learning.edit))
        else:
            self.notify("Only a fact, a template, a lesson or a skill can be edited.")

    def action_switch(self) -> None:
        if isinstance(advice := self._record, Advice):
            self._change(result_of(self._assistant.learning.switch, advice.id, advice.switched_off))

    def action_add(self) -> None:
        async def add() -> None:
            if text := await self.app.push_screen_wait(TextEntryDialog("Remember", "")):
                await result_of(self._assistant.memory.remember, text)

        self._change(add())

    def action_forget(self) -> None:
        async def forget(record: Record) -> None:
            self._forgot |= await forget_after_preview(self, self._assistant, ForgetRequest((record.id,)))

        if self._record:
            self._change(forget(self._record))

    def action_undo(self) -> None:
        async def undo(id_: str, whole_sleep: bool) -> None:
            question = "Undo all that this sleep changed? Later sleeps will not do it again."
            if (
                not whole_sleep
                or await self.app.push_screen_wait(ChoiceDialog(question, no="Cancel", yes="Undo")) == "yes"
            ):
                self.notify(f"Undid {counted(await result_of(self._assistant.sleep.undo, [id_]), 'change')}.")

        if (row := self._page.records.row) and row.undo:
            self._change(undo(row.undo, whole_sleep=row.record is None))

    @property
    def _page(self) -> Page:
        return next(page for page in self._pages if page.id == self._tabs.active)

    @property
    def _record(self) -> Record | None:
        row = self._page.records.row
        return row.record if row else None

    def _show(self, page: Page) -> None:
        self.set_focus(None)  # focus left on a hidden page would turn back to it
        self._tabs.active = str(page.id)

    def _act(self, what: Act) -> None:
        async def act(record: Record) -> None:
            await result_of(self._assistant.memory.act, record.id, what)
            self.notify(DONE.get(what, f"Done: {what}."))

        if self._record:
            self._change(act(self._record))

    def _change(self, work: Awaitable[None]) -> None:
        async def then_reload() -> None:
            await work
            await self._page.reload()

        attempt(self, then_reload())
