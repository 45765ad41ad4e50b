"""The day, month or year that a sentence refers to, worked out from when it was said."""

import calendar
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from dateutil.relativedelta import relativedelta, weekday

from storage.records import Span

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
CALENDAR_WORDS = frozenset((*MONTHS, *WEEKDAYS))
_ALSO_NAMES = ("april", "may", "june", "august", "jan")
NEVER_NAMES = CALENDAR_WORDS.difference(_ALSO_NAMES)

_MONTH = "(?P<month>" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + r"|sept)\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_TO = r"(?: (?:to|till?|until) (?:the )?| ?[-–] ?)"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d)\b)?"
_SIDE = r"(?:(?P<side>last|next|this|this coming) )?"
_AMOUNT = rf"(?P<count>\d{{1,3}}|an?|a couple of|{'|'.join(NUMBERS)}) (?P<unit>day|week|fortnight|month|year)s?"

_ABBREVIATED = "(?:mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)"
# A quick test, since every message passes through here when the index is built.
_MAY_NAME_A_TIME = re.compile(
    r"\d|day|week|month|year|night|morning|noon|evening|morrow|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
    rf"|\b{_ABBREVIATED}\b"
)
_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
# Those that are other words too need a word before them, and nothing after them that they could describe.
_SHORT_WEEKDAY = (
    r"(?:tues?|weds|thurs?|fri|(?:(?<=\bon )|(?<=next )|(?<=this ))(?:mon|wed|thu|sat|sun)"
    r"(?=\W*$|[,.;!?]| (?:at|and|but|so|to|for|with|morning|afternoon|evening|night)\b| \d))"
)
# Before a date, a weekday names no day of its own.
_ITS_WEEKDAY = rf"(?:(?:{_WEEKDAY}|{_ABBREVIATED}),? (?:the )?)?"
# A habit, a working week or a name.
_NO_ONE_DAY = re.compile(
    r"\b(?:every|each|usually|always|birthday|anniversary)\b"
    rf"|{_WEEKDAY}(?: to | through | ?[-–] ?){_WEEKDAY}|\b(?:is called|named|name is) {_WEEKDAY}"
    rf"|\b{_ABBREVIATED}(?: to | ?[-–] ?){_ABBREVIATED}\b"
    rf"|(?:{_WEEKDAY}|{_SHORT_WEEKDAY}) (?:morning|afternoon|evening|night)s\b"
)
FUTURE = re.compile(r"\b(?:will|going to|due|booked|scheduled|next)\b|'ll\b")
_PAST = re.compile(
    r"\b(?:\w{2,}[^e\W]ed|was|were|had|did|went|ran|bought|sold|left|met|saw|took|quit|lost|won|broke|began|came"
    r"|swam|ate|drank|rode|wrote|sent|felt|slept|sang|caught|brought|built|chose|taught"
    r"|made|gave|fell|flew|drove|found|became|spent|told|died"
    r"|since|born|paid|(?<!ive )(?<!'ve )(?<!weve )(?<!have )(?<!has )got)\b"
)
# What leads up to a day that may be still to come, though the verb is past: "pushed to", "tickets for".
_MOVED = r"\b(?:pushed|moved|postponed|rescheduled|delayed|put|changed|extended)\b.*\b(?:to|until|till?|from)"
_GOAL = re.compile(rf"(?:\bfor|{_MOVED}) (?:the )?$")
_NEW_CLAUSE = re.compile(r"\b(?:that|but|and|so)\b[^,]*\b(?:is|are) (?:on )?(?:the )?$")
_PRESENT = re.compile(r"\b(?:is|are|s?he'?s|they'?re)\b")
_SIDES = {"last": True, "next": False, "this coming": False}  # whether each looks back; "this" goes by the tense
# A goal is taken to be still to come unless it would be this many times further off than the one gone by.
GOALS_LIE_AHEAD = 5
LEAD_CHARACTERS = 80


class Mention(NamedTuple):
    """Words that name a time. `iso` is a day, a month or a year."""

    span: Span
    iso: str
    unit: str | None = None  # "week" or "weekend", which `iso` cannot show


def date_of(sentence: str, said: date) -> str | None:
    """An ISO day, month or year. Where the sentence gives no year or week, its tense decides."""
    mention = next(mentions(sentence, said), None)
    return mention and mention.iso


def days_named(sentence: str, said: date) -> list[date]:
    """Returns the whole days that a sentence names, in the order of its words."""
    days = (each for each in sorted(mentions(sentence, said)) if len(each.iso) == len("2025-04-03") and not each.unit)
    return list(dict.fromkeys(date.fromisoformat(each.iso) for each in days))


def mentions(sentence: str, said: date, backwards: bool | None = None) -> Iterator[Mention]:
    """The most exact first. `backwards` overrules the tense."""
    if not _MAY_NAME_A_TIME.search(text := sentence.lower()):
        return
    if backwards is None:
        backwards = is_past(text)
    taken: set[int] = set()
    dated: dict[int, date] = {}  # the days to come, by where their words end
    for pattern, resolve in _RULES:
        for match in pattern.finditer(sentence):
            parts = {name: value.lower() for name, value in match.groupdict().items() if value}
            overlaps = not taken.isdisjoint(range(*match.span()))
            taken.update(range(*match.span()))
            if overlaps or ("weekday" in parts and _NO_ONE_DAY.search(text)):
                continue
            if (backwards and "ahead" in parts) or _may_be_a_name(parts):  # "I finished it in two days"
                continue
            if "range" in parts and moves_a_day(sentence):  # "moved from 5 to 9 May"
                continue
            lead = text[max(match.start() - LEAD_CHARACTERS, 0) : match.start() + len(parts.get("lead", ""))]
            looks_back = backwards and not _NEW_CLAUSE.search(lead)
            with suppress(ValueError, OverflowError):  # such as 31 February
                iso = resolve(parts, said, _SIDES.get(parts.get("side", ""), looks_back))
                may_lie_ahead = _GOAL.search(lead) or ("day" in parts and _is_in_the_present(lead))
                if looks_back and "side" not in parts and may_lie_ahead and not text.startswith("'s", match.end()):
                    iso = _nearest(iso, resolve(parts, said, False), said, "weekday" in parts)
                elif parts.keys() == {"lead", "month"} and parts["lead"] == "from " and not FUTURE.search(text):
                    iso = _nearest(resolve(parts, said, True), iso, said, False)  # "she owes me 40 from March"
                if resolve is _day_of_month and (start := max((at for at in dated if at < match.start()), default=0)):
                    iso = iso if moves_a_day(sentence) else resolve(parts, dated[start], False)  # "2 May to the 9th"
                elif resolve is _calendar_date and "day" in parts and iso >= said.isoformat():
                    dated[match.end()] = date.fromisoformat(iso)
                unit = parts.get("unit") or parts.get("weekday")
                yield Mention(match.span(), iso, unit if unit in ("week", "weekend") else None)


def moves_a_day(sentence: str) -> bool:
    return bool(re.search(rf"{_MOVED} ", sentence.lower()))


def what_is_moved(sentence: str) -> str:
    """Returns the word before the verb that moves a day, as in "dentist moved to Friday"."""
    found = re.search(rf"(\w+) {_MOVED} ", sentence.lower())
    return found[1] if found else ""


def day_moved_to(sentence: str, said: date) -> date | None:
    """Returns the Friday of "moved to Friday from Tuesday". In "moved to Leeds today" no day is moved."""
    for each in mentions(sentence, said, backwards=False):
        leads_to_it = re.search(r"\b(?:to|until|till?) (?:the )?$", sentence[: each.span[0]].lower())
        if leads_to_it and len(each.iso) == len("2025-04-03"):
            return date.fromisoformat(each.iso)
    return None


def is_past(sentence: str) -> bool:
    return bool(_PAST.search(text := sentence.lower())) and not FUTURE.search(text)


def without_dates(sentence: str) -> str:
    """So that a month is not taken for a name, or a day for an amount."""
    for pattern, _ in _RULES:
        sentence = pattern.sub("", sentence)
    return sentence


def in_next_week(number: int, today: date) -> date:
    """Returns the day of next week that has this number, from 0 for Monday."""
    return today + relativedelta(days=7 - today.weekday() + number)


def _is_in_the_present(lead: str) -> bool:
    """Whether the clause that leads to a date has a verb in the present, whatever the rest of its sentence has."""
    clause = re.split(r"[,;.] ", lead)[-1]
    return bool(_PRESENT.search(clause)) and not _PAST.search(clause)


def _may_be_a_name(parts: dict[str, str]) -> bool:
    """As in "a gift from June"."""
    is_bare = parts.keys() == {"lead", "month"} and parts["lead"].strip() in ("from", "of", "for")
    return is_bare and parts["month"] in _ALSO_NAMES


def _nearest(behind: str, ahead: str, said: date, is_a_weekday: bool) -> str:
    """Chooses for a goal, as in "pushed to 5 February". The verb is past there, and the day need not be."""
    first, second = (date.fromisoformat(f"{iso}-15-15"[:10]) if len(iso) > 4 else said for iso in (behind, ahead))
    return ahead if is_a_weekday or second - said <= GOALS_LIE_AHEAD * (said - first) else behind


def _iso_day(parts: dict[str, str], said: date, backwards: bool) -> str:
    return date.fromisoformat(parts["iso"]).isoformat()


def _calendar_date(parts: dict[str, str], said: date, backwards: bool) -> str:
    month = next(number for number, name in enumerate(MONTHS, 1) if name.startswith(parts["month"][:3]))
    day = int(parts.get("day", said.day))
    offset = (month, day) > (said.month, said.day), (month, day) < (said.month, said.day)
    year = int(parts["year"]) if "year" in parts else said.year - offset[0] if backwards else said.year + offset[1]
    if month == said.month and "day" not in parts and "year" not in parts:
        year += {"last": -1, "next": 1}.get(parts.get("side", ""), 0)
    return date(year, month, day).isoformat() if "day" in parts else f"{year}-{month:02}"


def _start_of_a_range(parts: dict[str, str], said: date, backwards: bool) -> str:
    return _day_of_month({"day": parts["range"]}, date.fromisoformat(_calendar_date(parts, said, backwards)), True)


def _day_of_month(parts: dict[str, str], said: date, backwards: bool) -> str:
    day = int(parts["day"])
    month = said + relativedelta(months=-(day > said.day) if backwards else +(day < said.day))
    return month.replace(day=day).isoformat()


def _named_day(parts: dict[str, str], said: date, backwards: bool) -> str:
    days = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1, "day after tomorrow": 2}
    return (said + relativedelta(days=days.get(parts["name"], 0))).isoformat()


def _weekday(parts: dict[str, str], said: date, backwards: bool) -> str:
    starts = [name[:3] for name in WEEKDAYS]
    wanted = calendar.SATURDAY if parts["weekday"] == "weekend" else starts.index(parts["weekday"][:3])
    if parts.get("side") == "this" and wanted == said.weekday():
        return said.isoformat()
    if parts.get("side") == "next":
        return in_next_week(wanted, said).isoformat()
    step = -1 if backwards else 1
    return (said + relativedelta(days=step, weekday=weekday(wanted, step))).isoformat()


def _distance(parts: dict[str, str], said: date, backwards: bool) -> str:
    spelt = parts["count"]
    count = int(spelt) if spelt.isdigit() else NUMBERS.index(spelt) if spelt in NUMBERS else 1 + ("couple" in spelt)
    return _shifted(said, parts["unit"], -count if "ago" in parts else count)


def _neighbour(parts: dict[str, str], said: date, backwards: bool) -> str:
    shifted = _shifted(said, parts["unit"], {"last": -1, "next": 1}.get(parts["side"], 0))
    return shifted[:7] if parts["unit"] == "week" else shifted


def _shifted(said: date, unit: str, count: int) -> str:
    """As precise as its unit."""
    days = {"day": 1, "week": 7, "fortnight": 14}.get(unit, 0)
    day = said + relativedelta(years=unit == "year", months=unit == "month", days=days) * count
    return day.isoformat()[: {"year": 4, "month": 7}.get(unit, 10)]


_Resolver = Callable[[dict[str, str], date, bool], str]
_PATTERNS: list[tuple[str, _Resolver]] = [
    (r"(?P<iso>[12]\d{3}-\d\d-\d\d)", _iso_day),
    (rf"(?<![.:])(?P<range>\d\d?)(?:st|nd|rd|th)?(?={_TO}{_DAY} (?:of )?{_MONTH}{_YEAR})", _start_of_a_range),
    (rf"{_ITS_WEEKDAY}{_DAY} (?:of )?{_MONTH}{_YEAR}", _calendar_date),
    (rf"{_ITS_WEEKDAY}{_MONTH} (?:the )?{_DAY}{_YEAR}", _calendar_date),
    (
        rf"(?:(?P<lead>(?:in|since|until|from|of|for|early|late|mid)[ -])|(?P<side>last|next|this) ){_MONTH}{_YEAR}",
        _calendar_date,
    ),
    (rf"{_AMOUNT} (?P<ago>ago|back)\b", _distance),
    (rf"(?P<ahead>in) {_AMOUNT}\b", _distance),
    (
        r"(?P<name>day before yesterday|day after tomorrow|yesterday|last night|tomorrow|today|tonight"
        r"|this (?:morning|afternoon|evening))\b",
        _named_day,
    ),
    (r"(?:on|till?|until) the (?P<day>\d{1,2})(?:st|nd|rd|th)\b(?! (?:floor|of|street|avenue))", _day_of_month),
    (rf"{_SIDE}(?P<weekday>{_WEEKDAY}|weekend|{_SHORT_WEEKDAY})\b(?! (?:is|are)\b)", _weekday),
    (r"(?P<side>last|next|this) (?P<unit>week|month|year)\b", _neighbour),
    (r"(?:in|since|until|from|of) (?P<year>(?:19|20)\d\d)\b", lambda parts, said, backwards: parts["year"]),
]
_RULES = [(re.compile(rf"\b{pattern}", re.IGNORECASE), resolve) for pattern, resolve in _PATTERNS]
