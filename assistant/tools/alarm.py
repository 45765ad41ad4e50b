"""Lists what is coming, and rings the reminders that are due. Implements `RemindersPart` in assistant/app/interface.py.

A reminder goes on ringing, across restarts too, until the user has seen it.
"""

from collections.abc import Collection

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.recurrence import goes_on_after, next_after
from assistant.base.zones import Zone
from assistant.language.parser import Parser
from assistant.language.times.spans import days_from
from assistant.memory.store import Memory
from assistant.tools.agenda import entries
from assistant.tools.agenda_entry import AgendaEntry
from assistant.tools.finding import upcoming
from assistant.tools.reminders import USUAL_SNOOZE
from storage.records import Reminder


class Alarm:
    def __init__(self, memory: Memory, parser: Parser) -> None:
        self._memory = memory
        self._parser = parser

    def upcoming(self) -> list[Reminder]:
        return upcoming(self._memory)

    def agenda(self, days: int, zone: str | None = None) -> list[AgendaEntry]:
        local = Zone(zone)
        return entries(self._memory, self._parser, days_from(local.wall_clock(now()).date(), days), local, now())

    def ring_what_is_due(self) -> None:
        with self._memory.transaction() as transaction:
            due = [each for each in due_in(self._memory) if not each.is_prompt]
            transaction.save([replace(reminder, status="ringing") for reminder in due])

    def ringing(self) -> tuple[Reminder, ...]:
        return tuple(reminder for reminder in self.upcoming() if reminder.status == "ringing")

    def acknowledge(self, ids: Collection[str], zone: str | None = None) -> None:
        with self._memory.transaction() as transaction:
            transaction.save([after_ringing(reminder, zone) for reminder in self.ringing() if reminder.id in ids])

    def snooze(self, ids: Collection[str]) -> None:
        with self._memory.transaction() as transaction:
            rung = (reminder for reminder in self.ringing() if reminder.id in ids)
            transaction.save([replace(reminder, status="pending", due=now() + USUAL_SNOOZE) for reminder in rung])


def due_in(memory: Memory) -> list[Reminder]:
    return [each for each in upcoming(memory) if each.status == "pending" and each.due <= now()]


def after_ringing(reminder: Reminder, zone: str | None = None) -> Reminder:
    """Returns the reminder as done, or set for its next time. One ring covers all the repeats that were missed."""
    repeat = reminder.repeat and replace(reminder.repeat, zone=zone or reminder.repeat.zone)
    if repeat and goes_on_after(repeat, now()):
        return replace(reminder, status="pending", seen_at=now(), due=next_after(repeat, now()), repeat=repeat)
    return replace(reminder, status="done", seen_at=now())
