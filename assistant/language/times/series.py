"""How often a reminder repeats, and for how long: "every other Monday", "weekdays", "daily for a week"."""

import re
from typing import NamedTuple, cast

from assistant.language.times.dates import WEEKDAYS
from assistant.language.times.phrase import UNIT, WEEKDAY, Phrase
from storage.records import Unit

MOST_COUNT = 1000

_WEEKDAYS = rf"(?:{WEEKDAY}|weekend)(?: (?:(?:and|to|at|-|every|on|the) )*(?:{WEEKDAY}|weekend))*"
_ENDS = (
    rf"(?:for|during) (?:the )?(?:next )?(?:(?P<count>\d{{1,4}}) )?(?P<unit>{UNIT})",
    r"until (?P<last>(?:at )?.+?)(?= at | every | starting | from |$)",
    "(?<!starting )(?<!from )this (?P<rest>week|month)",
)


class Rhythm(NamedTuple):
    unit: Unit
    times: int
    weekdays: tuple[int, ...]


def take_rhythm(phrase: Phrase) -> Rhythm | None:
    found = phrase.take(rf"every (?:(?P<count>\d{{1,4}}) )?(?P<unit>{UNIT})")
    if found and found["unit"] == "week":
        days = phrase.take(rf"(?<!starting )(?<!from )(?<!next )(?:every )?(?P<days>{_WEEKDAYS})")
    elif not found or (found["unit"] == "day" and not found["count"]):
        days = phrase.take(
            rf"every (?:(?P<count>\d\d?) )?(?P<days>{_WEEKDAYS})",
            rf"(?P<days>monday (?:to|at|-) (?:the )?friday|monday - {WEEKDAY})",
        )
        found = days or found
    else:
        days = None
    if not found:
        return None
    fields = found.groupdict()
    times, unit = int(fields.get("count") or 1), fields.get("unit", "week")
    if unit == "second" or not 1 <= times <= MOST_COUNT:
        raise ValueError(found[0])
    weekdays = _numbers(days["days"]) if days else set()
    if (weekdays or (unit, times) == ("day", 1)) and (but := phrase.take(rf"except (?:on |every |the )*({_WEEKDAYS})")):
        unit, weekdays = "week", (weekdays or set(range(7))) - _numbers(but[1])
        if not weekdays:
            raise ValueError(but[0])
    return Rhythm(cast(Unit, unit), times, tuple(sorted(weekdays)))


def take_end(phrase: Phrase) -> dict[str, str] | None:
    """Takes the end of a series: a `count` of a `unit`, its `last` day or hour, or the `rest` of a week or month."""
    found = phrase.take(*_ENDS)
    return found.groupdict() if found else None


def _numbers(weekdays: str) -> set[int]:
    numbers: list[int] = []
    for is_a_stretch, name in re.findall(
        rf"((?:to|at|-) (?:the |every )?)?({WEEKDAY})", weekdays.replace("weekend", "saturday sunday")
    ):
        number = WEEKDAYS.index(name)
        while is_a_stretch and numbers[-1] != number:
            numbers.append((numbers[-1] + 1) % 7)
        numbers.append(number)
    return set(numbers)
