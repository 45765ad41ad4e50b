"""Times always carry an offset. One given without is local."""

from datetime import date, datetime
from pathlib import Path

from assistant.errors import InputError

# Dates are reckoned from a message's time, which must leave room for that.
YEARS = range(1900, 3000)


def now() -> datetime:
    return datetime.now().astimezone()


def modified_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime).astimezone()


def parse_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip())
        if time.year not in YEARS:
            raise InputError(f"{text[:40]!r} is not a time in the years {YEARS[0]} to {YEARS[-1]}")
        return time if time.tzinfo else time.astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise InputError(f"{text[:40]!r} is not an ISO time such as 2025-03-01T09:00:00") from error


def spell_day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
