"""A line of the agenda."""

from datetime import date, time

from msgspec import Struct

USUAL_DAYS, MOST_DAYS = 7, 366


class AgendaEntry(Struct, frozen=True):
    day: date
    time: time | None
    text: str
    kind: str  # of the record that it comes from
    id: str
