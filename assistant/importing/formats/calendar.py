"""Reads iCalendar. Each event becomes a note, with the schedule from which the agenda works out its days."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from assistant.base.clock import YEARS
from assistant.base.errors import InputError
from assistant.base.schedules import require_sound, spelt
from assistant.base.text import one_line
from assistant.importing.document import Document, Section
from assistant.importing.files import SourceFile
from assistant.importing.formats.html_text import as_markdown
from assistant.importing.formats.interface import Context, Format, Sample, damage_reported
from assistant.importing.formats.plain import unfolded_text_of
from storage.records import Original, Schedule, digest

LARGEST_FILE, LONGEST_DESCRIPTION = 50_000_000, 20_000
_TRAILING_SPACE = re.compile(r"(?<![ \t])[ \t]+(?=\n\S|\n*\Z)")  # before a folded line, a space is part of the text
TIMES = {"DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID"}


def read(file: SourceFile, context: Context) -> Iterator[Document]:
    from icalendar import Calendar

    text, remarks = unfolded_text_of(file, LARGEST_FILE)
    if not text.rstrip().upper().endswith("END:VCALENDAR"):
        raise InputError("it is not a whole calendar: it does not end with END:VCALENDAR")
    with damage_reported("calendar"):
        calendars: list[Any] = Calendar.from_ical(_TRAILING_SPACE.sub("", text).encode(), multiple=True)
    sections, tasks = [], 0
    for calendar in calendars:
        tasks += len(calendar.walk("VTODO") + calendar.walk("VJOURNAL"))
        titles = {str(each.get("UID")): each["SUMMARY"] for each in calendar.walk("VEVENT") if "SUMMARY" in each}
        for event in calendar.walk("VEVENT"):
            if "RECURRENCE-ID" in event and str(event.get("UID")) in titles:
                event.setdefault("SUMMARY", titles[str(event.get("UID"))])
            try:
                with damage_reported("event"):
                    sections.append(_section(event, calendar))
            except InputError as error:
                context.tally.problem("broken events", f"{file.name}, “{one_line(_title(event), 60)}”", error)
    yield Document(sections, own=False, remarks=remarks, left_out={"tasks and journal entries of calendars": tasks})


def _section(event: Any, calendar: Any) -> Section:
    is_cancelled = "CANCELLED" in str(event.get("STATUS")).upper() or str(calendar.get("METHOD")).upper() == "CANCEL"
    if any(name.upper() in TIMES for name, _ in event.errors if name) or not (is_cancelled or "DTSTART" in event):
        raise InputError("its times are missing, or cannot be read")
    schedule = _schedule(event, calendar) if "DTSTART" in event else None
    title, place = _title(event), one_line(str(event.get("LOCATION", "")), 300)
    when = f": {spelt(schedule)}" if schedule else ""
    opening = f"{'Cancelled: ' * is_cancelled}{title}{when}{f', at {place}' * bool(place)}."
    guests = [each.params.get("CN") or str(each).partition(":")[2] for each in _listed(event.get("ATTENDEE"))]
    about = str(event.get("DESCRIPTION", ""))[:LONGEST_DESCRIPTION]
    about = as_markdown(about) if "</" in about or "<br" in about else about.strip()
    text = "\n\n".join(filter(None, [opening, f"With {', '.join(map(str, guests[:50]))}." * bool(guests), about]))
    stamp = next((event[name].dt for name in ("LAST-MODIFIED", "DTSTAMP") if name in event), None)
    changed = stamp.astimezone() if isinstance(stamp, datetime) and stamp.year in YEARS else None
    original = Original(
        "event",
        digest([str(event.get("UID") or opening)]),
        (int(event.get("SEQUENCE", 0)), int(changed.timestamp()) if changed else 0),
        None if is_cancelled else schedule,
        _instant(event["RECURRENCE-ID"].dt) if "RECURRENCE-ID" in event else None,
    )
    return Section(text, title, at=changed, original=original)


def _schedule(event: Any, calendar: Any) -> Schedule:
    given = event["DTSTART"]
    start = _in_the_calendars_zone(given.dt, calendar)
    is_called_all_day = given.params.get("VALUE") == "DATE" or event.get("X-MICROSOFT-CDO-ALLDAYEVENT") == "TRUE"
    own_clock = start.tzinfo if isinstance(start, datetime) and start.tzname() != "UTC" else None
    if is_called_all_day and isinstance(start, datetime):
        start = (start.astimezone(own_clock) if start.tzinfo else start).date()
    rules = start.tzinfo if isinstance(start, datetime) else None
    if "TZID" in given.params and isinstance(start, datetime) and not rules:
        raise InputError(f"its time zone {one_line(given.params['TZID'], 60)} is unknown")

    def on_its_clock(moment: Any, at: time | None = None) -> datetime:
        moment = moment[0] if isinstance(moment, tuple) else moment  # a period
        if not isinstance(moment, datetime):
            return datetime.combine(moment, at or (start.time() if isinstance(start, datetime) else time()))
        shown = moment.astimezone(rules or own_clock) if moment.tzinfo else moment
        return shown.replace(tzinfo=None) if isinstance(start, datetime) else datetime.combine(shown.date(), time())

    def days(name: str) -> tuple[datetime, ...]:
        return tuple(sorted(on_its_clock(each.dt) for some in _listed(event.get(name)) for each in some.dts))

    length = event["DURATION"].dt if "DURATION" in event else timedelta()
    length = on_its_clock(event["DTEND"].dt) - on_its_clock(start) if "DTEND" in event else length
    rule = next(iter(_listed(event.get("RRULE"))), None)
    until = rule.pop("UNTIL", [None])[0] if rule else None
    schedule = Schedule(
        start=on_its_clock(start),
        minutes=max(length // timedelta(minutes=1), 0),
        is_all_day=not isinstance(start, datetime),
        zone=_zone_of(rules, given.params.get("TZID"), calendar),
        rule=rule.to_ical().decode() if rule else None,
        until=until and on_its_clock(until, time(23, 59)),
        also=days("RDATE"),
        but=days("EXDATE"),
    )
    require_sound(schedule)
    return schedule


def _in_the_calendars_zone(moment: date, calendar: Any) -> date:
    """Google writes times in UTC, and names the zone by whose clock they repeat."""
    if isinstance(moment, datetime) and moment.tzname() == "UTC" and "/" in str(calendar.get("X-WR-TIMEZONE")):
        return moment.astimezone(ZoneInfo(str(calendar["X-WR-TIMEZONE"])))
    return moment


def _zone_of(rules: object, name: str | None, calendar: Any) -> str | None:
    if rules is None or isinstance(rules, ZoneInfo):
        return rules.key if rules else None
    defined = [each for each in calendar.walk("VTIMEZONE") if each.get("TZID") == name]
    return str(defined[0].to_ical().decode()) if defined else "UTC"


def _instant(moment: date) -> datetime:
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())


def _listed(values: Any) -> list[Any]:
    return values if isinstance(values, list) else [] if values is None else [values]


def _title(event: Any) -> str:
    return one_line(str(next(iter(_listed(event.get("SUMMARY"))), "")), 200) or "An event"


def _recognises(sample: Sample) -> bool:
    return sample.text.lstrip().upper().startswith("BEGIN:VCALENDAR")


FORMAT = Format(read, (".ics", ".ical"), _recognises)
