"""The tool that works out sums, conversions and dates."""

import re
from datetime import date

from assistant.base.clock import spell_day
from assistant.base.recurrence import length_of
from assistant.base.text import one_line
from assistant.language.times.moments import day_of
from assistant.tools.arithmetic import NUMBER, arithmetic, spell_number, without_thousands
from assistant.tools.calls import PRONOUN, Outcome, Refusal, ToolContext
from assistant.tools.units import conversion

LONGEST_QUESTION = 200

_DISTANCE = re.compile(
    r"(?:how many |the number of )?(?P<unit>day|week)s (?:are there |is it |are left |has it been )?"
    r"(?:(?:until|till|to) (?P<until>.+)|since (?P<since>.+)|(?:between|from) (?P<first>.+) (?:and|to) (?P<last>.+))"
)
_FIXED_DAY = re.compile(r"\d{4}|\b(?:today|now|tomorrow|yesterday|next|last|this)\b")
_DAY_ASKED = re.compile(
    r"(?:(?:what|which) (?:day(?: of the week)?|date|weekday) (?P<tense>is|was|will)(?: it)?(?: be)? )?"
)
_SHIFT = re.compile(
    r"(?:the date )?(?:in )?(?P<count>\d{1,5}) (?P<unit>day|week|month|year)s?"
    r"(?: (?P<side>from|after|before) (?P<day>.+)| (?P<ago>ago))?"
)


def calculate(context: ToolContext, question: str) -> Outcome:
    """Answers `question`, in which a pronoun stands for the last result, or for the only number in that result."""
    if value := context.last.value:
        numbers = re.findall(rf"[$£€]?{NUMBER}", without_thousands(value))
        meanings = [value, *numbers] if len(numbers) == 1 else [value]
        wordings = [re.sub(rf"(?i)\b{PRONOUN}\b", lambda _, it=it: it, question) for it in meanings]  # type: ignore[misc]
    else:
        wordings = [question]
    for wording in wordings:
        if outcome := worked_out(wording, context.message.at.date()):
            return Outcome(outcome.report, outcome.value, read=context.last.read if wording != question else ())
    raise Refusal(f"I cannot work out “{one_line(question, 80)}”.")


def worked_out(question: str, today: date) -> Outcome | None:
    """Answers a question about dates, a sum or a conversion. Returns None for any other question."""
    if len(question) > LONGEST_QUESTION or not re.search(r"(?i)\d|how many", question):
        return None
    return _distance(question.lower(), today) or _date(question.lower(), today) or _sum(question)


def _sum(question: str) -> Outcome | None:
    return arithmetic(question) or conversion(question)


def _distance(question: str, today: date) -> Outcome | None:
    """Counts the days or weeks between two days."""
    if not (found := _DISTANCE.fullmatch(question)):
        return None
    start, end = found["since"] or found["first"] or "today", found["until"] or found["last"] or "today"
    # A day without a year is taken in the year that puts it nearest to the other end.
    if _FIXED_DAY.search(end):
        last = day_of(end, today)
        first = last and day_of(start, today if _FIXED_DAY.search(start) else last, backwards=True)
    else:
        first = day_of(start, today)
        last = first and day_of(end, first)
    if not (first and last):
        return None
    first, last = sorted([first, last])
    days = (last - first).days
    value = _counted(days, "day")
    if found["unit"] == "week":
        value = _counted(days // 7, "week") + f" and {_counted(days % 7, 'day')}" * bool(days % 7)
    return Outcome(f"From {spell_day(first)} to {spell_day(last)} is {value}.", value)


def _date(question: str, today: date) -> Outcome | None:
    """Answers a question such as "what date is 3 weeks from today"."""
    asked = _DAY_ASKED.match(question)
    assert asked
    rest = question[asked.end() :]
    shift = _SHIFT.fullmatch(rest)
    if shift and (asked[0] or shift["side"] or rest.startswith("the date")):
        day = day_of(shift["day"] or "today", today)
        sign = -1 if shift["ago"] or shift["side"] == "before" else 1
        try:
            day = day and day + length_of(sign * int(shift["count"]), shift["unit"])  # type: ignore[arg-type]
        except (ValueError, OverflowError) as error:
            raise Refusal("That date is out of range.") from error
    else:
        day = day_of(rest, today, backwards=asked["tense"] == "was") if asked[0] else None
    return Outcome(f"That is {day:%A} {spell_day(day)}.", spell_day(day)) if day else None


def _counted(number: int, unit: str) -> str:
    return f"{spell_number(number)} {unit}{'s' * (number != 1)}"
