"""Reminders where the front end and the holder run in different zones, and where the clocks change."""

import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from assistant import Question, described, local_zone_name
from assistant.base.recurrence import next_after
from assistant.base.zones import Zone
from assistant.language.times.moments import moment_of
from tests.support import say

LONDON = ["Europe/London", "GMT0BST,M3.5.0/1,M10.5.0"]
at = datetime.fromisoformat


@contextmanager
def running_in(zone):
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            yield
    finally:
        time.tzset()


@pytest.fixture(autouse=True)
def holder_in_tokyo():
    with running_in("Asia/Tokyo"):
        yield


@pytest.mark.parametrize("zone", [*LONDON, "America/New_York", "EST5", "UTC+3", "<+0530>-5:30", ":UTC", "nonsense"])
def test_a_zone_crosses_to_another_process(zone):
    times = [datetime.now(UTC) + timedelta(days=days) for days in range(0, 365, 30)]
    with running_in(zone):
        name, shown = Question("").zone, [moment.astimezone().isoformat() for moment in times]
    assert [Zone(name).local(moment).isoformat() for moment in times] == shown


def test_a_reminder_is_confirmed_listed_and_repeated_by_the_front_ends_clock(assistant):
    options = {"zone": "America/New_York", "at": at("2031-03-07T22:00-05:00")}
    expected = "Saturday 8 March 2031 at 09:00"
    assert expected in say(assistant, "Remind me every day at 9am to stretch", **options).text
    assert expected in say(assistant, "What reminders do I have?", **options).text
    [reminder] = assistant.reminders.upcoming()
    with running_in("America/New_York"):
        assert expected in described(reminder)
    assert next_after(reminder.repeat, reminder.due) == at("2031-03-09T09:00-04:00")
    assert "8 March 2031 at 10:00" in say(assistant, "Move the stretch reminder to 10", **options).text


def test_a_message_is_dated_by_the_front_ends_clock(assistant):
    say(assistant, "What is 2 + 2?", "c", zone="Pacific/Honolulu")
    assert assistant.chat.messages("c")[0].at.utcoffset() == timedelta(hours=-10)


def test_a_repeat_follows_the_front_end_that_answers_it(assistant):
    say(assistant, "Remind me every day at 9am to stretch", zone="Europe/London", at=at("2020-01-01T12:00Z"))
    assistant.reminders.ring_what_is_due()
    with running_in("America/New_York"):
        zone = local_zone_name()
    assistant.reminders.acknowledge([assistant.reminders.ringing()[0].id], zone)
    assert Zone(zone).local(assistant.reminders.upcoming()[0].due).hour == 9


@pytest.mark.parametrize("zone", LONDON)
@pytest.mark.parametrize(
    ("phrase", "now", "times"),
    [
        ("tomorrow at 1:30am", "2025-03-29T12:00Z", ["2025-03-30T02:30+01:00"]),
        ("daily at 1:30am", "2025-03-30T00:10Z", ["2025-03-30T02:30+01:00", "2025-03-31T01:30+01:00"]),
        ("in 2 hours", "2025-03-30T00:30Z", ["2025-03-30T03:30+01:00"]),
        ("tomorrow at 1:30am", "2025-10-25T12:00Z", ["2025-10-26T01:30+01:00"]),
        ("at 1:30am", "2025-10-26T01:10Z", ["2025-10-26T01:30Z"]),
        ("daily at 1:30am", "2025-10-25T12:00Z", ["2025-10-26T01:30+01:00", "2025-10-27T01:30Z"]),
    ],
)
def test_a_change_of_the_clocks_makes_nothing_early_or_double(zone, phrase, now, times):
    due, repeat, *_ = moment_of(phrase, at(now), zone=Zone(zone))
    assert [due, *([next_after(repeat, due)] if repeat else [])] == list(map(at, times))


@pytest.mark.parametrize(
    ("now", "shown"),
    [("2031-03-29T12:00Z", "at 02:30."), ("2031-10-25T12:00Z", "at 01:30 (before the clocks go back)")],
)
def test_the_time_that_will_ring_is_shown_back(assistant, now, shown):
    assert shown in say(assistant, "Remind me tomorrow at 1:30am to look up", zone="Europe/London", at=at(now)).text
