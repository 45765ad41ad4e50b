from datetime import date, datetime

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList

from assistant import Assistant, ForgetRequest, folded, period_meant
from tui.background import result_of
from tui.printable import printable
from tui.screens.card import card
from tui.screens.dialog import Dialog
from tui.widgets.line_input import LineInput
from tui.wording import contents_of

MOST_LISTED = 200
Option = tuple[str, str, ForgetRequest]


class ForgetWhatDialog(Dialog[ForgetRequest]):
    """Offers the people, imports and conversations that fit what is typed, and the text or period that it is."""

    DEFAULT_CSS = "ForgetWhatDialog OptionList { height: 12; text-wrap: nowrap; text-overflow: ellipsis; }"
    BINDINGS = [Binding("down", "move(1)"), Binding("up", "move(-1)")]

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant
        self._known: list[Option] = []
        self._listed: list[Option] = []

    def compose(self) -> ComposeResult:
        with card("Forget what?", "Enter shows what would go · Esc closes"):
            yield LineInput(placeholder="A text, a name, or a period such as last week")
            yield OptionList(compact=True)

    async def on_mount(self) -> None:
        self.query_one(OptionList).can_focus = False
        self._known = await result_of(_known_choices, self._assistant)
        self.on_input_changed()

    def on_input_changed(self) -> None:
        text = self.query_one(Input).value.strip()
        fitting = [choice for choice in self._known if folded(text) in folded(choice[1])]
        self._listed = [*_typed_choices(text), *fitting[:MOST_LISTED]]
        options = self.query_one(OptionList)
        options.set_options(Content.assemble((f"{kind:<14}", "dim"), printable(name)) for kind, name, _ in self._listed)
        options.highlighted = 0 if self._listed else None

    def on_input_submitted(self) -> None:
        self.query_one(OptionList).action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._listed[event.option_index][2])

    def action_move(self, step: int) -> None:
        options = self.query_one(OptionList)
        (options.action_cursor_down if step > 0 else options.action_cursor_up)()


def _known_choices(assistant: Assistant) -> list[Option]:
    imports = (
        ("Import", f"{one.file or one.batch} ({contents_of(one)})", ForgetRequest(imported=one.batch))
        for one in assistant.imports.listed()
    )
    people = (
        ("Person", one.name, ForgetRequest(person=one.name)) for one in assistant.memory.people() if one.name != "me"
    )
    talks = (("Conversation", one.title, ForgetRequest(conversation=one.id)) for one in assistant.chat.conversations())
    return [*imports, *people, *talks]


def _typed_choices(text: str) -> list[Option]:
    if not text:
        return []
    literal = ("All that holds", f"“{text}”", ForgetRequest(matching=text))
    if period := period_meant(text, datetime.now().astimezone().date()):
        days = " to ".join("…" if day in (date.min, date.max) else f"{day.day} {day:%B %Y}" for day in period)
        return [("Period", days, ForgetRequest(period=period)), literal]
    return [literal, ("All about", text, ForgetRequest(person=text))]
