from datetime import UTC, date, datetime

import pytest

from assistant import Filter, ForgetRequest, InputError
from assistant.base.zones import Zone
from assistant.language.times.periods import Period
from assistant.tools.agenda import entries
from tests.assistant.importing.samples import calendar, event, write
from tests.support import imported, texts

WEEKLY = ("DTSTART;TZID=Europe/London:20270315T190000", "RRULE:FREQ=WEEKLY;UNTIL=20270405T180000Z")
OUTLOOK_ZONE = """BEGIN:VTIMEZONE
TZID:Customized Time Zone
BEGIN:STANDARD
DTSTART:16010101T030000
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE"""


@pytest.fixture
def agenda(assistant):
    def listed(zone="UTC", first=date(2027, 2, 1), last=date(2027, 4, 30)):
        core, now = assistant.core, datetime(2027, 1, 1, tzinfo=UTC)
        found = entries(core.memory, core.runtime.reader.parser, Period(first, last), Zone(zone), now)
        return [" ".join(filter(None, [f"{e.day:%d.%m}", e.time and f"{e.time:%H:%M}", e.text])) for e in found]

    return listed


@pytest.fixture
def add(assistant, tmp_path):
    return lambda name, *parts, **options: imported(assistant, write(tmp_path / name, calendar(*parts)), **options)


def notes(assistant):
    return texts(assistant.memory.browse(Filter(kind="note")))


def test_a_repeat_keeps_its_own_clock_and_its_exceptions(add, agenda):
    moved = ("RECURRENCE-ID:20270329T180000Z", "DTSTART;TZID=Europe/London:20270330T200000")
    add("c.ics", event("Choir", *WEEKLY, "EXDATE;TZID=Europe/London:20270322T190000"), event("Choir", *moved))
    assert agenda() == ["15.03 19:00 Choir", "30.03 19:00 Choir", "05.04 18:00 Choir"]
    assert agenda("Asia/Tokyo")[0] == "16.03 04:00 Choir"


@pytest.mark.parametrize(
    ("head", "start"),
    [
        (OUTLOOK_ZONE, "DTSTART;TZID=Customized Time Zone:20270322T100000"),
        ("METHOD:PUBLISH", "DTSTART;TZID=W. Europe Standard Time:20270322T100000"),
        ("X-WR-TIMEZONE:Europe/Berlin", "DTSTART:20270322T090000Z"),
    ],
)
def test_each_programs_way_to_name_a_zone(add, agenda, head, start):
    add("c.ics", head, event("Standup", start, "RRULE:FREQ=WEEKLY;COUNT=2"))
    assert agenda() == ["22.03 09:00 Standup", "29.03 08:00 Standup"]


def test_all_day_and_floating_events_are_the_same_everywhere(add, agenda):
    add(
        "c.ics",
        event("Fair", "DTSTART;VALUE=DATE:20270301", "DTEND;VALUE=DATE:20270303"),
        event("Party", "DTSTART:20270305T220000", "DTEND:20270306T020000"),
    )
    assert agenda("America/Lima") == agenda("Asia/Tokyo") == ["01.03 Fair", "02.03 Fair", "05.03 22:00 Party"]
    assert agenda(first=date(2027, 3, 2), last=date(2027, 3, 2)) == ["02.03 Fair"]


def test_a_later_file_moves_and_cancels_and_an_earlier_one_does_not(add, agenda, assistant):
    first = event("Dentist", "DTSTART:20270301T090000Z")
    add("a.ics", first)
    assert add("b.ics", event("Dentist", "DTSTART:20270308T100000Z", "SEQUENCE:1")).replaced == 1
    assert add("a.ics", first).added == 0
    assert (agenda(), len(notes(assistant))) == (["08.03 10:00 Dentist"], 1)
    add("c.ics", "METHOD:CANCEL", event("Dentist", "SEQUENCE:2"))
    assert agenda() == []
    assistant.forgetting.erase(ForgetRequest(imported="c.ics", undo=True))
    assert agenda() == ["08.03 10:00 Dentist"]


def test_one_repeat_can_be_cancelled(add, agenda):
    add("a.ics", event("Choir", *WEEKLY))
    add("b.ics", event("Choir", "RECURRENCE-ID;TZID=Europe/London:20270322T190000", "STATUS:CANCELLED"))
    assert [line[:5] for line in agenda()] == ["15.03", "29.03", "05.04"]


def test_a_new_export_adds_no_doubles_and_a_private_event_stays_so(add, assistant):
    add("a.ics", event("Clinic", "DTSTART:20270301T090000Z", "DTSTAMP:20260101T000000Z"), private=True)
    again = add("b.ics", event("Clinic", "DTSTART:20270301T090000Z", "DTSTAMP:20260601T000000Z"))
    assert (again.added, again.replaced) == (0, 0)
    add("c.ics", event("Clinic", "DTSTART:20270404T090000Z", "SEQUENCE:1"))
    assert [note.private for note in assistant.memory.browse(Filter(kind="note"))] == [True]


@pytest.mark.parametrize(
    "lines",
    [
        ["DTSTART:soon"],
        ["DTSTART;TZID=Atlantis:20270301T090000"],
        ["DTSTART:20270301T090000Z", "RRULE:FREQ=SECONDLY"],
        ["DTSTART:20270301T090000Z", "RRULE:FREQ=DAILY;INTERVAL=0"],
    ],
)
def test_a_broken_event_is_named_and_the_others_go_in(add, agenda, lines):
    report = add("c.ics", event("Odd", *lines), event("Fair", "DTSTART;VALUE=DATE:20270301"))
    assert "“Odd”" in report.problems[0]
    assert agenda() == ["01.03 Fair"]


def test_a_calendar_that_is_cut_short_is_refused(assistant, tmp_path):
    with pytest.raises(InputError, match="not a whole calendar"):
        imported(assistant, write(tmp_path / "c.ics", calendar(event("Fair", *WEEKLY))[:-30]))


def test_a_forgotten_event_leaves_the_agenda_for_good(add, agenda, assistant):
    lines = event("Clinic", "DTSTART:20270301T090000Z", "DESCRIPTION:Bring the letter from the ward with you.")
    add("c.ics", lines)
    assistant.forgetting.erase(ForgetRequest(matching="Clinic"))
    add("c.ics", lines)
    add("moved.ics", event("Clinic", "DTSTART:20270309T100000Z", "SEQUENCE:1"))
    assert agenda() == []


def test_two_versions_in_one_folder_are_one_event(assistant, agenda, tmp_path):
    for number, day in enumerate(("01", "08")):
        lines = event("Dentist", f"DTSTART:202703{day}T090000Z", f"SEQUENCE:{number}")
        write(tmp_path / f"all/{number}.ics", calendar(lines))
    imported(assistant, tmp_path / "all")
    assert agenda() == ["08.03 09:00 Dentist"]


def test_outlooks_all_day_event_is_on_its_day_everywhere(add, agenda):
    times = [f"{name};TZID=Europe/Berlin:2027030{day}T000000" for name, day in (("DTSTART", 1), ("DTEND", 2))]
    add("c.ics", event("Fair", *times, "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"))
    assert agenda("America/Lima") == ["01.03 Fair"]


CARDS = """BEGIN:VCARD
VERSION:3.0
N:Holt;Maren;Ida;Dr.;
FN:Dr. Maren Ida Holt
item1.TEL:0161 555 0101
item1.X-ABLabel:boat
ADR;type=HOME:;;4 Quay Row;Leith;;EH6;
PHOTO;ENCODING=b:AAAA
 BBBB
BDAY:--0229
END:VCARD
BEGIN:VCARD
VERSION:2.1
FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:J=C3=BCrgen=20=
Roth
TEL;CELL:0170 555
an odd line
BDAY:19800322
END:VCARD
BEGIN:VCARD
no card at all
END:VCARD
"""


def test_contacts_become_people_with_birthdays(assistant, tmp_path, agenda):
    report = imported(assistant, write(tmp_path / "all.vcf", CARDS))
    assert report.skipped == {"broken contacts": 1, "unreadable lines of contacts": 1}
    assert [person.name for person in assistant.memory.people()] == ["Jürgen Roth", "Maren Holt"]
    told = " ".join(notes(assistant))
    assert "Maren Holt's boat phone number is 0161 555 0101." in told
    assert "Maren Holt's home address is 4 Quay Row, Leith" in told
    assert "Jürgen Roth's mobile phone number is 0170 555." in told
    assert agenda() == ["28.02 Maren Holt's birthday", "22.03 Jürgen Roth's birthday"]
    assert imported(assistant, write(tmp_path / "again.vcf", CARDS)).added == 0
