"""Finds the day on which a note was written, in a property, a file's name or a heading."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from dateutil.parser import parserinfo

from assistant.base.clock import YEARS, now

# Only with the year first, since 03-04-2025 is two different days.
_DAY = re.compile(r"(?<!\d)(\d{4})([-_./ ]?)(\d\d)\2(\d\d)(?:\d{4}|\d{6})?(?!\d)")
_CALENDAR = parserinfo()


def day_in(text: str) -> datetime | None:
    """Returns the last date in `text`, as in Journal/2025/2025-03-01.md, or None.

    The time is noon, so that the day is the same in most time zones.
    """
    for year, _, month, day in reversed(_DAY.findall(text)):
        with suppress(ValueError, OSError):
            if int(year) in YEARS:
                return datetime(int(year), int(month), int(day), 12).astimezone()
    return None


def day_of_name(name: str) -> datetime | None:
    """Returns the date in a name, unless that date is still to come and so cannot be when the note was written."""
    day = day_in(name)
    return day if day and day < now() + timedelta(days=1) else None


def day_of_heading(heading: str) -> datetime | None:
    """Returns the date with which a heading begins, after at most a weekday.

    A date further on, as in "Passport expires 2031-05-01", is what the section is about.
    """
    if not (found := _DAY.search(heading)):
        return None
    before = re.findall(r"\w+", heading[: found.start()])
    return day_of_name(found[0]) if all(_CALENDAR.weekday(word) is not None for word in before) else None
