"""Times always carry an offset. One given without is local."""

from datetime import UTC, date, datetime

from assistant.errors import InputError


def now() -> datetime:
    return datetime.now().astimezone()


def parse_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip())
        time.astimezone(UTC)  # fails at the ends of the calendar
        return time if time.tzinfo else time.astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise InputError(f"{text[:40]!r} is not an ISO time such as 2025-03-01T09:00:00") from error


def spell_day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
