from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.widgets import Button, Static

from assistant import Reminder, RemindersPart, local_zone_name
from tui.background import attempt, result_of
from tui.wording import reminder_line

SHOWN = 4


class Bell(HorizontalGroup):
    """The reminders that are ringing. It never takes the focus, and stays until it is answered."""

    DEFAULT_CSS = """
    Bell { display: none; margin: 1 1 0 1; padding: 0 1; background: $warning 20%; border-left: outer $warning; }
    Bell Static { width: 1fr; max-height: 6; }
    Bell Button { margin-left: 1; min-width: 8; }
    """

    def __init__(self, reminders: RemindersPart) -> None:
        super().__init__()
        self._reminders = reminders
        self._shown: Sequence[Reminder] = ()

    def compose(self) -> ComposeResult:
        yield Static(markup=False)
        yield Button("Snooze", id="snooze", compact=True)
        yield Button("Done", id="done", compact=True)

    def show(self, ringing: Sequence[Reminder]) -> None:
        for reminder in set(ringing[:SHOWN]) - set(self._shown):
            self.app.bell()
            if not self.screen.is_current:
                self.notify(reminder_line(reminder), title="Reminder", markup=False)
        self._shown, self.display = ringing[:SHOWN], bool(ringing)
        self.query_one(Static).update("\n".join([*map(reminder_line, self._shown), "(Shift+Tab to answer)"]))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        done = partial(self._reminders.acknowledge, zone=local_zone_name())
        answer = self._reminders.snooze if event.button.id == "snooze" else done
        attempt(self, result_of(answer, [reminder.id for reminder in self._shown]))
        self.screen.query_one("Composer").focus()
