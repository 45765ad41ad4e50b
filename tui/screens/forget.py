from msgspec.structs import replace
from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, OptionList, SelectionList, Static

from assistant import Assistant, ForgetPlan, ForgetRequest, MoreToErase
from tui.background import attempt, result_of
from tui.printable import printable
from tui.screens.card import buttons, card, paragraph
from tui.screens.dialog import Dialog
from tui.widgets.memory_line import memory_line
from tui.wording import (
    NAMES_GO,
    PARTS_GO,
    STILL_HELD,
    brought_back,
    copy_line,
    erasure,
    inside_words_line,
    left_to_others,
    source_label,
    trained_line,
)

# Drawing a list of many thousands at once would freeze the app, so it grows as the user nears its end.
LINES_AT_ONCE = 200


class ForgetDialog(Dialog[bool | ForgetPlan | ForgetRequest]):
    """Shows all that will go and, if the user agrees, stays up until it is out of memory.

    Returns whether it was erased, or a larger plan or request that has to be shown first.
    """

    AUTO_FOCUS = "#cancel"
    DEFAULT_CSS = """
    ForgetDialog OptionList { max-height: 8; text-wrap: nowrap; text-overflow: ellipsis; }
    ForgetDialog SelectionList { max-height: 4; }
    ForgetDialog #copies, ForgetDialog #names { max-height: 3; }
    ForgetDialog #parts { max-height: 5; text-wrap: wrap; }
    """

    def __init__(self, assistant: Assistant, request: ForgetRequest, plan: ForgetPlan) -> None:
        super().__init__()
        self._assistant = assistant
        self._request = request
        self._plan = plan
        self._erasing = False
        self._whole = [record for record in plan.erase if record.id not in plan.shortened]
        self._doomed = OptionList(compact=True)

    def compose(self) -> ComposeResult:
        with card("Forget", "Tab moves · Esc cancels"):
            yield paragraph(
                f"This erases {erasure(self._plan)}, and cannot be undone.{brought_back(self._plan.restore)}"
                f"{left_to_others(self._plan.shared)}",
                id="intro",
            )
            self._doomed.display = bool(self._whole)
            yield self._doomed
            if parts := [record for record in self._plan.erase if record.id in self._plan.shortened]:
                yield paragraph(PARTS_GO)
                lines = (Content.assemble((source_label(part), "dim"), printable(part.text)) for part in parts)
                yield OptionList(*lines, id="parts", compact=True)
            if self._plan.renamed:
                yield paragraph(NAMES_GO)
                yield OptionList(*map(printable, self._plan.renamed), id="names", compact=True, markup=False)
            if self._plan.keep:
                yield paragraph("These facts came from the same messages. Ticked ones stay:")
                yield SelectionList(*((memory_line(fact), fact.id, True) for fact in self._plan.keep), compact=True)
            if self._plan.trained:
                yield paragraph(trained_line(self._plan.trained))
            if self._plan.copies:
                yield paragraph(STILL_HELD)
                yield OptionList(*map(copy_line, self._plan.copies), id="copies", compact=True, markup=False)
            choices = {"cancel": "Cancel"}
            if self._plan.inside_words:
                yield paragraph(inside_words_line(self._plan.inside_words))
                choices["inside"] = "Show those too"
            yield buttons(**choices, **({} if self._plan.is_empty else {"erase": "Erase"}))

    def on_mount(self) -> None:
        self.watch(self._doomed, "scroll_y", self._list_more)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._erasing

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if self._erasing:
            return
        if event.button.id == "erase":
            self._erasing = True
            attempt(self, self._erase(), on_failure=self.dismiss)
        elif event.button.id == "inside":
            self.dismiss(replace(self._request, inside_words=True))
        else:
            self.dismiss(False)

    def _list_more(self, top_line: float) -> None:
        if (listed := self._doomed.option_count) - top_line < LINES_AT_ONCE / 2:
            self._doomed.add_options(map(memory_line, self._whole[listed : listed + LINES_AT_ONCE]))

    async def _erase(self) -> None:
        self.query_one("#intro", Static).update("Erasing…")
        self.query_one(".buttons").loading = True
        keep = [id_ for choices in self.query(SelectionList) for id_ in choices.selected]
        try:
            erased = await result_of(self._assistant.forgetting.erase, self._request, keep, self._plan.preview)
        except MoreToErase as error:  # an unticked fact took more along, or sleep has worked meanwhile
            self.notify(str(error), severity="warning")
            self.dismiss(await result_of(self._assistant.forgetting.plan, self._request, keep))
            return
        attempt(self.app, result_of(list, self._assistant.forgetting.purge()))  # the status line shows how far it is
        self.notify(f"Erased {erasure(erased)}.")
        self.dismiss(True)


async def forget_after_preview(owner: Widget, assistant: Assistant, request: ForgetRequest) -> bool:
    """Call it from a worker. Returns whether anything was erased."""
    slow = owner.set_timer(1, lambda: owner.notify("Working out what would go…"))
    try:
        plan = await result_of(assistant.forgetting.plan, request)
    finally:
        slow.stop()
    if plan.is_empty and not plan.inside_words:
        owner.notify("Nothing in memory matches that, so nothing was erased.")
        return False
    outcome: bool | ForgetPlan | ForgetRequest | None = plan
    while isinstance(outcome, ForgetPlan):
        outcome = await owner.app.push_screen_wait(ForgetDialog(assistant, request, outcome))
    if isinstance(outcome, ForgetRequest):
        return await forget_after_preview(owner, assistant, outcome)
    return bool(outcome)
