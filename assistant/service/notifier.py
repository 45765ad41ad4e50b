"""Shows ringing reminders on the desktop."""

import asyncio
import logging
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cache
from threading import Event
from typing import TYPE_CHECKING

from assistant.base.clock import now
from assistant.base.recurrence import next_after
from assistant.base.text import one_line
from storage.records import Reminder

if TYPE_CHECKING:
    from desktop_notifier import DesktopNotifier

WITHOUT_ITS_TEXT = "A reminder is due"
ADVICE = "Open Dormouse, or run: dormouse reminders"
NO_DESKTOP = "A reminder could not be shown, since the desktop took no notification. The app will show it."
PATIENCE_SECONDS, RETRY_SECONDS = 5, 60


class Notifier:
    def __init__(self, log: Callable[[str], None]) -> None:
        self._log = log
        self._announced: set[Hashable] = set()
        self._retry_at = 0.0
        self.failure: str | None = None

    def announce(self, ringing: Sequence[Reminder], with_text: bool) -> None:
        """Shows each ringing reminder once, and an unanswered repeating reminder again whenever it comes round."""
        occasions = {_occasion(reminder): reminder for reminder in ringing}
        self._announced &= occasions.keys()
        for occasion, reminder in occasions.items():
            if occasion in self._announced or now().timestamp() < self._retry_at:
                continue
            # The text goes in the title, since a desktop reads markup in the body.
            if show(one_line(reminder.text, 200) if with_text else WITHOUT_ITS_TEXT, ADVICE):
                self._announced.add(occasion)
                self.failure = None
            else:  # the service may have started before the desktop
                if not self.failure:
                    self._log(NO_DESKTOP)
                self.failure, self._retry_at = NO_DESKTOP, now().timestamp() + RETRY_SECONDS


def _occasion(reminder: Reminder) -> Hashable:
    repeat = reminder.repeat
    return reminder.id, reminder.due, repeat and next_after(repeat, min(now(), repeat.until or now()))


def show(title: str, body: str) -> bool:
    """Shows a notification, and returns whether the desktop took it."""
    taken = Event()
    with suppress(Exception):  # each platform has its own kinds of error
        loop, desktop = _connection()
        loop.run_until_complete(asyncio.wait_for(desktop.send(title, body, on_dispatched=taken.set), PATIENCE_SECONDS))
    if not taken.is_set():
        _connection.cache_clear()  # the desktop may have restarted
    return taken.is_set()


@cache
def _connection() -> "tuple[asyncio.AbstractEventLoop, DesktopNotifier]":
    """Returns the connection that all notifications share, since desktop_notifier cannot close a connection."""
    from desktop_notifier import DesktopNotifier

    logging.getLogger("desktop_notifier").setLevel(logging.CRITICAL)
    return asyncio.new_event_loop(), DesktopNotifier("Dormouse", app_icon=None)
