"""A time in plain English, from which each part is taken as it is understood, so that what was not understood shows."""

import re
from datetime import date

from dateutil.relativedelta import relativedelta, weekday

from assistant.language.times.dates import MONTHS, WEEKDAYS, mentions

WEEKDAY, MONTH = f"(?:{'|'.join(WEEKDAYS)})", f"(?:{'|'.join(MONTHS)})"

_FILLER = re.compile(r"(?: |\b(?:at|on|in|for|by|to|the|of|and|this|until|from|now|starting|later|time|same)\b)*")
_IN_ORDER = {
    rf"\b({WEEKDAY}|week|weekend|month|year) next\b(?! (?:week|month|year))": r"next \1",
    rf"\b(\d\d?)(?:th)? (?:of )?({MONTH}) of (?=\d{{4}})": r"\1 \2 ",
    rf"\b({MONTH} (?:the )?\d\d?(?:th)?|\d(?:th)? (?:of )?{MONTH}) 20 (\d\d)\b(?! [ap]m)": r"\1 20\2",
    r"\b(\d+) and 1/2 hour\b": r"\1 hour 30 minute",
    r"\b(\d+) hour and 1/2\b": r"\1 hour 30 minute",
    r"\bevery (?=morning|afternoon|evening|night|lunchtime)": "every day ",
    r"\bevery (?=\d+th(?! (?:hour|\w*day\b(?! of)|week|month)))": "every month ",
}


class Phrase:
    def __init__(self, text: str) -> None:
        for wording, plainer in _IN_ORDER.items():
            text = re.sub(wording, plainer, text)
        self.said = self.text = text

    def has(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.said))

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.search(rf"(?<![\w:./-])(?:{pattern})(?![\w:./-])", self.text):
            self._cut(*found.span())
        return found

    def take_day(self, today: date, backwards: bool = False, day_first: bool = False) -> date | None:
        """Takes the words for one day. Raises ValueError for a day that does not exist, or could be either of two."""
        day = (
            self._take_day_of_a_month(today)
            or self._take_digits(today, day_first)
            or self._take_named(today, backwards)
        )
        if day and self.has(WEEKDAY):  # as in "Friday 3 March"
            self.take(rf"(?:next )?{WEEKDAYS[day.weekday()]}")
        return day

    @property
    def is_used_up(self) -> bool:
        return bool(_FILLER.fullmatch(self.text))

    def _take_day_of_a_month(self, today: date) -> date | None:
        """Takes a day such as "the first Monday of May", "the 5th of next month" or "the last day of the month"."""
        counted = rf"(?:(?P<place>\d)th|last) (?P<weekday>{WEEKDAY}) (?:of|in)"
        numbered = rf"(?:last day|(?P<day>\d\d?)th(?: day)?) (?:of )?(?!{MONTH})|last day of "
        found = self.take(rf"(?:{counted} |{numbered})(?:the )?(?:(?P<next>next )?(?:this )?month|(?P<name>{MONTH}))")
        if not found:
            return None
        if found["weekday"]:
            place = int(found["place"] or -1)
            within = relativedelta(day=1 if place > 0 else 31, weekday=weekday(WEEKDAYS.index(found["weekday"]), place))
        else:
            within = relativedelta(day=int(found["day"] or 31))
        months = (today + relativedelta(months=later) for later in range(bool(found["next"]), 13))
        days = (month + within for month in months if found["name"] in (None, MONTHS[month.month - 1]))
        return next(day for day in days if day >= today)

    def _take_digits(self, today: date, day_first: bool) -> date | None:
        found = self.take(r"(\d\d?)[./-](\d\d?)[./-](\d\d|\d{4})") or self.take(r"(\d\d?)/(\d\d?)()")
        if not found:
            return None
        day, month = int(found[1]), int(found[2])
        if not day_first and day != month and max(day, month) <= 12:
            raise ValueError(found[0])
        day, month = (month, day) if month > 12 else (day, month)
        if found[3]:
            return date(2000 + int(found[3]) % 100 if len(found[3]) == 2 else int(found[3]), month, day)
        return date(today.year + ((month, day) < (today.month, today.day)), month, day)

    def _take_named(self, today: date, backwards: bool) -> date | None:
        if not self.has(MONTH):
            self.text = re.sub(
                r"\b(?:on )?(?:the (\d\d?)(?:th)?|(\d\d?)th)(?![\w:.])(?: of)?", r"on the \1\2th", self.text
            )
        year = self.has(MONTH) and self.take(r"(?P<next>next|this) year")
        for (start, end), iso, _ in mentions(self.text, today, backwards):
            if len(iso) == len("YYYY-MM-DD") and not self.text.startswith("in ", start):
                self._cut(start, end)
                day = date.fromisoformat(iso)
                return day.replace(year=today.year + (year["next"] == "next")) if year else day
        return None

    def _cut(self, start: int, end: int) -> None:
        self.text = " ".join(f"{self.text[:start]} {self.text[end:]}".split())
