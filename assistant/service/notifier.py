"""Decides when a ringing reminder is shown on the desktop, and in what words."""

from collections.abc import Callable, Hashable, Sequence

from assistant.base.clock import now
from assistant.base.recurrence import next_after
from assistant.base.text import one_line
from assistant.service.desktop import show
from storage.records import Reminder

WITHOUT_ITS_TEXT = "A reminder is due"
ADVICE = "Open Dormouse, or run: dormouse reminders"
NO_DESKTOP = "A reminder could not be shown, since the desktop took no notification. The app will show it."
RETRY_SECONDS = 60
_JOINERS = "\u200c\u200d"  # unprintable by themselves, but part of emoji and of Persian words


class Notifier:
    def __init__(self, log: Callable[[str], None]) -> None:
        self._log = log
        self._announced: set[Hashable] = set()
        self._retry_at: dict[Hashable, float] = {}  # for each occasion, so that a refused one holds up no other

    @property
    def failure(self) -> str | None:
        return NO_DESKTOP if self._retry_at else None

    def announce(self, ringing: Sequence[Reminder], with_text: bool) -> None:
        """Shows each ringing reminder once, and an unanswered repeating reminder again whenever it comes round."""
        occasions = {_occasion(reminder): reminder for reminder in ringing}
        self._announced &= occasions.keys()
        self._retry_at = {occasion: time for occasion, time in self._retry_at.items() if occasion in occasions}
        for occasion in sorted(occasions, key=lambda occasion: self._retry_at.get(occasion, 0)):
            if occasion in self._announced or now().timestamp() < self._retry_at.get(occasion, 0):
                continue
            # The text goes in the title, since a desktop reads markup in the body.
            if not show((with_text and _title(occasions[occasion])) or WITHOUT_ITS_TEXT, ADVICE):
                if not self.failure:
                    self._log(NO_DESKTOP)
                self._retry_at[occasion] = now().timestamp() + RETRY_SECONDS  # the desktop may yet start
                return  # a failure can take seconds, so the rest wait for the next call
            self._announced.add(occasion)
            self._retry_at.pop(occasion, None)


def _title(reminder: Reminder) -> str:
    """Returns the reminder's text without control characters, which D-Bus refuses and a desktop may obey."""
    return one_line("".join(sign for sign in one_line(reminder.text) if sign.isprintable() or sign in _JOINERS), 200)


def _occasion(reminder: Reminder) -> Hashable:
    repeat = reminder.repeat
    return reminder.id, reminder.due, repeat and next_after(repeat, min(now(), repeat.until or now()))
