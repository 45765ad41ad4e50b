from datetime import timedelta

import pytest

from assistant import Filter, LocalAssistant, Settings
from assistant.base.clock import now
from assistant.base.settings import MemorySettings
from tests.support import PASSPHRASE, TEST_MODEL, facts, line, say, texts

WEAK = "I collect bottle tops."
LASTING = ["I am allergic to sesame.", "My name is Oona.", "I have a hearing on 4 May 2099."]


@pytest.fixture
def assistant(request, vault, engine):
    settings = Settings(TEST_MODEL, memory=MemorySettings(**getattr(request, "param", {"half_life_days": 2})))
    with LocalAssistant.open(settings, PASSPHRASE) as opened:
        yield opened


def use_on(assistant, *days):
    for day in days:
        say(assistant, "Thanks!", at=now() + timedelta(days=day), use_memory=False)
    list(assistant.sleep.run())


def test_only_days_of_use_count_and_what_matters_never_fades(assistant, sleep_on):
    sleep_on(*(line(text, at="2011-01-01T09:00:00") for text in (WEAK, *LASTING)))
    assistant.memory.remember("I like quinces.")
    use_on(assistant, 1, 900)
    assert facts(assistant, "faded") == []
    use_on(assistant, *range(901, 906))
    assert texts(facts(assistant, "faded")) == [WEAK]
    assert WEAK in texts(assistant.memory.browse(Filter(kind="message")))


def test_repetition_strengthens(assistant, sleep_on):
    sleep_on(WEAK, "I play chess.", "I play chess.")
    use_on(assistant, *range(1, 6))
    assert texts(facts(assistant)) == ["I play chess."]


def test_a_faded_fact_leaves_ordinary_recall_and_comes_back_when_asked_for(assistant, sleep_on):
    sleep_on(WEAK)
    use_on(assistant, *range(1, 6))
    assert assistant.memory.recall("Any ideas for the weekend?", kind="fact") == []
    assert assistant.memory.recall("Do I collect bottle tops?", kind="fact")[0].record.status == "faded"
    say(assistant, "Do I collect bottle tops?", at=now() + timedelta(days=6))
    list(assistant.sleep.run())
    assert texts(facts(assistant)) == [WEAK]


@pytest.mark.parametrize("assistant", [{"active_facts": 2}], indirect=True)
def test_the_budget_fades_the_weakest(assistant, sleep_on):
    sleep_on("I play chess.", WEAK, "I play chess.", LASTING[0])
    assert texts(facts(assistant, "faded")) == [WEAK]


@pytest.mark.parametrize("assistant", [{"retention_days": 30}], indirect=True)
def test_a_retention_period_erases_old_messages_but_not_what_is_pinned(assistant, sleep_on, monkeypatch):
    say(assistant, WEAK)
    say(assistant, "I play chess.")
    say(assistant, "I keep hens.", at=now() + timedelta(days=20))
    list(assistant.sleep.run())
    assistant.memory.act(next(fact.id for fact in facts(assistant) if "chess" in fact.text), "pin")
    monkeypatch.setattr("assistant.sleep.expire.now", lambda: now() + timedelta(days=40))
    list(assistant.sleep.run())
    assert texts(facts(assistant)) == ["I play chess.", "I keep hens."]
    assert not any("bottle" in record.text for record in assistant.memory.export())
