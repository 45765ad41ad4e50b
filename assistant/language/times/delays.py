"""A length of time, counted from now, from a day or from a reminder: "in 20 minutes", "a week on", "back an hour"."""

import re
from datetime import timedelta
from typing import NamedTuple, cast

from dateutil.relativedelta import relativedelta

from assistant.base.recurrence import length_of
from assistant.language.times.phrase import GAP, UNIT, Phrase
from assistant.language.times.words import UNITS
from storage.records import Unit

_AMOUNT = rf"(\d{{1,4}}(?:\.\d\d?)?) (?:later )?({UNIT})"
_DELAY = (
    r"(?P<lead>(?:(?:in|after|for|during|by|to|of|at|later|earlier) )*)(?:(?<=in |or )the next )?"
    rf"(?P<amounts>{_AMOUNT}(?: (?:and )?{_AMOUNT})*)"
    r"(?:(?:(?<=hour)|(?<=minute)) (?:and )?(?P<rest>\d\d?)(?! (?:am|pm|oclock)))?(?: time)?"
    r"(?: (?P<side>from now|later|earlier|before|after|ago|from|on))?"
)
_DAYS_IN_A_HALF = {"week": 3, "month": 15, "year": 182}


class Delay(NamedTuple):
    length: relativedelta  # negative for "earlier"
    is_by_the_clock: bool  # "in 24 hours" goes by the clock, and "in a day" by the calendar
    words: frozenset[str]  # those around the length, which say what it is counted from

    def says(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)


def take_delay(phrase: Phrase) -> Delay | None:
    if found := phrase.take(r"^in (\d{1,3})$"):
        return Delay(relativedelta(minutes=int(found[1])), True, frozenset(["in"]))
    if found := phrase.take("next (week|month|year)"):
        return Delay(length_of(1, cast(Unit, found[1])), False, frozenset(["next", found[1]]))
    if phrase.take("week after next"):
        return Delay(relativedelta(weeks=2), False, frozenset(["next"]))
    if not (found := phrase.take(_DELAY)):
        return None
    amounts = [(float(count), unit) for count, unit in re.findall(_AMOUNT, found["amounts"])]
    if found["rest"]:
        amounts.append((float(found["rest"]), UNITS[UNITS.index(amounts[-1][1]) - 1]))
    sizes = [UNITS.index(unit) for _, unit in amounts]
    words = frozenset([*found["lead"].split(), found["side"] or GAP])
    is_backwards = not words.isdisjoint(["earlier", "before", "ago"])
    if sizes != sorted(set(sizes), reverse=True) or (is_backwards and "later" in words):
        raise ValueError(found[0])
    length = sum((_length(count, unit) for count, unit in amounts), relativedelta())
    return Delay(-length if is_backwards else length, bool(length.hours or min(sizes) < UNITS.index("day")), words)


def _length(count: float, unit: str) -> relativedelta:
    if unit in UNITS[:4]:
        return relativedelta() + timedelta(**{f"{unit}s": count})
    if count % 0.5:
        raise ValueError(count)
    return length_of(int(count), cast(Unit, unit)) + timedelta(_DAYS_IN_A_HALF[unit] if count % 1 else 0)
