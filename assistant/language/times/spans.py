"""Finds the words of a sentence that name a time, and the days that a request for an agenda asks about."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import cast

from dateutil.relativedelta import SU, relativedelta

from assistant.base.recurrence import length_of
from assistant.base.zones import Zone
from assistant.language.locale import ENGLISH, Locale
from assistant.language.times.dates import MONTHS, WEEKDAYS, mentions
from assistant.language.times.days import take_day
from assistant.language.times.moments import LONGEST_PHRASE, Moment, day_of, moment_of
from assistant.language.times.periods import Period
from assistant.language.times.phrase import MONTH, PART, Phrase
from assistant.language.times.words import in_plain_english, kinds_of
from storage.records import Unit

MOST_WORDS_IN_A_TIME = 12
# A time may open with this many words that name none themselves, such as "every other".
LEADING_WORDS = 2

_ZONE = re.compile(r"(?:[A-Z]{1,3}T|UTC|[A-Z]\w+ time)\b")


def time_in(sentence: str, now: datetime, zone: Zone, locale: Locale) -> tuple[str, Moment] | None:
    """Returns the longest run of words that names a day or a repeat, and its time."""
    words = sentence.split()
    kinds = [kinds_of(word, locale) for word in words]
    for run in sorted(_runs(len(words)), key=lambda run: (run.start - run.stop, run.start)):
        if not (kinds[run.stop - 1] and any(kinds[run][: LEADING_WORDS + 1])):
            continue
        if _ZONE.match(" ".join(words[run.stop :])):
            continue
        text = " ".join(words[run]).rstrip(".,!?")
        if (moment := moment_of(text, now, zone=zone, locale=locale)) and _is_plain(text, moment, now, locale):
            # "Every month" is not the whole of "the first Monday of every month".
            others = (*kinds[: run.start], *kinds[run.stop :])
            return None if moment.repeat and any("weekday" in kind for kind in others) else (text, moment)
    return None


def day_in(sentence: str, said: date, locale: Locale, backwards: bool) -> str | None:
    """Returns the ISO day that the longest fitting run of a sentence's words names."""
    words = sentence.rstrip(".!?").split()
    kinds = [kinds_of(word, locale) for word in words]
    for run in sorted(_runs(len(words)), key=lambda run: (run.start - run.stop, run.start)):
        names_a_day = any(kind & {"weekday", "month name", "day", "unit"} for kind in kinds[run])
        if names_a_day and (day := day_of(" ".join(words[run]).rstrip(","), said, backwards, locale)):
            return day.isoformat()
    return None


def _is_plain(text: str, moment: Moment, now: datetime, locale: Locale) -> bool:
    """Whether words from amid a sentence surely name a time, as "40 years", "sat" and "Friday for 20" do not."""
    phrase = Phrase(in_plain_english(text, locale))
    if moment.names_the_hour and not phrase.has(rf"at \d+|\d+[:.]\d\d|am|pm|oclock|past|hour|minute|{PART}"):
        return False
    return bool(moment.repeat or any(mentions(text if locale == ENGLISH else phrase.said, now.date())))


def period_ahead(text: str, now: datetime, zone: Zone, locale: Locale) -> Period | None:
    """Returns the days that words such as "this week", "tomorrow" or "the next 10 days" stand for, from today on."""
    today = zone.wall_clock(now).date()
    if re.fullmatch(r"(?i)(?:(?:for|in|over|during) )?the next week", text):  # unlike "next week", it starts today
        return days_from(today, 7)
    for each in dict.fromkeys([locale, ENGLISH]) if len(text) <= LONGEST_PHRASE else ():
        with suppress(ValueError, OverflowError):
            phrase = Phrase(in_plain_english(text, each), each == ENGLISH)
            if period := _several_days(phrase, today) or _between_days(phrase.said, now, zone):
                return period
    if not (moment := moment_of(text, now, zone=zone, locale=locale)) or moment.repeat:
        return None
    day, phrase = zone.wall_clock(moment.due).date(), Phrase(in_plain_english(text, locale))
    if phrase.has("weekend"):
        return Period(day, day + relativedelta(weekday=SU))
    if not moment.names_the_day and not phrase.has(r"\d+"):  # "the afternoon" is today's, however late it is asked
        day = today
    return Period(today if phrase.has("^(?:until|by)") else day, day)


def days_from(first: date, count: int) -> Period:
    return Period(first, first + timedelta(count - 1))


def _several_days(phrase: Phrase, today: date) -> Period | None:
    phrase.take("rest|later|during|all")
    period = None
    if found := phrase.take(r"(?:next|for) (\d{1,3}) (hour|day|week|month)"):
        count, unit = int(found[1]), cast(Unit, found[2])
        length = timedelta(count // 24 + 1) if unit == "hour" else length_of(count, unit)
        period = Period(today, today + length - timedelta(1)) if count else None
    elif phrase.take("week of"):
        period = _whole("week", day) if (day := take_day(phrase, today)) else None
    elif found := phrase.take(rf"(?:next )?({MONTH})(?: (?:of )?(\d{{4}}))?"):
        month = MONTHS.index(found[1]) + 1
        is_next_year = month < today.month + found[0].startswith("next")
        period = _whole("month", date(int(found[2] or today.year + is_next_year), month, 1))
    elif found := phrase.take(r"(?:(next|last) |in (\d\d?) )?(week|month|year)( after next)?", "()()(?:to)?(day)()"):
        later = int(found[2] or {"next": 1, "last": -1}.get(found[1], 0)) + 2 * bool(found[4])
        period = _whole(found[3], today + length_of(later, cast(Unit, found[3])))
    if not (period and phrase.is_used_up):
        return None
    return Period(max(period.first, today), period.last) if period.last >= today else period


def _whole(unit: str, day: date) -> Period:
    first = {"week": day - timedelta(day.weekday()), "month": day.replace(day=1), "year": date(day.year, 1, 1)}
    return Period(start := first.get(unit, day), start + length_of(1, cast(Unit, unit)) - timedelta(1))


def _between_days(plain: str, now: datetime, zone: Zone) -> Period | None:
    """Reads "from Friday to Monday", and "today and tomorrow"."""
    if not (found := re.fullmatch(r"(?:between )?(.+) (?:and|or|to|until|-) (.+)", plain)):
        return None
    first, last = (moment_of(re.sub(r"\bnow$", "today", end), now, zone=zone) for end in found.groups())
    if not (first and last and first.names_the_day and last.names_the_day):
        return None
    start, end = (zone.wall_clock(moment.due).date() for moment in (first, last))
    end += timedelta(7 * (end < start and found[2] in WEEKDAYS))
    return Period(start, end) if start <= end else None


def _runs(count: int) -> Iterator[slice]:
    for start in range(count):
        yield from (slice(start, stop) for stop in range(start + 1, min(start + MOST_WORDS_IN_A_TIME, count) + 1))
