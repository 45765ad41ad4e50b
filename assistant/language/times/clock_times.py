"""A time of day: "at 9", "quarter to 6", "7 30 pm", "in the evening"."""

import re
from datetime import timedelta
from typing import NamedTuple

from assistant.language.times.phrase import PART, UNIT, Phrase

# Without a time of day, the first of these that is still to come.
USUAL_HOURS = (9, 12, 15, 18, 21)
# Nobody means an earlier hour without saying so.
EARLIEST = timedelta(hours=7)
# "At night" reaches past midnight up to this hour.
DAWN = 5


class _Hours(NamedTuple):
    early: int
    usual: int
    late: int
    allowed: range  # counted on past midnight


_PARTS = {
    "morning": _Hours(7, 9, 11, range(12)),
    "lunchtime": _Hours(12, 12, 13, range(11, 16)),
    "afternoon": _Hours(13, 15, 17, range(12, 24)),
    "evening": _Hours(17, 18, 21, range(16, 25)),
    "night": _Hours(19, 20, 22, range(12 + DAWN, 24 + DAWN)),
}
_PARTS |= {"tonight": _PARTS["night"], "am": _PARTS["morning"], "pm": _PARTS["afternoon"]}

_HOUR, _HALF = rf"(?P<hour>\d\d?)(?! {UNIT})", r"(?: (?P<half>[ap])m)?"
_OFFSET = r"(?:(?P<minute>\d\d?)(?: minute|(?= past))|(?P<fives>[12]?5|[123]0))"
_STRETCH = re.compile(
    r"(?P<lead>(?:from|between|of) (?:at )?)?(?<![\d:./-])(?P<start>\d\d?(?:[:.]\d\d)?)"
    r"(?P<own> [ap]m| oclock(?: \d\d)?)?"
    r"(?: (?P<link>to|and|until|-|at)(?: at)? |-)(?P<end>\d\d?)(?:[:.]\d\d)?(?P<last> [ap]m| oclock(?: \d\d)?)?"
    rf"(?!\S| {UNIT})"
)
# These hold words that would otherwise be taken for a length of time.
_COUNTED_FORMS = (
    rf"{_OFFSET} (?P<side>past|after|to|until|before) (?:at )?{_HOUR}(?::00)?(?: oclock)?{_HALF}",
    r"(?P<minute>\d\d?)(?: minute)? (?P<side>past)(?: the hour)?(?! \d)",
    r"(?P<fives>[12]?5|[12]0) (?P<side>to)(?: the hour)?$",
    r"(?P<hour>\d\d?)[:.]?(?P<minute>\d\d) hour(?<!\.\d\d hour)(?<!in \d\d\d hour)(?! later| earlier)",
    rf"{_HOUR} oclock (?P<minute>\d\d?)(?: minute)?(?! {UNIT}| before| after| earlier| later){_HALF}",
)
# In English, "8 and 10" is two times.
_HOUR_AND_MINUTES = rf"{_HOUR}(?::00| oclock)? (?:(?P<side>minus)|and) (?P<minute>\d\d?)(?: minute)?(?! {UNIT}){_HALF}"
_PLAIN_FORMS = (
    rf"(?P<hour>\d\d?)[:. ](?P<minute>\d\d)(?::00)?(?: oclock)?{_HALF}",
    r"(?P<hour>\d\d?)(?P<minute>\d\d)? (?:oclock )?(?P<half>[ap])m",
    r"(?:at |(?!20[2-9]\d))(?P<hour>\d\d?)(?P<minute>\d\d)(?: oclock)?",
    rf"{_HOUR} oclock",
    rf"at {_HOUR}",
)
_BARE_HOUR = rf"(?<!\d ){_HOUR}(?! (?:to|until|and|of)\b(?! (?:the )?{PART}))"


class Clock(NamedTuple):
    hour: str | None  # as it was written, since "06" says more than "6". "Ten past" has none
    minutes: int  # after the hour, or before it
    half: str | None  # "a" or "p"


class Part(NamedTuple):
    name: str
    edge: str | None  # "early" or "late"


def take_counted_clock(phrase: Phrase) -> Clock | None:
    """Takes a time such as "10 minutes past 5" or "1630 hours", and leaves only the start of a stretch of hours."""
    phrase.text = _STRETCH.sub(_start_of, phrase.text)
    return _clock(phrase.take(*_COUNTED_FORMS, *[_HOUR_AND_MINUTES] * (not phrase.is_english)))


def take_plain_clock(phrase: Phrase, may_be_bare: bool) -> Clock | None:
    """Takes a time from the numbers that are left once the day and any length of time have gone."""
    return _clock(phrase.take(*_PLAIN_FORMS, *[_BARE_HOUR] * may_be_bare))


def take_part(phrase: Phrase) -> Part | None:
    edge = phrase.take("early|late")
    if not (found := phrase.take(PART, "am|pm")):
        return Part("morning" if edge[0] == "early" else "evening", edge[0]) if edge else None
    # A part may be named twice, as in "tonight at 8 in the evening".
    phrase.take("evening|night|tonight" if found[0] in ("evening", "night", "tonight") else found[0])
    return Part(found[0], edge[0] if edge else None)


def times_of_day(clock: Clock | None, part: Part | None, kept: timedelta | None, is_today: bool) -> list[timedelta]:
    """Lists what may be meant, the likeliest first. `kept` is the time of day of the reminder that is being moved."""
    if clock:
        times = [timedelta(hours=hour, minutes=clock.minutes) for hour in _hours(clock, part)]
        if not times:
            raise ValueError(clock)
        return times if kept is None else sorted(times, key=lambda option: (abs(option - kept), -option))
    if part:
        hours = _PARTS[part.name]
        usual = {"early": hours.early, "late": hours.late}.get(part.edge or "", hours.usual)
        return [timedelta(hours=hour) for hour in (usual, hours.late)[: 1 + is_today]]
    return [timedelta(hours=hour) for hour in USUAL_HOURS] if kept is None else [kept]


def _clock(found: re.Match[str] | None) -> Clock | None:
    if not found:
        return None
    fields = found.groupdict()
    minutes = int(fields.get("minute") or fields.get("fives") or 0)
    sign = -1 if fields.get("side") in ("to", "until", "before", "minus") else 1
    if minutes > 59 or (int(fields.get("hour", 0)) > 24 - (sign * minutes > 0 and not fields.get("side"))):
        raise ValueError(found[0])
    return Clock(fields.get("hour"), sign * minutes, fields.get("half"))


def _start_of(stretch: re.Match[str]) -> str:
    fields = stretch.groupdict("")
    start, end, link = int(re.split("[:.]", fields["start"])[0]), int(fields["end"]), fields["link"]
    is_marked = fields["lead"] or (fields["own"] and fields["last"] and link not in ("and", "at"))
    may_be_minutes = link in ("to", "until") and fields["start"].isdigit() and start % 5 == 0
    if not (is_marked or (link in ("", "-", "to", "until") and not may_be_minutes and 0 < (end - start) % 12 <= 6)):
        return stretch[0]
    if end > 24 or (link == "and" and not fields["lead"].startswith("between")):
        return stretch[0]
    half = fields["last"] if fields["last"].endswith("m") and start % 12 <= end % 12 else ""
    return f"at {fields['start']}{fields['own'] or half}"


def _hours(clock: Clock, part: Part | None) -> list[int]:
    if clock.hour is None:
        return [hour for hour in range(25) if not part or hour in _PARTS[part.name].allowed]
    hour = int(clock.hour)
    if clock.half:
        options = [hour % 12 + 12 * (clock.half == "p")] if hour <= 12 or clock.half == "p" else []
    else:
        options = [hour] if hour > 12 or hour == 0 else [hour, (hour + 12) % 24]
    if part and not (clock.half == "p" and part.name == "tonight" and hour < 12):
        # Both "quarter to 12 in the morning" and "12 at night" go by the hour that they end.
        allowed, back = _PARTS[part.name].allowed, clock.minutes < 0 and hour == 12 and part.name == "morning"
        return [each for option in options for each in (option, option + 24) if each - back in allowed][:1]
    if clock.half or clock.hour.startswith("0") or hour > 12:
        return options[:1]
    return [option for option in options if timedelta(hours=option, minutes=clock.minutes) >= EARLIEST]
