"""A time to come: "Friday at 9", "in ten minutes", "every other Monday evening", "morgen um halb acht"."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple, cast

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace as revised

from assistant.base.clock import YEARS
from assistant.base.recurrence import is_within_a_day, length_of, next_after
from assistant.base.zones import LOCAL, Zone
from assistant.language.locale import ENGLISH, Locale
from assistant.language.times.clock_times import take_bare_hour, take_clock, times_of_day
from assistant.language.times.dates import WEEKDAYS
from assistant.language.times.phrase import MONTH, WEEKDAY, Phrase
from assistant.language.times.words import PARTS_OF_THE_DAY, UNITS, in_plain_english
from storage.records import Repeat, Unit

LONGEST_PHRASE = 120

_UNIT = f"(?P<unit>{'|'.join(UNITS[1:])})"
_PART = f"(?:early |earlier |late )?(?P<part>{'|'.join(PARTS_OF_THE_DAY)})"
_WITH_AN_END = re.compile(
    rf"(?P<series>.*\bevery\b.*?) (?:for (?:the )?(?:next )?(?P<count>\d{{1,4}} )?{_UNIT}|until (?P<last>.+?))"
    r"(?P<clock> at .+)?"
)


class Moment(NamedTuple):
    due: datetime  # a time that the clocks skip is kept as it was said, with the offset from before
    repeat: Repeat | None = None
    names_the_day: bool = True
    names_the_hour: bool = True


def day_of(text: str, today: date, backwards: bool = False, locale: Locale = ENGLISH) -> date | None:
    """Returns the day that `text` names, if it names one and nothing else."""
    phrase = Phrase(re.sub(r"^now$", "today", in_plain_english(text[:LONGEST_PHRASE], locale)))
    with suppress(ValueError, OverflowError):
        day = phrase.take_day(today, backwards, day_first=locale != ENGLISH)
        return day if phrase.is_used_up else None
    return None


def moment_of(
    text: str, now: datetime, current: datetime | None = None, zone: Zone = LOCAL, locale: Locale = ENGLISH
) -> Moment | None:
    """Returns the time that `text` names, if it names one and nothing else. That may lie in the past.

    What `text` leaves unsaid is kept from `current`.
    """
    for each in dict.fromkeys([locale, ENGLISH]) if len(text) <= LONGEST_PHRASE else ():
        with suppress(ValueError, OverflowError, OSError):  # such as 25 o'clock
            moment = _Calendar(now, current, zone, day_first=each != ENGLISH).read(in_plain_english(text, each))
            if moment and moment.due.year in YEARS:
                return moment
    return None


@dataclass(frozen=True)
class _Calendar:
    now: datetime
    current: datetime | None
    zone: Zone
    day_first: bool

    @property
    def today(self) -> date:
        return self.zone.wall_clock(self.now).date()

    def read(self, text: str) -> Moment | None:
        if not (end := _WITH_AN_END.fullmatch(text)):
            return self._read(Phrase(text))
        moment = self._read(Phrase(end["series"] + (end["clock"] or "")))
        if not (moment and moment.repeat):
            return None
        until = self._last_moment(end["last"]) if end["last"] else self._after(end, moment.due, moment.repeat)
        return moment._replace(repeat=revised(moment.repeat, until=until)) if until and moment.due <= until else None

    def _after(self, end: re.Match[str], first: datetime, repeat: Repeat) -> datetime | None:
        unit = cast(Unit, end["unit"])
        length = length_of(int(end["count"] or 1), unit)
        if is_within_a_day(repeat.unit):
            return self.now + length
        # "Every day for 2 hours" says how long the thing itself takes.
        return None if is_within_a_day(unit) else self._end_of(first.date() + length - timedelta(1))

    def _last_moment(self, text: str) -> datetime | None:
        moment = replace(self, current=None)._read(Phrase(text))
        if not moment or moment.repeat:
            return None
        return moment.due if moment.names_the_hour else self._end_of(self.zone.wall_clock(moment.due).date())

    def _read(self, phrase: Phrase) -> Moment | None:
        repeat = self._take_repeat(phrase)
        clock = take_clock(phrase)
        found = re.search(_PART, phrase.text)
        part = found["part"] if found else None
        day = phrase.take_day(self.today, day_first=self.day_first)
        phrase.take(_PART)
        delay, is_by_the_clock = _take_delay(phrase, bool(day))
        clock = clock or (None if delay and not phrase.has("next") else take_bare_hour(phrase))
        if not (phrase.is_used_up and (repeat or delay or day or clock or part)):
            return None
        if repeat and (phrase.has("until") or is_by_the_clock):  # an end that was not understood
            return None
        if repeat and is_within_a_day(repeat.unit):
            return None if day or clock or part or delay else Moment(next_after(repeat, self.now), repeat)
        since = self.current if self.current and not phrase.has("in|from now|next") else self.now
        if is_by_the_clock and not (clock and phrase.has("before|after|earlier")):
            return None if clock or part or day not in (None, self.today) else Moment(self.zone.local(since + delay))

        shown = self.current and self.zone.wall_clock(self.current)
        times = times_of_day(clock, part, shown and shown - datetime.combine(shown, time()))
        if is_by_the_clock:  # as in "an hour before 3 tomorrow"
            times, delay = [offset + (self.now + delay - self.now) for offset in times], relativedelta()
        days = self._days(phrase, day, delay, since, has_a_time=bool(clock or part))
        if repeat:
            repeat = revised(repeat, start=self._at(days[0], times[0])[0])
            return Moment(next_after(repeat, self.now), repeat, names_the_hour=bool(clock or part))
        options = [option for each in days for offset in times for option in self._at(each, offset)]
        due = next((option for option in options if option > self.now), options[0])
        return Moment(due, None, names_the_day=bool(day or delay), names_the_hour=bool(clock or part))

    def _days(
        self, phrase: Phrase, day: date | None, delay: relativedelta, since: datetime, has_a_time: bool
    ) -> list[date]:
        """Lists the days that may be meant, the likeliest first."""
        today = self.today
        if delay and day and phrase.has("next week") and not phrase.has(f"{MONTH}|\\d+th"):
            return [today + timedelta(7 - today.weekday() + day.weekday())]
        if delay:
            return [(day or self.zone.wall_clock(since).date()) + delay]
        if day:
            by_its_name = phrase.has(f"{WEEKDAY}|weekend") and not phrase.has(f"next|{MONTH}")
            return [today, day] if day == today + timedelta(7) and by_its_name and has_a_time else [day]
        if self.current and self.current > self.now:
            return [self.zone.wall_clock(self.current).date()]
        return [today, today + timedelta(1)]

    def _take_repeat(self, phrase: Phrase) -> Repeat | None:
        weekdays = rf"(?P<weekdays>{WEEKDAY}(?:(?: and)?(?: every)? {WEEKDAY})*)"
        found = phrase.take(rf"every (?:(?P<count>\d{{1,4}}) )?(?:(?:week (?:on )?)?(?:every )?{weekdays}|{_UNIT})")
        if not found:
            return None
        if not 1 <= (count := int(found["count"] or 1)) <= 1000:
            raise ValueError(count)
        unit = cast(Unit, found["unit"] or "week")
        if unit == "month":
            phrase.take("of (?:the )?month")
        days = tuple(number for number, name in enumerate(WEEKDAYS) if name in (found["weekdays"] or ""))
        return Repeat(self.now.replace(second=0, microsecond=0), unit, count, days, zone=self.zone.name)

    def _at(self, day: date, offset: timedelta) -> list[datetime]:
        return self.zone.moments_at(datetime.combine(day, time()) + offset)

    def _end_of(self, day: date) -> datetime:
        return self._at(day, timedelta(hours=23, minutes=59))[-1]


def _take_delay(phrase: Phrase, has_a_day: bool) -> tuple[relativedelta, bool]:
    """Takes a length of time, and says whether it goes by the clock: "in 24 hours" keeps the time of day."""
    delay, is_by_the_clock = relativedelta(), False
    if has_a_day:
        phrase.take("this (?:week|month)")
    while found := phrase.take(rf"(?:next )?(?P<count>\d{{1,4}}(?:\.\d\d?)?|next) (?P<unit>{'|'.join(UNITS)})"):
        count, unit = 1.0 if found["count"] == "next" else float(found["count"]), found["unit"]
        if unit in UNITS[:3]:
            delay, is_by_the_clock = delay + timedelta(**{f"{unit}s": count}), True
        elif count.is_integer():
            delay += length_of(int(count), cast(Unit, unit))
        else:
            raise ValueError(count)
    side = phrase.take("earlier|before|ago|after") if delay else None
    return -delay if side and side[0] != "after" else delay, is_by_the_clock
