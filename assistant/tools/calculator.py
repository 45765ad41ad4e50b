"""The tool that works out sums, conversions and dates."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from babel.units import format_unit

from assistant.base.clock import spell_day
from assistant.base.recurrence import length_of
from assistant.base.text import one_line
from assistant.language.locale import ENGLISH, Locale, in_any_language
from assistant.language.quantities import in_figures, quantities
from assistant.language.sums import (
    DAY_ASKED,
    DISTANCE,
    FIXED_DAY,
    NUMBER,
    SHIFT,
    in_english,
    in_local_notation,
    without_thousands,
)
from assistant.language.times.dates import mentions
from assistant.language.times.moments import day_of
from assistant.language.times.words import in_plain_english
from assistant.tools.arithmetic import arithmetic
from assistant.tools.calls import Outcome, Refusal, ToolContext
from assistant.tools.units import conversion
from storage.records import Message, of_kind

LONGEST_QUESTION = 200
# What a step that has not run yet may give.
_STAND_INS = ("1", "1 m", "1 kg", "1 l", "1 s", "1 K", "1 May 2000")


def calculate(context: ToolContext, question: str) -> Outcome:
    """Answers `question`, in which a pronoun stands for the last result, or for a date or number in the last reply."""
    today = context.message.at.date()
    for wording in _wordings(question, _meanings(context)):
        if outcome := worked_out(wording, today, context.locale):
            return Outcome(outcome.report, outcome.value, read=context.last.read if wording != question else ())
    raise Refusal(context.say("I cannot work out “{}”.", one_line(question, 80)))


def is_a_sum(question: str, context: ToolContext, is_chained: bool) -> bool:
    """Whether `calculate` understands `question`. If `is_chained`, its pronoun stands for a result yet to come."""
    today = context.message.at.date()
    results = _STAND_INS if is_chained else _meanings(context)
    try:
        return any(worked_out(wording, today, context.locale) for wording in _wordings(question, results))
    except Refusal:  # it is a sum all the same
        return True


def worked_out(question: str, today: date, locale: Locale = ENGLISH) -> Outcome | None:
    """Answers a question about dates, a sum or a conversion. Returns None for any other question."""
    if len(question) > LONGEST_QUESTION:
        return None
    for wording in dict.fromkeys([question] * (locale == ENGLISH) + [in_english(question, locale)]):
        if outcome := _distance(wording.lower(), today, locale) or _date(wording.lower(), today, locale):
            return outcome
        if outcome := arithmetic(wording, locale) or conversion(wording):
            return Outcome(in_local_notation(outcome.report, locale), in_local_notation(outcome.value or "", locale))
    return _distance(in_plain_english(question, locale), today, locale)  # the reader of times knows slang and slips


def _meanings(context: ToolContext) -> Iterator[str]:
    """Yields what "that" may mean, the likeliest first: a part of the last reply, or a measure that was just told."""
    last, today = context.last.value or "", context.message.at.date()
    result = last.rpartition(" = ")[2].partition(" (")[0].rstrip(".")
    yield from filter(None, [result, last.rpartition(" is ")[2].rstrip(".")])
    days = {mention.iso for mention in mentions(last, today, backwards=False) if len(mention.iso) == len("2025-04-03")}
    exact = [day for day in days if spell_day(date.fromisoformat(day)) in last] or list(days)
    numbers = re.findall(rf"[$£€]?{NUMBER}", without_thousands(result))
    yield from exact * (len(exact) == 1) + numbers * (len(numbers) == 1)
    for reply in (each for each in of_kind(context.last.read, Message) if not each.calls):
        told = quantities(in_figures(said.text)) if (said := context.memory.get(reply.parent)) else []
        measures = [f"{float(each.value):g} {each.unit}" for each in told if each.kind == "measure"]
        yield from measures * (len(measures) == 1)


def _wordings(question: str, results: Iterable[str]) -> Iterator[str]:
    """Yields `question`, and then each way of putting a result in a pronoun's place. Some are articles too."""
    yield question
    pronouns = "|".join(sorted(in_any_language("pronouns"), key=len, reverse=True))
    found = list(re.finditer(rf"(?i)\b(?:{pronouns})\b", question))
    for result in results:
        yield from (question[: each.start()] + result + question[each.end() :] for each in found)
        if not (found or question[:1].isdigit()):  # as in "times 3" and "in miles"
            yield f"{result} {question}"


def _distance(question: str, today: date, locale: Locale) -> Outcome | None:
    """Counts the days or weeks between two days."""
    if not (found := DISTANCE.fullmatch(question)):
        return None
    start, end = found["since"] or found["first"] or "today", found["until"] or found["last"] or "today"
    # A day without a year is taken in the year that puts it nearest to the other end.
    if FIXED_DAY.search(end) or not FIXED_DAY.search(start):
        last = day_of(end, today, locale=locale)
        first = last and day_of(start, today if FIXED_DAY.search(start) else last, True, locale)
    else:
        first = day_of(start, today, locale=locale)
        last = first and day_of(end, first, locale=locale)
    if not (first and last):
        return None
    first, last = sorted([first, last])
    days = (last - first).days
    value = _counted(days, "day", locale)
    if found["unit"] == "week":
        value = _counted(days // 7, "week", locale)
        value = locale.say("{} and {}", value, _counted(days % 7, "day", locale)) if days % 7 else value
    return Outcome(locale.say("From {} to {} is {}.", locale.day(first), locale.day(last), value), value)


def _date(question: str, today: date, locale: Locale) -> Outcome | None:
    """Answers a question such as "what date is 3 weeks from today"."""
    asked = DAY_ASKED.match(question)
    assert asked
    rest = question[asked.end() :]
    shift = SHIFT.fullmatch(rest)
    if shift and (asked[0] or shift["side"] or rest.startswith("the date")):
        day = day_of(shift["day"] or "today", today, locale=locale)
        sign = -1 if shift["ago"] or shift["side"] == "before" else 1
        try:
            day = day and day + length_of(sign * int(shift["count"]), shift["unit"])  # type: ignore[arg-type]
        except (ValueError, OverflowError) as error:
            raise Refusal(locale.say("That date is out of range.")) from error
    else:
        day = day_of(rest, today, asked["tense"] == "was", locale) if asked[0] else None
    return Outcome(locale.say("That is {}.", locale.weekday_and_day(day)), spell_day(day)) if day else None


def _counted(number: int, unit: str, locale: Locale) -> str:
    return format_unit(number, f"duration-{unit}", locale=locale.language)
