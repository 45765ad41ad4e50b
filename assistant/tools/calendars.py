"""The agenda's entries that come from imported calendars and birthdays."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time, timedelta

from assistant.base.schedules import has_a_start_at, is_at, on_the_clock, starts_between
from assistant.base.zones import Zone
from assistant.language.times.periods import Period
from assistant.memory.readable import Readable
from assistant.tools.agenda_entry import AgendaEntry
from storage.records import Note, Original, Schedule

_DAY = timedelta(days=1)


def events_in(memory: Readable, period: Period, zone: Zone) -> Iterator[AgendaEntry]:
    events = [(note, note.original) for note in memory.live(Note) if note.original and note.original.kind == "event"]
    series = {original.uid: note for note, original in events if not original.instead_of}
    events = [(note, original) for note, original in events if _stands(note, original, series.get(original.uid))]
    moved: defaultdict[str, list[datetime]] = defaultdict(list)
    for _, original in events:
        moved[original.uid] += filter(None, [original.instead_of])
    for note, original in events:
        if not (schedule := original.schedule):
            continue
        title = (note.place and note.place.heading) or note.text
        length = timedelta(minutes=schedule.minutes)
        first, last = (datetime.combine(day, time()) for day in period)
        for start in starts_between(schedule, first - length - 2 * _DAY, last + 3 * _DAY):
            if original.instead_of or not any(is_at(schedule, start, moment) for moment in moved[original.uid]):
                for day, hour in _days_of(schedule, on_the_clock(schedule, start, zone), first, last):
                    yield AgendaEntry(day.date(), hour, title, "event", note.id)


def _stands(note: Note, original: Original, series: Note | None) -> bool:
    """A moved repeat goes with its series, or when a later version of that no longer has the repeat."""
    if not (original.instead_of and series and series.original):
        return True
    schedule, is_later = series.original.schedule, series.original.version >= original.version
    is_superseded = is_later and series.origin.batch != note.origin.batch
    return schedule is not None and (not is_superseded or has_a_start_at(schedule, original.instead_of))


def _days_of(
    schedule: Schedule, start: datetime, first: datetime, last: datetime
) -> Iterator[tuple[datetime, time | None]]:
    """An event of a day or more is listed on each of its days. One that only runs past midnight is not."""
    length = timedelta(minutes=schedule.minutes)
    day, opening = max(datetime.combine(start, time()), first), start.date()
    while day <= last and (day.date() == opening or (length >= _DAY and day < start + length)):
        yield day, start.time() if day.date() == opening and not schedule.is_all_day else None
        day += _DAY
