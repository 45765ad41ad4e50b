from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Button, OptionList, SelectionList

from assistant import Assistant, ForgetPlan, ForgetRequest
from tui.background import result_of
from tui.screens.card import buttons, card, paragraph
from tui.screens.dialog import Dialog
from tui.widgets.memories import memory_line
from tui.wording import tally


class ForgetDialog(Dialog[list[str]]):
    """Shows all that will go. If the user agrees, returns the ids of the facts to keep."""

    AUTO_FOCUS = "#cancel"
    DEFAULT_CSS = """
    ForgetDialog OptionList { max-height: 8; text-wrap: nowrap; text-overflow: ellipsis; }
    ForgetDialog SelectionList { max-height: 4; }
    """

    def __init__(self, plan: ForgetPlan) -> None:
        super().__init__()
        self._plan = plan

    def compose(self) -> ComposeResult:
        with card("Forget", "Tab moves · Esc cancels"):
            yield paragraph(f"This erases {tally(self._plan.erase)}, and cannot be undone.")
            yield OptionList(*map(memory_line, self._plan.erase), compact=True)
            if self._plan.keep:
                yield paragraph("These facts came from the same messages. Ticked ones stay:")
                choices = [(memory_line(fact), fact.id, True) for fact in self._plan.keep]
                yield SelectionList(*choices, compact=True)
            yield buttons(cancel="Cancel", erase="Erase")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        kept = [id_ for choices in self.query(SelectionList) for id_ in choices.selected]
        self.dismiss(kept if event.button.id == "erase" else None)


async def forget_after_preview(screen: Widget, assistant: Assistant, request: ForgetRequest) -> bool:
    """Call it from a worker. Returns whether anything was erased."""
    plan = await result_of(assistant.plan_forgetting, request)
    if not plan.erase:
        screen.notify("Nothing in memory holds that text.")
        return False
    keep = await screen.app.push_screen_wait(ForgetDialog(plan))
    if keep is None:
        return False
    erased = await result_of(assistant.forget, request, keep)
    screen.notify(f"Erased {tally(erased.erase)}.")
    return True
