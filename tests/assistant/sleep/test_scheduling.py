import time
from datetime import datetime
from threading import Event, Thread
from types import SimpleNamespace

import psutil
import pytest

from assistant import Filter, LocalAssistant, Progress, Settings, SleepReport
from assistant.base.settings import SleepSettings
from assistant.sleep.conditions import night_has_passed
from models.errors import ModelError, ModelUnavailable
from tests.support import PASSPHRASE, TEST_MODEL, facts, only, say, texts


@pytest.fixture
def restless(vault, engine):
    """An assistant whose user counts as idle almost at once."""
    with LocalAssistant.open(Settings(TEST_MODEL, sleep=SleepSettings(idle_minutes=1e-9)), PASSPHRASE) as assistant:
        yield assistant


def test_waking_drops_the_task_in_hand_and_the_next_sleep_resumes(assistant, engine):
    say(assistant, "I keep hens.")
    engine.pause_after = 1
    Thread(target=lambda: engine.paused.wait(30) and assistant.sleep.wake()).start()
    assert only(assistant.sleep.run(), SleepReport).pending > 0
    assert facts(assistant) == []
    engine.pause_after = None
    assert only(assistant.sleep.run(), SleepReport).changes == {"learnt": 1}


def test_after_a_kill_it_resumes_where_it_was(vault, engine):
    with LocalAssistant.open(Settings(TEST_MODEL), PASSPHRASE) as first:
        say(first, "I keep hens.")
        say(first, "I grow leeks.")
        for progress in first.sleep.run():
            assert isinstance(progress, Progress)
            assert "left" in progress.detail
            if facts(first):
                break
    with LocalAssistant.open(Settings(TEST_MODEL), PASSPHRASE) as second:
        list(second.sleep.run())
    assert [given for lane, given in engine.sleep_calls if lane == "learn"] == ["I keep hens.", "I grow leeks."]


def test_minutes_bound_it(assistant, engine):
    say(assistant, "I keep hens.")
    engine.pause_after = 1
    assert only(assistant.sleep.run(minutes=0.005), SleepReport).pending > 0


def test_an_item_that_keeps_failing_is_set_aside_and_can_be_tried_again(assistant, engine, sleep_on):
    engine.sleep_answers["learn", "I keep hens."] = ModelError("it quotes: I keep hens")
    report = sleep_on("I keep hens.", "I grow leeks.")
    assert (report.changes["set aside"], report.pending, texts(facts(assistant))) == (1, 0, ["I grow leeks."])
    [line] = [line for line in assistant.sleep.journal()[0].lines if line.change.action == "set aside"]
    assert (line.record.text, line.change.text) == ("I keep hens.", "Learning facts failed 3 times (ModelError).")
    engine.sleep_answers.clear()
    assistant.sleep.undo([line.change.id])
    assert only(assistant.sleep.run(), SleepReport).changes == {"learnt": 1}


def test_a_missing_model_sets_nothing_aside(assistant, engine, sleep_on):
    engine.sleep_answers["learn", "I keep hens."] = ModelUnavailable("gone")
    with pytest.raises(ModelUnavailable):
        sleep_on("I keep hens.")
    assert assistant.sleep.journal() == []


def test_apscheduler_starts_it_when_the_user_is_idle(vault, engine):
    with LocalAssistant.open(Settings(TEST_MODEL, sleep=SleepSettings(idle_minutes=0.002)), PASSPHRASE) as assistant:
        say(assistant, "I keep hens.", "c")
        assistant.chat.enter("c")
        slept = Event()
        engine.read_ahead = lambda turns, lane, stop, whole: slept.set()
        assistant.sleep.schedule()
        assert slept.wait(60)
        assert texts(facts(assistant)) == ["I keep hens."]


@pytest.mark.parametrize(
    ("probe", "reading", "reason"),
    [("sensors_battery", SimpleNamespace(power_plugged=False), "on battery"), ("cpu_percent", 1000, "machine busy")],
)
def test_it_waits_and_says_why_but_the_command_does_not(restless, monkeypatch, probe, reading, reason):
    monkeypatch.setattr(psutil, probe, lambda: reading)
    say(restless, "I keep hens.")
    restless.core.scheduler.poll()
    assert (restless.status().waiting, facts(restless)) == (reason, [])
    assert restless.status().backlog > 0
    assert only(restless.sleep.run(), SleepReport).pending == 0


def test_deep_sleep_comes_once_a_night(restless, monkeypatch):
    def slept_on(text):
        say(restless, text)
        restless.core.scheduler.poll()
        return " ".join(texts(restless.memory.browse(Filter(kind="insight"))))

    say(restless, "My rent is £800 a month.")
    assert "£900" in slept_on("My rent is now £900 a month.")
    assert "£990" not in slept_on("My rent is now £990 a month.")
    assert texts(facts(restless)) == ["My rent is now £990 a month."]
    monkeypatch.setattr("assistant.sleep.scheduler.now", lambda: datetime.fromisoformat("2999-01-01T12:00Z"))
    assert "£990" in slept_on("Thanks!")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
@pytest.mark.parametrize(
    ("last", "now", "due"),
    [
        ("2025-06-01T23:00+02:00", "2025-06-02T01:59+02:00", False),
        ("2025-06-01T23:00+02:00", "2025-06-02T00:01Z", True),
        ("2025-06-01T02:30+02:00", "2025-06-08T15:00+02:00", True),  # a week switched off
        ("2025-03-29T02:30+01:00", "2025-03-30T03:00+02:00", True),  # there was no two o'clock
        ("2025-10-26T02:10+02:00", "2025-10-26T02:05+01:00", False),  # there were two
        ("2031-01-01T12:00+01:00", "2025-06-02T12:00+02:00", True),  # the clock was set back
    ],
)
def test_nights_by_the_local_clock(last, now, due):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        passed = night_has_passed(datetime.fromisoformat(last), datetime.fromisoformat(now), hour=2)
    time.tzset()
    assert passed == due
