"""Reads, parses and spells times. Every time carries an offset, and a time given without an offset is local."""

from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

from assistant.base.errors import InputError

# Dates are reckoned from a message's time, so that time must stay well inside what `datetime` can hold.
YEARS = range(1900, 3000)
MILLISECONDS_FROM = 10**11


def now() -> datetime:
    return datetime.now().astimezone()


def modified_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime).astimezone()


def parse_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip())
        if time.year not in YEARS:
            raise InputError(f"{text[:40]!r} is not a time in the years {YEARS[0]} to {YEARS[-1]}")
        # The clock's reading is kept even in the hour that spring skips, so that the time is known again elsewhere.
        return time if time.tzinfo else time.replace(tzinfo=time.astimezone().tzinfo)
    except (ValueError, OverflowError, OSError) as error:
        raise InputError(f"{text[:40]!r} is not an ISO time such as 2025-03-01T09:00:00") from error


def has_offset(text: str) -> bool:
    """Whether a time that `parse_time` accepts means the same instant in every time zone."""
    return datetime.fromisoformat(text.strip()).tzinfo is not None


def time_or_none(value: object) -> datetime | None:
    """Parses another program's ISO time, or its seconds or milliseconds since 1970.

    Returns None rather than raise, since a missing time must not cost the message.
    """
    with suppress(InputError, ValueError, OverflowError, OSError):
        if isinstance(value, str):
            return parse_time(value).astimezone()
        if isinstance(value, int | float | Decimal) and value > 1:
            seconds = float(value) / 1000 if value > MILLISECONDS_FROM else float(value)
            time = datetime.fromtimestamp(seconds).astimezone()
            return time if time.year in YEARS else None
    return None


def spell_duration(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    return f"about {round(seconds / 60)} min" if seconds < 2 * 3600 else f"about {round(seconds / 3600):,} h"


def spell_day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
