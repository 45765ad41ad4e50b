import time
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.base.recurrence import goes_on_after, next_after
from assistant.language.times.moments import moment_of


@pytest.fixture(autouse=True)
def in_london(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "GMT0BST,M3.5.0/1,M10.5.0")
        time.tzset()
        yield
    time.tzset()


def local(text):
    return datetime.fromisoformat(text).astimezone()


def moment(phrase, now="2025-03-26T10:30"):  # a Wednesday
    return moment_of(phrase, local(now))


@pytest.mark.parametrize(
    ("phrase", "due"),
    [
        ("Friday at 9", "2025-03-28T09:00"),
        ("on friday at 3", "2025-03-28T15:00"),
        ("at 9", "2025-03-26T21:00"),
        ("at 9am", "2025-03-27T09:00"),
        ("Wednesday at 5", "2025-03-26T17:00"),
        ("in twenty minutes", "2025-03-26T10:50"),
        ("in an hour and a half", "2025-03-26T12:00"),
        ("in 2 weeks at noon", "2025-04-09T12:00"),
        ("tomorrow evening", "2025-03-27T18:00"),
        ("tonight at 1", "2025-03-27T01:00"),
        ("at quarter to 6 tomorrow", "2025-03-27T17:45"),
        ("on 3 May at 14:15", "2025-05-03T14:15"),
        ("in 24 hours", "2025-03-27T10:30"),
        ("in twenty five minutes", "2025-03-26T10:55"),
        ("Fri at ten to five", "2025-03-28T16:50"),
        ("half past 7pm", "2025-03-26T19:30"),
        ("next week on Tuesday", "2025-04-01T09:00"),
        ("this Wednesday evening", "2025-03-26T18:00"),
        ("at midnight", "2025-03-27T00:00"),
    ],
)
def test_a_time_is_read_as_people_mean_it(phrase, due):
    assert moment(phrase)[:2] == (local(due), None)


@pytest.mark.parametrize(
    "phrase",
    [
        *("at 25", "at 9:75", "when I get home", "Friday after lunch", "every 0 days", ""),
        *("every day until it heals", "every day for 2 hours", "every hour for 5 minutes", "every Monday until Friday"),
    ],
)
def test_what_is_not_wholly_understood_is_no_time(phrase):
    assert moment(phrase) is None


@pytest.mark.parametrize(
    ("phrase", "now", "times"),
    [
        ("every weekday at 8", "2025-03-27T10:30", ["2025-03-28T08:00", "2025-03-31T08:00", "2025-04-01T08:00"]),
        ("daily at 9pm", "2025-03-29T10:30", ["2025-03-29T21:00", "2025-03-30T21:00"]),
        ("every other Monday at 9", "2025-03-26T10:30", ["2025-03-31T09:00", "2025-04-14T09:00"]),
        ("monthly on the 31st", "2025-01-20T10:30", ["2025-01-31T09:00", "2025-02-28T09:00", "2025-03-31T09:00"]),
        ("on the 1st of every month", "2025-03-26T10:30", ["2025-04-01T09:00", "2025-05-01T09:00"]),
        ("every 2 hours", "2025-03-26T10:30", ["2025-03-26T12:30", "2025-03-26T14:30"]),
    ],
)
def test_a_repeat_keeps_to_the_local_clock(phrase, now, times):
    due, repeat, *_ = moment(phrase, now)
    for expected in times:
        assert due == local(expected)
        due = next_after(repeat, due)


@pytest.mark.parametrize(
    ("phrase", "first", "last", "rings"),
    [
        ("every day until Friday", "2025-03-27T09:00", "2025-03-28T09:00", 2),
        ("every day at 8pm until Friday", "2025-03-26T20:00", "2025-03-28T20:00", 3),
        ("daily till 2 April at 8am", "2025-03-27T08:00", "2025-04-02T08:00", 7),
        ("every morning for a week", "2025-03-27T09:00", "2025-04-02T09:00", 7),
        ("every Monday at 9 for the next 3 weeks", "2025-03-31T09:00", "2025-04-14T09:00", 3),
        ("every 2 hours until 5", "2025-03-26T12:30", "2025-03-26T16:30", 3),
        ("every 20 minutes for an hour", "2025-03-26T10:50", "2025-03-26T11:30", 3),
    ],
)
def test_a_repeat_stops_at_its_end(phrase, first, last, rings):
    due, repeat, *_ = moment(phrase)
    times = [due]
    while goes_on_after(repeat, times[-1]) and len(times) <= rings:
        times.append(next_after(repeat, times[-1]))
    assert (times[0], times[-1], len(times)) == (local(first), local(last), rings)


WORDS = (
    "at in on every other for until 0 1 9 13 31st 9999 pm half past friday may day weeks minutes years tomorrow night "
    "earlier :30"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=6))
def test_any_phrase_gives_a_time_with_an_offset_or_none(words):
    found = moment(" ".join(words))
    assert found is None or found.due.tzinfo
