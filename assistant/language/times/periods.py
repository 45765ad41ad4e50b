"""Stretches of time: the one that a question asks about, and the ones that a memory names, spelt out."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from assistant.base.clock import spell_day
from assistant.language.numbers import numbers
from assistant.language.times.dates import FUTURE, Mention, is_past, mentions, without_dates
from storage.records import Span

# The months in which they begin, in the northern hemisphere.
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_SEASON = re.compile(
    rf"\b(?P<side>last|this|next|in|during|over|since|before|after)(?: the)? (?P<season>{'|'.join(_SEASONS)})\b"
    r"(?: (?:of )?(?P<year>(?:19|20)\d\d))?",
    re.IGNORECASE | re.ASCII,
)
_LATELY = re.compile(
    r"\b(?:last|past) (?P<count>\d{1,3}|[a-z]{3,7}|couple of) (?P<unit>day|week|month)s\b", re.IGNORECASE | re.ASCII
)
_THE_PAST = re.compile(r"\b(?:past|in the last) (?P<unit>week|month|year)\b", re.IGNORECASE | re.ASCII)
_OF_MINE = re.compile(r"\b(?:my|our|the) (?P<unit>day|week|month|year)\b", re.IGNORECASE | re.ASCII)
_RANGE = re.compile(r"\b(?:between|from) (.+?) (?:and|to|until) (.+)", re.IGNORECASE)
_YEARLY = re.compile(r"\b(?:birthday is|anniversary is|every year|each year)\b", re.IGNORECASE)
_OPEN_ENDED = re.compile(r"\b(?:(?P<before>before|until|prior to)|after|since)\b", re.IGNORECASE)
_NEXT_TO = re.compile(r"(?:day|week|weekend|night|evening) (?:before|after) (?:the )?$", re.IGNORECASE)
_ASKS_OF_THE_PAST = re.compile(r"\b(?:did|was|were|had|happened|been)\b", re.IGNORECASE)
_VAGUE_TIME = re.compile(
    r"\b(?:previous(?:ly)?|former(?:ly)?|current(?:ly)?|(?:right )?now|still|these days|back)\b"
    r"|\b(?:before|after|until)\b[^,.]*",
    re.IGNORECASE,
)
# What `with_dates_spelt_out` adds, which a reply may repeat.
_SPELT_OUT = re.compile(r" \((?:the week(?:end)? \w+ )?(?:\d\d? )?(?:[A-Z][a-z]+ )?\d{4}\)")
WEEK = timedelta(days=7)
A_FEW = 3


class Period(NamedTuple):
    first: date
    last: date

    def overlaps(self, other: "Period") -> bool:
        return self.first <= other.last and other.first <= self.last


def period_of(iso: str) -> Period:
    """The whole of an ISO day, week, month or year."""
    if "W" in iso:
        return Period(monday := date.fromisoformat(iso), monday + timedelta(6))
    first = date.fromisoformat(f"{iso}-01-01"[:10])
    return Period(first, first + {4: relativedelta(month=12, day=31), 7: relativedelta(day=31)}.get(len(iso), WEEK * 0))


def period_named(sentence: str, said: date) -> Period | None:
    mention = next(mentions(sentence, said), None)
    return mention and extent_of(mention, sentence, said)


def period_so_far(request: str, today: date) -> Period | None:
    """Reads "my week" as the seven days up to today, and a day, a month or a year likewise."""
    if not (found := _OF_MINE.search(request)):
        return None
    return Period(today - relativedelta(**{f"{found['unit'].lower()}s": 1}) + timedelta(1), today)  # type: ignore[arg-type]


def period_asked(question: str, today: date) -> Period | None:
    if found := _SEASON.search(question):
        return _opened(_season(found, today), question, found.span())
    if found := _LATELY.search(question):
        count = int(next(iter(numbers(found["count"])), A_FEW))
        return Period(today - timedelta(count * {"d": 1, "w": 7, "m": 31}[found["unit"][0].lower()]), today)
    if found := _THE_PAST.search(question):
        return Period(today - relativedelta(**{f"{found['unit'].lower()}s": 1}), today)  # type: ignore[arg-type]
    backwards = is_past(question) or (bool(_ASKS_OF_THE_PAST.search(question)) and not FUTURE.search(question.lower()))
    if found := _RANGE.search(question):
        start, end = (next(mentions(f"in {part}", today, backwards), None) for part in found.groups())
        if start and end and (first := period_of(start.iso).first) <= (last := period_of(end.iso).last):
            return Period(first, last)
    # After "before" or "as of", a bare month is a date too.
    text = re.sub(r"\b(before|after|during|between|around|to) (?=[A-Z]|\d{4}\b)", r"\1 in ", question)
    if not (mention := next(mentions(text, today, backwards), None)):
        return None
    period, prefix = extent_of(mention, text, today), text[: mention.span[0]]
    if _NEXT_TO.search(prefix.removesuffix("in ")):
        return Period(period.first - WEEK, period.last + WEEK)
    return _opened(period, text, mention.span)


def _opened(period: Period, text: str, span: Span) -> Period:
    """ "Before" or "since", in front of the words at `span`, leaves one end open."""
    if side := _OPEN_ENDED.search(text, max(span[0] - len("prior to in "), 0), span[1]):
        return Period(date.min, period.first) if side["before"] else Period(period.first, date.max)
    return period


def spell_mention(mention: Mention, sentence: str, said: date) -> str:
    """Such as "3 April 2025", "April 2025" or "the week before 3 April 2025"."""
    first, last = period = extent_of(mention, sentence, said)
    if mention.unit == "week" and len(mention.iso) == len("2025-04"):
        side = "of" if period.overlaps(Period(said, said)) else "before" if last < said else "after"
        return f"the week {side} {spell_day(said)}"
    if mention.unit:
        return f"the {mention.unit} of {spell_day(date.fromisoformat(mention.iso))}"
    if _YEARLY.search(sentence) and f"{first:%b}".lower() in (words := sentence[slice(*mention.span)]).lower():
        return words.removeprefix("in ").rstrip(".")
    return {4: f"{first.year}", 7: f"{first:%B} {first.year}"}.get(len(mention.iso), spell_day(first))


def with_dates_spelt_out(sentence: str, said: date) -> str:
    """Puts each date beside the words for it. "Yesterday" means nothing a month later, and a model cannot reckon."""
    spelt = sentence
    for mention in sorted(mentions(sentence, said), reverse=True):
        start, end = mention.span
        end -= end == len(sentence) and sentence.endswith(".")  # "May." may be an abbreviation, and still ends it
        end += len("'s") * sentence.startswith(("'s", "’s"), end)
        spelling = spell_mention(mention, sentence, said)
        if not set(re.findall(r"\w+", spelling.lower())) <= set(re.findall(r"\w+", sentence[start:end].lower())):
            spelt = f"{spelt[:end]} ({spelling}){spelt[end:]}"
    return spelt


def without_periods(question: str) -> str:
    """Takes out the words for the time that it asks about."""
    return _SEASON.sub("", without_dates(_THE_PAST.sub("", _LATELY.sub("", question))))


def without_times(sentence: str) -> str:
    """What it says, whenever that was so."""
    return " ".join(_VAGUE_TIME.sub("", _SEASON.sub("", without_dates(_SPELT_OUT.sub("", sentence)))).split())


def extent_of(mention: Mention, sentence: str, said: date) -> Period:
    period = period_of(mention.iso)
    if not mention.unit:
        return period
    if mention.unit == "weekend":
        return Period(period.first, period.first + timedelta(1))
    side = {"last": -1, "next": 1, "this": 0}.get(sentence[mention.span[0] :][:4].lower())
    day = period.first if side is None else said + side * WEEK
    monday = day - timedelta(day.weekday())
    return Period(monday, monday + timedelta(6))


def _season(found: re.Match[str], today: date) -> Period:
    first = date(int(found["year"] or today.year), _SEASONS[found["season"].lower()], 1)
    side = found["side"].lower()
    if not found["year"]:
        starts = [first + relativedelta(years=years) for years in (1, 0, -1, -2)]
        if side == "next":
            first = min(start for start in starts if start > today)
        elif side == "this":
            first = min(starts, key=lambda start: abs(start + timedelta(45) - today))
        else:
            first = max(start for start in starts if start + relativedelta(months=3 * (side == "last")) <= today)
    return Period(first, first + relativedelta(months=3, days=-1))
