"""One day: "tomorrow", "Tuesday next week", "3 May 2027", "25/12", "the first Monday of June"."""

import calendar
from collections.abc import Iterable
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta, weekday

from assistant.language.times.dates import MONTHS, WEEKDAYS, in_next_week
from assistant.language.times.phrase import MONTH, PART, UNIT, WEEKDAY, Phrase

# For "Friday the 14th". If the two agree only further off, one of them is more likely a slip.
MONTHS_SEARCHED = 4
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_NO_HOUR = rf"(?! (?:am|pm|oclock|past|minus|to (?:at )?\d+|{UNIT})\b)"
_MONTH, _DAY = rf"(?P<month>{MONTH})", r"(?P<day>\d\d?)"
_YEAR = r"(?: (?:of |in )?(?P<year>(?:19|20)\d\d|(?:next|this) year)(?! hour))?"
# In "at 5 March 3" the number before the month is the hour, so the forms that leave no doubt come first.
_DATES = (
    rf"(?:next )?{_DAY}(?:th(?: day)?(?: of)?| of) {_MONTH}{_YEAR}",
    rf"{_MONTH} (?:the )?{_DAY}th{_YEAR}",
    rf"(?<!\bat )(?<!past )(?<!\d )(?<!\d to ){_DAY} {_MONTH}{_YEAR}",
    rf"{_MONTH} (?:the )?{_DAY}{_NO_HOUR}{_YEAR}",
    rf"(?<!past ){_DAY} {_MONTH}{_YEAR}",
)
_OF_A_MONTH = rf"(?: (?:of|in))*(?: the)? (?:(?P<side>next |this )?month|{_MONTH})"
_PLACES_IN_A_MONTH = (
    rf"(?:(?P<place>\d)th|last) (?P<weekday>{WEEKDAY}){_OF_A_MONTH}",
    rf"last day{_OF_A_MONTH}",
    rf"(?:(?:the|on) (?=\d\d? )|(?=\d\d?th)){_DAY}(?:th)?(?: day)?{_OF_A_MONTH}",
    rf"(?P<side>next |this )month (?:on )?(?:the )?(?<!month ){_DAY}(?:th)?",
)
_WEEK = r"(?P<weeks>next|this) week|week after next"


def take_day(phrase: Phrase, today: date, backwards: bool = False) -> date | None:
    """Takes the words for one day. Raises ValueError for a day that does not exist, or could be either of two."""
    day = _take_date(phrase, today, backwards) or _take_near_day(phrase, today)
    if not day:
        return _take_weekday(phrase, today, backwards)
    # The same day may be named twice, as in "Friday 3 March". Any other is left over.
    phrase.take(rf"(?:next )?{WEEKDAYS[day.weekday()]}")
    phrase.take(*(name for name, days in _NEAR_DAYS.items() if day == today + timedelta(days)))
    return day


def _take_date(phrase: Phrase, today: date, backwards: bool) -> date | None:
    if found := phrase.take(r"(\d{4})[/-](\d\d?)[/-](\d\d?)"):
        return date(*map(int, found.groups()))
    if found := phrase.take(*_DATES):
        return _date(int(found["day"]), MONTHS.index(found["month"]) + 1, found["year"], today, backwards)
    if found := phrase.take(*_PLACES_IN_A_MONTH):
        return _within_a_month(found.groupdict(), today, backwards)
    return _take_digits(phrase, today, backwards) or _take_day_number(phrase, today, backwards)


def _take_digits(phrase: Phrase, today: date, backwards: bool) -> date | None:
    forms = [r"(\d\d?)[./-](\d\d?)[./-](\d\d|\d{4})", rf"(\d\d?)/(\d\d?)()(?! {UNIT})"]
    if not phrase.is_english:
        forms.append(rf"(?:on|the) (\d\d?)[.-](\d\d?)(){_NO_HOUR}")
    if not (found := phrase.take(*forms)):
        return None
    day, month = int(found[1]), int(found[2])
    if phrase.is_english and day != month and max(day, month) <= 12:
        raise ValueError(found[0])
    day, month = (month, day) if month > 12 and phrase.is_english else (day, month)
    return _date(day, month, f"20{found[3]}"[-4:] if found[3] else None, today, backwards)


def _take_day_number(phrase: Phrase, today: date, backwards: bool) -> date | None:
    """Takes "the 5th". "Friday 9" names an hour in English, unless one follows, and a date in the other languages."""
    follows = r"(?= at \d| \d\d?(?::| [ap]m))" if phrase.is_english else ""
    found = phrase.take(
        rf"{_DAY}th(?! {UNIT})",
        rf"(?:the|on) {_DAY}{_NO_HOUR}(?! \d\d\b(?!:| oclock))",
        *(rf"(?<={name} ){_DAY}{_NO_HOUR}(?! \d\d\b(?!:| oclock)){follows}" for name in WEEKDAYS),
    )
    if not found:
        return None
    day = int(found["day"])
    months = (today + relativedelta(months=-later if backwards else later) for later in range(MONTHS_SEARCHED))
    days = (month.replace(day=day) for month in months if day <= calendar.monthrange(month.year, month.month)[1])
    named = [number for number, name in enumerate(WEEKDAYS) if phrase.has(name)]
    return _nearest((each for each in days if not named or each.weekday() in named), today, backwards)


def _take_near_day(phrase: Phrase, today: date) -> date | None:
    if found := phrase.take("|".join(_NEAR_DAYS)):
        return today + timedelta(_NEAR_DAYS[found[0]])
    return today if phrase.has(f"tonight|this (?:early |late )?{PART}") else None


def _take_weekday(phrase: Phrase, today: date, backwards: bool) -> date | None:
    if not (found := phrase.take(rf"(?:(?P<side>next|last|this) )?(?P<name>{WEEKDAY}|weekend)(?P<later> after next)?")):
        return None
    is_weekend = found["name"] == "weekend"
    number = calendar.SATURDAY if is_weekend else WEEKDAYS.index(found["name"])
    if found["later"]:
        return today + relativedelta(days=8, weekday=number)
    if found["side"] == "last" or (backwards and not found["side"]):
        return today + relativedelta(days=-1, weekday=weekday(number, -1))
    if week := phrase.take(_WEEK):
        return in_next_week(number, today) + timedelta({"this": -7, "next": 0}.get(week["weeks"], 7))
    # "Vendredi prochain" is the very next Friday, while "next Friday" is set against "this Friday".
    if found["side"] == "next" and phrase.is_english:
        return in_next_week(number, today)
    if is_weekend and found["side"] != "next" and today.weekday() >= number:
        return today
    return today + relativedelta(days=int(found["side"] != "this"), weekday=number)


def _date(day: int, month: int, year: str | None, today: date, backwards: bool) -> date:
    if year:
        return date(int(year) if year.isdigit() else today.year + year.startswith("next"), month, day)
    years = (today.year - later if backwards else today.year + later for later in range(9))
    days = (date(each, month, day) for each in years if (month, day) != (2, 29) or calendar.isleap(each))
    return _nearest(days, today, backwards)


def _within_a_month(fields: dict[str, str], today: date, backwards: bool) -> date:
    if fields.get("weekday"):
        place = int(fields["place"] or -1)
        within = relativedelta(day=1 if place > 0 else 31, weekday=weekday(WEEKDAYS.index(fields["weekday"]), place))
    else:
        within = relativedelta(day=int(fields.get("day", 31)))
    steps = {"next ": [1], "this ": [0]}.get(fields["side"], range(0, -13, -1) if backwards else range(13))
    months = (today + relativedelta(months=step) for step in steps)
    days = [
        day
        for month in months
        if fields.get("month") in (None, MONTHS[month.month - 1])
        if (day := month + within).month == month.month and day.day == int(fields.get("day", day.day))
    ]
    return days[0] if fields["side"] and days else _nearest(days, today, backwards)


def _nearest(days: Iterable[date], today: date, backwards: bool) -> date:
    for day in days:
        if day <= today if backwards else day >= today:
            return day
    raise ValueError("no such day")
