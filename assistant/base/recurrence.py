"""Works out when a repeat is next due. Days and longer go by its zone's clock, so 9:00 stays 9:00 in summer."""

import itertools
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.base.zones import Zone
from storage.records import Repeat, Unit

_LONGEST_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 31, "year": 366}


def length_of(count: int, unit: Unit) -> relativedelta:
    return relativedelta(**{f"{unit}s": count})  # type: ignore[arg-type]


def next_after(repeat: Repeat, moment: datetime) -> datetime:
    """Returns the repeat's first time after `moment`, reckoned from the start so that the 31st survives February."""
    start = repeat.start if is_within_a_day(repeat.unit) else repeat.start.replace(tzinfo=None)
    passed = (moment - repeat.start) // timedelta(days=repeat.count * _LONGEST_DAYS[repeat.unit])
    periods = (start + length_of(number * repeat.count, repeat.unit) for number in itertools.count(max(passed - 1, 0)))
    zone = Zone(repeat.zone)
    times = (
        period + timedelta(days=later)
        for period in periods
        for later in sorted((weekday - period.weekday()) % 7 for weekday in repeat.weekdays) or [0]
    )
    moments = (time if time.tzinfo else zone.moments_at(time)[0] for time in times)
    return zone.local(next(time for time in moments if time > moment))


def goes_on_after(repeat: Repeat, moment: datetime) -> bool:
    return not repeat.until or next_after(repeat, moment) <= repeat.until


def is_within_a_day(unit: Unit) -> bool:
    return unit in ("minute", "hour")
