from threading import Event, Thread

import pytest

from assistant import Assistant, Settings, SleepReport
from assistant.settings import SleepSettings
from tests.support import PASSPHRASE, TEST_MODEL, line, only, say, texts, write_lines


@pytest.fixture
def sleep_on(assistant, tmp_path):
    def run(*lines):
        assistant.import_file(write_lines(tmp_path / "t.jsonl", lines))
        return only(assistant.sleep(), SleepReport)

    return run


def test_facts_have_a_subject_a_date_and_their_source(assistant, engine, sleep_on):
    said = "I joined a choir yesterday and my aunt Philippa repairs clocks."
    engine.sleep_answers["extract", said] = "I joined a choir yesterday.\nMy aunt Philippa repairs clocks."
    assert sleep_on(line(said, id="m1")).facts == 2
    assert [(fact.subject, fact.when, fact.sources) for fact in assistant.memories("fact")] == [
        ("me", "2025-02-28", ("m1",)),
        ("Philippa", None, ("m1",)),
    ]
    assert assistant.recall("Who mends watches?", kind="fact")[0].record.subject == "Philippa"


def test_i_is_the_speaker(assistant, sleep_on):
    sleep_on(line("I keep hens.", speaker="Ravi"))
    assert [fact.subject for fact in assistant.memories("fact")] == ["Ravi"]


@pytest.mark.parametrize(
    "proposal",
    ["I repair clocks.", "My aunt does not repair clocks.", "My aunt repairs clocks in Cork.", "", "I " + "and " * 200],
    ids=["wrong person", "negated", "invented", "empty", "cut off"],
)
def test_what_the_source_does_not_bear_out_is_dropped(assistant, engine, sleep_on, proposal):
    engine.sleep_answers["extract", "My aunt repairs clocks."] = proposal
    assert sleep_on(line("My aunt repairs clocks.")).pending == 0
    assert assistant.memories("fact") == []


@pytest.mark.parametrize(
    "message",
    [
        line("I keep hens.", role="assistant"),
        line("Do I keep hens?"),
        line("Please put this into German and check it: I keep hens."),
        line("Imagine a farm. I keep hens."),
        line("```\nI keep hens.\n```"),
        line("Look.\nI keep hens.", pasted=[[6, 18]]),
    ],
    ids=["reply", "question", "material", "make-believe", "code", "pasted"],
)
def test_only_the_users_own_statements_give_facts(assistant, sleep_on, message):
    sleep_on(message)
    assert assistant.memories("fact") == []


def test_a_second_sleep_changes_nothing(assistant, sleep_on):
    sleep_on(line("I keep hens."), line("I grow leeks."))
    before = assistant.export()
    assert [type(event) for event in assistant.sleep()] == [SleepReport]
    assert assistant.export() == before


@pytest.mark.parametrize(
    ("proposal", "summary", "extractive"),
    [
        ("I keep hens and grow leeks.", "I keep hens and grow leeks.", False),
        ("I sell eggs.", "I keep hens. I grow leeks.", True),
    ],
)
def test_a_summary_is_checked_and_else_extracted(assistant, engine, sleep_on, proposal, summary, extractive):
    engine.sleep_answers["summarise", "I keep hens.\nI grow leeks."] = proposal
    sleep_on(line("I keep hens.", id="1"), line("I grow leeks.", id="2"))
    [written] = assistant.memories("summary")
    assert (written.text, written.extractive, written.sources) == (summary, extractive, ("1", "2"))


def test_a_resumed_conversation_keeps_one_summary(assistant, sleep_on):
    sleep_on(line("I keep hens."))
    sleep_on(line("I grow leeks.", at="2025-03-02T09:00:00"))
    assert texts(assistant.memories("summary")) == ["I keep hens. I grow leeks."]


def test_waking_drops_the_task_in_hand_and_the_next_sleep_resumes(assistant, engine):
    say(assistant, "I keep hens.")
    engine.pause_after = 1
    Thread(target=lambda: engine.paused.wait(30) and assistant.wake()).start()
    assert only(assistant.sleep(), SleepReport).pending > 0
    assert assistant.memories("fact") == []
    engine.pause_after = None
    assert only(assistant.sleep(), SleepReport).facts == 1


def test_minutes_bound_it(assistant, engine):
    say(assistant, "I keep hens.")
    engine.pause_after = 1
    assert only(assistant.sleep(minutes=0.005), SleepReport).pending > 0


def test_the_scheduler_sleeps_when_the_user_is_idle(vault, engine):
    with Assistant(Settings(TEST_MODEL, sleep=SleepSettings(idle_minutes=0.002)), PASSPHRASE) as assistant:
        say(assistant, "I keep hens.", "c")
        assistant.enter("c")
        slept = Event()
        engine.read_ahead = lambda turns, lane: slept.set()
        assistant.sleep_when_idle()
        assert slept.wait(60)
        assert texts(assistant.memories("fact")) == ["I keep hens."]
