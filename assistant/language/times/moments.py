"""A time to come, in plain English: "Friday at 9", "in ten minutes", "every other Monday evening"."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple, cast

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from assistant.base.clock import YEARS
from assistant.base.recurrence import is_within_a_day, length_of, next_after
from assistant.base.zones import LOCAL, Zone
from assistant.language.times.dates import NUMBERS, WEEKDAYS, mentions
from storage.records import Repeat, Unit

LONGEST_PHRASE = 120
# Without a time of day, the first of these that is still to come.
USUAL_HOURS = (9, 12, 15, 18, 21)
PARTS_OF_THE_DAY = {"morning": 9, "lunchtime": 12, "afternoon": 15, "evening": 18, "night": 20, "tonight": 20}

_COUNTS = {word: count for count, word in enumerate(NUMBERS)} | {"a": 1, "an": 1, "next": 1, "other": 2}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_COUNTS |= {"a couple of": 2, "fifteen": 15} | _TENS
_COUNTS |= {
    f"{word}{joint}{NUMBERS[n]}": tens + n for word, tens in _TENS.items() for joint in " -" for n in range(1, 10)
}
_COUNT = rf"(?P<count>\d{{1,4}}|(?:{'|'.join(sorted(_COUNTS, key=len, reverse=True))})(?= ))"
_UNITS = {"m": "minute", "min": "minute", "h": "hour", "hr": "hour"}
_UNIT = r"(?P<unit>min(?:ute)?|m|h(?:ou)?r|h|day|week|month|year)s?"
_PART = f"(?P<part>{'|'.join(PARTS_OF_THE_DAY)})"
_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
_HOUR = rf"(?P<hour>\d{{1,2}}|{'|'.join(NUMBERS[1:])})"
_HALF = r"(?: ?(?P<half>[ap])m)?"
_PLAINER = {
    **{rf"\b{day[:3]}(?:{day[3:4]}|{day[3:5]})?\b\.?": day for day in WEEKDAYS},
    r"\btmrw?\b": "tomorrow",
    r"\bof the month\b|\bof (?=every\b)": "",
    r"\bhalf past\b": "30 past",
    r"\b(?:a )?quarter (?=past|to)": "15 ",
    r"\b(?:everyday|daily)\b": "every day",
    r"\bannually\b": "every year",
    r"\b(hour|week|month|year)ly\b": r"every \1",
    r"\beach\b": "every",
    r"\ba fortnight\b": "2 weeks",
    r"\bevery fortnight\b|\bfortnightly\b": "every 2 weeks",
    r"\ban hour and a half\b": "90 minutes",
    r"\bhalf an hour\b": "30 minutes",
    r"\b(?:a )?quarter of an hour\b": "15 minutes",
    r"\b(?:every weekday|(?:on )?weekdays)\b": f"every {' '.join(WEEKDAYS[:5])}",
    r"\b(?:every weekend|(?:on |at )?weekends)\b": "every saturday sunday",
    rf"\bon (?={_WEEKDAY}s\b)": "every ",
    rf"\bevery (?={_PART})": "every day ",
    r"\b(?:noon|midday)\b": "12 pm",
    r"\bmidnight\b": "24:00",
    r"\b([ap])\.m\b\.?": r"\1m",
    r"(?<!on )\bthe (?=\d{1,2}(?:st|nd|rd|th)\b)": "on the ",
    r"^(?=\d{1,2}$)": "at ",
}
_WITH_AN_END = re.compile(
    rf"(?P<series>.*\bevery\b.*?),? (?:for (?:the next )?{_COUNT} ?{_UNIT}|(?:until|till) (?P<last>.+?))"
    r"(?P<clock> at .+)?"
)
_FILLER = re.compile(r"(?:\W|\b(?:at|on|in|for|by|the|of|and|this|until|from|now|starting|later|time|another)\b)*")


class Moment(NamedTuple):
    due: datetime  # a time that the clocks skip is kept as it was said, with the offset from before
    repeat: Repeat | None = None


class _Phrase:
    """Each part is taken out as it is understood, so that what was not understood shows."""

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.lower().split()).strip(".?!")
        for wording, plainer in _PLAINER.items():
            self.text = re.sub(wording, plainer, self.text)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.search(rf"\b(?:{pattern})(?!\w)", self.text):
            self.text = f"{self.text[: found.start()]} {self.text[found.end() :]}"
        return found

    def take_day(self, today: date, backwards: bool = False) -> date | None:
        for (start, end), iso, _ in mentions(self.text, today, backwards):
            if len(iso) == len("YYYY-MM-DD"):
                self.text = f"{self.text[:start]} {self.text[end:]}"
                return date.fromisoformat(iso)
        return None

    @property
    def is_used_up(self) -> bool:
        return bool(_FILLER.fullmatch(self.text))


def day_of(text: str, today: date, backwards: bool = False) -> date | None:
    """If `text` names one day and nothing else."""
    phrase = _Phrase("today" if text.lower() == "now" else text[:LONGEST_PHRASE])
    day = phrase.take_day(today, backwards)
    return day if phrase.is_used_up else None


def moment_of(text: str, now: datetime, current: datetime | None = None, zone: Zone = LOCAL) -> Moment | None:
    """If `text` names a time and nothing else. What it leaves unsaid is kept from `current`. It may lie in the past."""
    if len(text) > LONGEST_PHRASE:
        return None
    try:
        phrase = _Phrase(text)
        end = _WITH_AN_END.fullmatch(phrase.text)
        moment = _read_with_an_end(end, now, current, zone) if end else _read(phrase, now, current, zone)
    except (ValueError, OverflowError, OSError):  # such as 25 o'clock
        return None
    return moment if moment and moment.due.year in YEARS else None


def _read_with_an_end(end: re.Match[str], now: datetime, current: datetime | None, zone: Zone) -> Moment | None:
    moment = _read(_Phrase(end["series"] + (end["clock"] or "")), now, current, zone)
    if not (moment and moment.repeat):
        return None
    if end["last"]:
        until = _last_moment(end["last"], now, zone)
    elif is_within_a_day(moment.repeat.unit):
        until = now + _length(end)
    elif is_within_a_day(_unit(end["unit"])):  # "every day for 2 hours" says how long the thing itself takes
        return None
    else:
        until = _end_of(moment.due.date() + _length(end) - timedelta(1), zone)
    return Moment(moment.due, replace(moment.repeat, until=until)) if until and moment.due <= until else None


def _last_moment(text: str, now: datetime, zone: Zone) -> datetime | None:
    if day := day_of(text, zone.wall_clock(now).date()):
        return _end_of(day, zone)
    moment = _read(_Phrase(text if text[0].isalpha() else f"at {text}"), now, None, zone)
    return moment.due if moment and not moment.repeat else None


def _read(phrase: _Phrase, now: datetime, current: datetime | None, zone: Zone) -> Moment | None:
    said, today = phrase.text, zone.wall_clock(now).date()
    repeat = _take_repeat(phrase, now, zone)
    if repeat and re.search(r" (?:until|for)\b", said):  # an end that was not understood
        return None
    clock = phrase.take(rf"{_COUNT} (?:minutes )?(?P<side>past|to) {_HOUR}{_HALF}")
    delay, is_by_the_clock = _take_delay(phrase)
    part = re.search(_PART, phrase.text)
    clock = clock or phrase.take(rf"{_HOUR}(?:[:.](?P<minute>\d\d)|(?= ?[ap]m\b)|(?: o['’]?clock)){_HALF}")
    day = phrase.take_day(today)
    if day and re.search(rf"\b{WEEKDAYS[day.weekday()]}\b", phrase.text):  # as in "Friday 3 March"
        phrase.take(_WEEKDAY)
    clock = clock or phrase.take(rf"(?:at|by|around) {_HOUR}")
    phrase.take(_PART)
    if not (phrase.is_used_up and (repeat or delay or day or clock or part)):
        return None

    since = current if current and not re.search(r"\b(?:in|from now|next)\b", said) else now
    if is_by_the_clock:
        return None if day or clock or part or repeat else Moment(zone.local(since + delay))
    if repeat and is_within_a_day(repeat.unit):
        return None if day or clock or part or delay else Moment(next_after(repeat, now), repeat)
    times = _times_of_day(clock, part and part["part"], current and zone.wall_clock(current))
    if delay and day and "next week" in said:
        days = [today + timedelta(7 - today.weekday() + day.weekday())]
    elif delay:
        days = [(day or zone.wall_clock(since).date()) + delay]
    elif day:
        by_its_name = re.search(rf"(?<!next )\b(?:{_WEEKDAY}|weekend)\b(?! \d+ \w{{3}})", said)
        may_be_today = day == today + timedelta(7) and by_its_name and (clock or part or "this" in said)
        days = [today, day] if may_be_today else [day]
    else:
        days = [zone.wall_clock(current).date()] if current and current > now else [today, today + timedelta(1)]
    if repeat:
        repeat = replace(repeat, start=_at(days[0], times[0], zone)[0])
        return Moment(next_after(repeat, now), repeat)
    options = [option for each in days for offset in times for option in _at(each, offset, zone)]
    return Moment(next((option for option in options if option > now), options[0]))


def _take_repeat(phrase: _Phrase, now: datetime, zone: Zone) -> Repeat | None:
    weekdays = rf"(?P<weekdays>{_WEEKDAY}s?(?:(?:,? and|,)? {_WEEKDAY}s?)*)"
    if not (found := phrase.take(rf"every (?:{_COUNT} )?(?:(?:week on )?{weekdays}|{_UNIT})")):
        return None
    if not 1 <= (count := _number(found["count"] or "1")) <= 1000:
        raise ValueError(count)
    days = tuple(number for number, name in enumerate(WEEKDAYS) if name in (found["weekdays"] or ""))
    return Repeat(now.replace(second=0, microsecond=0), _unit(found["unit"] or "week"), count, days, zone=zone.name)


def _take_delay(phrase: _Phrase) -> tuple[relativedelta, bool]:
    """And whether it names hours or minutes: "in 24 hours" keeps the time of day, and "in a day" need not."""
    delay, is_by_the_clock = relativedelta(), False
    while found := phrase.take(rf"(?<![.:]){_COUNT} ?{_UNIT}"):
        delay += _length(found)
        is_by_the_clock |= is_within_a_day(_unit(found["unit"]))
    return -delay if delay and phrase.take("earlier") else delay, is_by_the_clock


def _times_of_day(clock: re.Match[str] | None, part: str | None, current: datetime | None) -> list[timedelta]:
    """The likeliest first."""
    kept = current - datetime.combine(current, time()) if current else None
    if not clock:
        hours = [PARTS_OF_THE_DAY[part]] if part else USUAL_HOURS
        return [kept] if kept is not None and not part else [timedelta(hours=hour) for hour in hours]
    fields = clock.groupdict()
    if (minute := _number(fields.get("count") or fields.get("minute") or "0")) > 59:
        raise ValueError(minute)
    minute *= -1 if fields.get("side") == "to" else 1
    times = [timedelta(hours=hour, minutes=minute) for hour in _hours(clock["hour"], fields.get("half"), part)]
    return times if kept is None else sorted(times, key=lambda option: abs(option - kept))


def _hours(written: str, half: str | None, part: str | None) -> Iterator[int]:
    if (hour := _number(written)) > 24:
        raise ValueError(hour)
    if hour > 12 or (written.startswith("0") and not half):
        yield hour
    elif half:
        yield hour % 12 + 12 * (half == "p")
    elif part in ("night", "tonight") and hour % 12 < 5:
        yield hour % 12 + 24
    elif part:
        yield hour % 12 + 12 * (part != "morning")
    else:  # nobody means the small hours without saying so
        yield from (option for option in (hour, hour + 12) if 7 <= option < 24)


def _at(day: date, offset: timedelta, zone: Zone) -> list[datetime]:
    return zone.moments_at(datetime.combine(day, time()) + offset)


def _end_of(day: date, zone: Zone) -> datetime:
    return _at(day, timedelta(hours=23, minutes=59), zone)[-1]


def _length(found: re.Match[str]) -> relativedelta:
    return length_of(_number(found["count"]), _unit(found["unit"]))


def _number(written: str) -> int:
    return int(written) if written.isdigit() else _COUNTS[written]


def _unit(written: str) -> Unit:
    return cast(Unit, _UNITS.get(written, written))
