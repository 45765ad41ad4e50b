"""Reckons with a day that was just named: its weekday, the time until it, and when or after how long a spell ends."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from assistant.answers.excerpts import Excerpt
from assistant.language.locale import ENGLISH
from assistant.language.quantities import DAYS_IN, Quantity, in_figures, quantities
from assistant.language.slips import may_correct
from assistant.language.times.dates import FUTURE, days_named, moves_a_day
from assistant.language.times.periods import Period
from assistant.language.voice import OTHERS, POINTER
from assistant.reasoning import reckon
from assistant.reasoning.remarks import Remark, in_order, with_slips_mended
from assistant.reasoning.working import Solution

LONGEST_SPELL = 50 * 365
_AGE_OR_RATE = re.compile(r" (?:old|(?:an?|per|each|every) (?:day|week|month|year))\b")
_A_NIGHT = re.compile(r"(?i)\d\S*(?: \w+)?(?: an?| per| each|/) ?night\b")
_NIGHTS = re.compile(r"(?i)\d (?:\w+ )?(?:night|day|week)s?\b(?<!a night)(?<!per night)(?<!each night)")
_FROM_TO = re.compile(r"(?i)\b(?:to|till?|until|back)\b|\d\w* ?[-–] ?\d")


class Dated(NamedTuple):
    days: list[date]
    excerpt: Excerpt


def names_a_day(excerpt: Excerpt) -> bool:
    return bool(days_named(excerpt.words, excerpt.said_on))


def lies_within(excerpt: Excerpt, period: Period) -> bool:
    return any(period.first <= day <= period.last for day in days_named(excerpt.words, excerpt.said_on))


def worked_out(kind: str, question: str, remarks: Sequence[Remark], today: date) -> Solution | None:
    """`remarks` have the likeliest to be meant first."""
    dated = list(_dated(remarks))
    meant = dated[:1]
    if kind == "length" and dated[1:] and not dated[0].days[1:] and OTHERS.search(dated[0].excerpt.words):
        meant = dated[1::-1]  # "they come on 3 May" and "they leave on 9 May"
    days, cited = [day for each in meant for day in each.days], [each.excerpt for each in meant]
    if not days:
        return None
    first, last = days[0], days[-1]
    if kind == "weekday":
        result = " to ".join(map(ENGLISH.weekday_and_day, dict.fromkeys([first, last])))
    elif kind == "length" and first < last:
        result = f"{_span(first, last, question)}, from {ENGLISH.day(first)} to {ENGLISH.day(last)}"
    elif first < today and FUTURE.search(question.lower()):  # it counts to another day than today
        return None
    elif kind == "until" or (kind == "length" and POINTER.search(question)):  # "how many days is that"
        result = _span(today, first, question) + " ago" * (first < today)
    elif kind == "end" and first == last and len(lengths := _lengths(remarks, cited[0])) == 1:
        [(length, told)] = lengths
        result, cited = ENGLISH.weekday_and_day(first + _as_a_step(length)), cited + [told] * (told not in cited)
    else:
        return None
    return Solution(result, [f"“{each.words}”" for each in cited], cited)


def with_the_nights(remarks: Sequence[Remark], question: str, turns: Sequence[Remark]) -> list[Remark]:
    """Gives a price for a night the number of nights in the stay that was just named, unless that was told."""
    told = in_figures(" ".join([*(each.words for each in remarks), question]))
    stay = next(_dated(with_slips_mended(turns)[::-1]), None)
    if not (stay and _A_NIGHT.search(told)) or _NIGHTS.search(told) or len(stay.days) != 2:
        return list(remarks)
    if (nights := (stay.days[1] - stay.days[0]).days) < 1 or not _FROM_TO.search(stay.excerpt.words):
        return list(remarks)
    return in_order([Remark(stay.excerpt.reworded(f"{stay.excerpt.words} ({nights} nights)")), *remarks])


def _dated(remarks: Sequence[Remark]) -> Iterator[Dated]:
    """The day of a question is in its answer. That of other words is not, since the model may have garbled it."""
    for remark in remarks:
        told = [remark.excerpt]
        if (reply := remark.reply) and (reply.sources or reply.calls):
            told += (Excerpt(reply, line.removeprefix("- ").partition(": “")[0]) for line in reply.text.splitlines())
        if excerpt := next(filter(names_a_day, told), None):
            days = days_named(excerpt.words, excerpt.said_on)
            yield Dated(days[-1:] if moves_a_day(excerpt.words) else days, excerpt)
        elif may_correct(remark.words) or moves_a_day(remark.words):  # the days before it may no longer hold
            return


def _lengths(remarks: Sequence[Remark], start: Excerpt) -> list[tuple[Quantity, Excerpt]]:
    """Returns the lengths of time that were told with the start or after it. An age or a rate is none."""
    found = []
    for remark in (each for each in remarks if each.excerpt.record.at >= start.record.at):
        text = in_figures(remark.words)
        for each in quantities(text):
            length = Quantity(each.value, "time", "day") if each.unit.startswith("night") else each
            is_a_spell = length.kind == "time" and not _AGE_OR_RATE.match(text, each.span[1])
            if is_a_spell and 1 <= length.value * DAYS_IN[length.unit] <= LONGEST_SPELL:
                found.append((length, remark.excerpt))
    return list({length.value * DAYS_IN[length.unit]: (length, told) for length, told in found}.values())


def _as_a_step(length: Quantity) -> relativedelta:
    months = length.value * {"month": 1, "year": 12}.get(length.unit, 0)
    if months and months.denominator == 1:
        return relativedelta(months=int(months))
    return relativedelta(days=round(length.value * DAYS_IN[length.unit]))


def _span(one: date, other: date, question: str) -> str:
    length, is_exact = reckon.span(one, other, reckon.unit_asked(question, ENGLISH) or "day")
    spelt = reckon.spell(length, ENGLISH)
    return spelt.replace("day", "night") if "many nights" in question.lower() else "about " * (not is_exact) + spelt
