"""Works out when an event of a calendar takes place, and spells that."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import takewhile
from zoneinfo import ZoneInfo

from dateutil.rrule import rrule, rrulestr

from assistant.base.clock import YEARS, spell_day
from assistant.base.errors import InputError
from assistant.base.zones import LOCAL, Zone
from storage.records import Schedule

UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
WEEKDAYS = {"MO": "Monday", "TU": "Tuesday", "WE": "Wednesday", "TH": "Thursday", "FR": "Friday"}
WEEKDAYS |= {"SA": "Saturday", "SU": "Sunday"}
PLACES = {"1": "first ", "2": "second ", "3": "third ", "4": "fourth ", "-1": "last "}
MOST_SPELT = 10
_DAY = timedelta(days=1)


def require_sound(schedule: Schedule) -> None:
    """Refuses a schedule whose times could not be worked out, or only slowly."""
    if any(each.year not in YEARS for each in (schedule.start, *schedule.also)) or schedule.minutes > 10**7:
        raise InputError(f"its times must lie in the years {YEARS[0]} to {YEARS[-1]}, and last under 19 years")
    on_the_clock(schedule, schedule.start, LOCAL)  # raises for an unknown zone
    parts = _parts(schedule)
    if schedule.rule and (
        parts.get("FREQ") not in UNITS or "," in parts.get("BYMINUTE", "") + parts.get("BYSECOND", "")
    ):
        raise InputError("it repeats by the hour or oftener")
    if schedule.rule and (int(parts.get("INTERVAL", 1)) < 1 or not next(iter(_rule(schedule)), None)):
        raise InputError("it repeats by a rule that gives no day")


def starts_between(schedule: Schedule, first: datetime, last: datetime) -> list[datetime]:
    """Lists the starts between two times, all by the event's own clock."""
    last = min(last, schedule.until) if schedule.until else last
    repeats: Iterator[datetime] = iter(_rule(schedule) if schedule.rule else ())
    starts = {*takewhile(lambda start: start <= last, repeats)} | {schedule.start, *schedule.also}
    return sorted(start for start in starts.difference(schedule.but) if first <= start)


def has_a_start_at(schedule: Schedule, moment: datetime) -> bool:
    near = moment.replace(tzinfo=None)
    return any(is_at(schedule, start, moment) for start in starts_between(schedule, near - 2 * _DAY, near + 2 * _DAY))


def on_the_clock(schedule: Schedule, start: datetime, zone: Zone) -> datetime:
    """Returns one of the event's starts as the clock of `zone` shows it."""
    return zone.wall_clock(start.replace(tzinfo=_rules_of(schedule.zone))) if schedule.zone else start


def is_at(schedule: Schedule, start: datetime, moment: datetime) -> bool:
    """Whether `moment`, which may lack an offset, means that start."""
    if schedule.is_all_day or (moment.time() == time() and not moment.tzinfo):
        return start.date() == moment.date()
    if moment.tzinfo and schedule.zone:
        moment = moment.astimezone(_rules_of(schedule.zone))
    return start == moment.replace(tzinfo=None)


def spelt(schedule: Schedule) -> str:
    start = on_the_clock(schedule, schedule.start, LOCAL)
    end = start + timedelta(minutes=schedule.minutes) - _DAY * schedule.is_all_day
    text = f"{start:%A} {spell_day(start)}" + f" at {start:%H:%M}" * (not schedule.is_all_day)
    if end > start:
        day = f" {spell_day(end)}" * (end.date() != start.date())
        text += f" until{day}" + f" {end:%H:%M}" * (not schedule.is_all_day)
    if parts := _parts(schedule):
        count, unit = parts.get("INTERVAL", "1"), UNITS[parts["FREQ"]]
        text += f", and every {unit}" if count == "1" else f", and every {count} {unit}s"
        days = (
            re.findall(r"\+?(-?\d*)([A-Z]{2})", parts.get("BYDAY", "")) if start.date() == schedule.start.date() else []
        )
        named = (f"{PLACES.get(place or parts.get('BYSETPOS', ''), '')}{WEEKDAYS[day]}" for place, day in days)
        text += f" ({', '.join(named)})" * bool(days) + f", {parts.get('COUNT')} times" * ("COUNT" in parts)
        text += f", until {spell_day(schedule.until)}" if schedule.until else ""
    for lead, days_ in (("also", schedule.also), ("but not", schedule.but)):
        shown = (spell_day(on_the_clock(schedule, each, LOCAL)) for each in days_[-MOST_SPELT:])
        text += f", {lead} on {', '.join(shown)}" * bool(days_)
    return text


def _parts(schedule: Schedule) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=([^;]*)", (schedule.rule or "").upper()))


def _rule(schedule: Schedule) -> rrule:
    rule = rrulestr(schedule.rule or "", dtstart=schedule.start)
    assert isinstance(rule, rrule)
    return rule


@lru_cache
def _rules_of(zone: str) -> tzinfo:
    if not zone.startswith("BEGIN:"):
        return ZoneInfo(zone)
    from icalendar import Timezone

    defined = Timezone.from_ical(zone.encode())
    assert isinstance(defined, Timezone)
    rules: tzinfo = defined.to_tz(lookup_tzid=False)
    return rules
