"""Puts reminders, their times and the agenda into words for the user."""

import itertools
from datetime import datetime

from babel.lists import format_list

from assistant.base.recurrence import goes_on_after, is_within_a_day
from assistant.base.zones import LOCAL, Zone
from assistant.language.locale import ENGLISH, Locale
from assistant.tools.agenda_entry import AgendaEntry
from storage.records import Reminder, Repeat

WORKING_DAYS = tuple(range(5))


def described(reminder: Reminder, zone: Zone = LOCAL, locale: Locale = ENGLISH) -> str:
    """Returns a reminder's text, time and repeats."""
    text = locale.say("answer “{}”", reminder.text) if reminder.is_prompt else reminder.text
    first = locale.say("{}, on {}", text, spell_time(reminder.due, zone, locale))
    if not ((repeat := reminder.repeat) and goes_on_after(repeat, reminder.due)):
        return first
    series = locale.say("{}, then {}", first, _spell_repeat(repeat, locale))
    if not (until := repeat.until):
        return series
    last = spell_time(until, zone, locale) if is_within_a_day(repeat.unit) else locale.day(zone.local(until))
    return locale.say("{} until {}", series, last)


def spell_agenda(found: list[AgendaEntry], locale: Locale = ENGLISH) -> str:
    lines = []
    for day, its in itertools.groupby(found, lambda entry: entry.day):
        lines.append(locale.weekday_and_day(day))
        lines += [f"• {entry.time:%H:%M} {entry.text}" if entry.time else f"• {entry.text}" for entry in its]
    return "\n".join(lines)


def spell_time(moment: datetime, zone: Zone, locale: Locale) -> str:
    """Spells a moment by the zone's clock, and says which is meant if the clock shows that time twice."""
    local = zone.wall_clock(moment)
    spelt = locale.say("{} at {}", locale.weekday_and_day(local), f"{local:%H:%M}")
    first, *second = zone.moments_at(local)
    if not second:
        return spelt
    if moment == first:
        return locale.say("{} (before the clocks go back)", spelt)
    return locale.say("{} (after the clocks go back)", spelt)


def _spell_repeat(repeat: Repeat, locale: Locale) -> str:
    one, several = {
        "minute": (locale.say("every minute"), locale.say("every {} minutes", repeat.count)),
        "hour": (locale.say("every hour"), locale.say("every {} hours", repeat.count)),
        "day": (locale.say("every day"), locale.say("every {} days", repeat.count)),
        "week": (locale.say("every week"), locale.say("every {} weeks", repeat.count)),
        "month": (locale.say("every month"), locale.say("every {} months", repeat.count)),
        "year": (locale.say("every year"), locale.say("every {} years", repeat.count)),
    }[repeat.unit]
    if not repeat.weekdays:
        return one if repeat.count == 1 else several
    days = format_list([locale.weekday(day) for day in repeat.weekdays], locale=locale.language)
    if repeat.count > 1:
        return locale.say("{} on {}", several, days)
    return locale.say("every weekday") if repeat.weekdays == WORKING_DAYS else locale.say("every {}", days)
