"""A time of day: "at 9", "quarter to 6", "7 30 pm", "in the evening"."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from assistant.language.times.phrase import MONTH, Phrase
from assistant.language.times.words import PARTS_OF_THE_DAY, UNITS

# Without a time of day, the first of these that is still to come.
USUAL_HOURS = (9, 12, 15, 18, 21)

_HOUR, _HALF = r"(?P<hour>\d\d?)", r"(?: (?P<half>[ap])m)?"
_NO_AMOUNT = rf"(?! (?:{'|'.join(UNITS)}|of {MONTH})\b| {MONTH}(?! \d\d?(?:th)?\b(?![:.]| [ap]m)))"
_MINUTE = rf"(?: (?:and )?(?P<minute>\d\d){_NO_AMOUNT})?"
_RANGE = re.compile(
    r"\b(?:from|between) (\d\d?(?::\d\d)?)( [ap]m)?(?: (?:to|and|until|-) |-)(\d\d?)(?::\d\d)?( [ap]m)?(?![\w:])(?! of)"
)
_AFTER_A_MONTH = re.compile(rf"\b({MONTH} \d\d?) (?=\d\d?\b)")
_SURE_FORMS = (
    rf"(?:(?P<minute>\d\d?) minute|(?P<fives>[12]?5|[123]0)) (?P<side>past|after|to|before) (?:at )?{_HOUR}{_NO_AMOUNT}"
    rf"(?: oclock)?{_HALF}",
    rf"{_HOUR}(?: oclock| hour)? (?P<side>minus) (?P<minute>\d\d?)(?: minute)?{_HALF}",
    rf"{_HOUR}[:.](?P<minute>\d\d)(?::\d\d)?(?: oclock)?{_HALF}(?: hour)?",
    rf"{_HOUR}(?: ?(?P<minute>\d\d))?(?: oclock)? (?P<half>[ap])m",
    rf"{_HOUR} oclock{_MINUTE}{_HALF}",
    rf"at {_HOUR} hour{_MINUTE}{_HALF}",
    rf"at {_HOUR}(?P<minute>\d\d)(?: hour)?",
    rf"at {_HOUR}{_NO_AMOUNT}{_MINUTE}{_HALF}",
)


class Clock(NamedTuple):
    hour: str  # as it was written, since "06" says more than "6"
    minutes: int  # after the hour, or before it
    half: str | None  # "a" or "p"


def take_clock(phrase: Phrase) -> Clock | None:
    """Takes a time of day that cannot be part of a date. Of a stretch of hours, that is the start."""
    phrase.text = _AFTER_A_MONTH.sub(r"\1th ", _RANGE.sub(_start_of, phrase.text))
    found = next(filter(None, map(phrase.take, _SURE_FORMS)), None)
    return _clock(found) if found else None


def take_bare_hour(phrase: Phrase) -> Clock | None:
    """Takes a number that is left once the day has gone, as in "Friday 9"."""
    found = phrase.take(rf"{_HOUR}{_NO_AMOUNT}{_MINUTE}{_HALF}")
    return _clock(found) if found else None


def times_of_day(clock: Clock | None, part: str | None, kept: timedelta | None) -> list[timedelta]:
    """Lists what may be meant, the likeliest first. `kept` is the time of day of the reminder that is being moved."""
    if not clock:
        hours = [PARTS_OF_THE_DAY[part]] if part else USUAL_HOURS
        return [kept] if kept is not None and not part else [timedelta(hours=hour) for hour in hours]
    times = [timedelta(hours=hour, minutes=clock.minutes) for hour in _hours(clock, part)]
    return times if kept is None else sorted(times, key=lambda option: abs(option - kept))


def _clock(found: re.Match[str]) -> Clock:
    fields = found.groupdict()
    minutes = int(fields.get("minute") or fields.get("fives") or 0)
    if minutes > 59 or int(found["hour"]) > 24:
        raise ValueError(found[0])
    sign = -1 if fields.get("side") in ("to", "before", "minus") else 1
    return Clock(found["hour"], sign * minutes, fields.get("half"))


def _start_of(stretch: re.Match[str]) -> str:
    start, own_half, end, last_half = stretch.groups("")
    shares_the_half = int(start.partition(":")[0]) % 12 <= int(end) % 12
    return f"at {start}{own_half or last_half * shares_the_half}"


def _hours(clock: Clock, part: str | None) -> Iterator[int]:
    hour = int(clock.hour)
    is_late = part in ("night", "tonight") and hour % 12 < 5 and clock.half != "p"
    if hour > 12:
        yield hour
    elif is_late:
        yield hour % 12 + 24
    elif clock.half:
        yield hour % 12 + 12 * (clock.half == "p")
    elif part:
        yield hour if part == "lunchtime" and hour > 9 else hour % 12 + 12 * (part != "morning")
    elif clock.hour.startswith("0"):
        yield hour
    else:  # nobody means the small hours without saying so
        yield from (option for option in (hour, hour + 12) if 7 <= option < 24)
