"""Finds the words of a sentence that name a time, and the days that a request for an agenda asks about."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from assistant.base.zones import Zone
from assistant.language.locale import Locale
from assistant.language.times.moments import Moment, moment_of
from assistant.language.times.periods import Period, period_asked
from assistant.language.times.words import in_plain_english, kinds_of

MOST_WORDS_IN_A_TIME = 12
_DAYS_AHEAD = re.compile(r"\b(?:next|for) (\d{1,3}) (day|week|month)\b|\b(\d{1,3}) next (day|week|month)\b")


def time_in(sentence: str, now: datetime, zone: Zone, locale: Locale) -> tuple[str, Moment] | None:
    """Returns the longest run of words that names a day or a repeat, and its time."""
    words = sentence.split()
    kinds = [kinds_of(word) for word in words]
    runs = sorted(_runs(len(words)), key=lambda run: (run.start - run.stop, run.start))
    for run in runs:
        if kinds[run.start] and kinds[run.stop - 1] and any(kind - {"number"} for kind in kinds[run]):
            moment = moment_of(text := " ".join(words[run]), now, zone=zone, locale=locale)
            if moment and moment.names_the_day:
                return text.rstrip(".,!?"), moment
    return None


def period_ahead(text: str, now: datetime, zone: Zone, locale: Locale) -> Period | None:
    """Returns the days that words such as "this week", "tomorrow" or "the next 10 days" stand for."""
    plain, today = in_plain_english(text, locale), zone.wall_clock(now).date()
    if found := _DAYS_AHEAD.search(plain):
        count, unit = filter(None, found.groups())
        return days_from(today, int(count) * {"day": 1, "week": 7, "month": 31}[unit])
    moment = moment_of(text, now, zone=zone, locale=locale)
    if moment and not re.search(r"\b(?:week|weekend|month|year)$", plain):
        return Period(*[zone.wall_clock(moment.due).date()] * 2)
    plain = re.sub(r"\b(week|weekend|month|year) next\b", r"next \1", plain)
    return period_asked("in " + re.sub(r"^.*?\bthe (week|month)\b", r"this \1", plain), today)


def days_from(first: date, count: int) -> Period:
    return Period(first, first + timedelta(count - 1))


def _runs(count: int) -> Iterator[slice]:
    for start in range(count):
        yield from (slice(start, stop) for stop in range(start + 1, min(start + MOST_WORDS_IN_A_TIME, count) + 1))
