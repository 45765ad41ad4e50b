"""A vault that the first release has slept on: its facts have no form, and its checkpoints no state."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from assistant import Filter, LocalAssistant, load_settings
from assistant.base import paths
from assistant.memory.checkpoints import checkpoint
from assistant.memory.privacy import withheld_in
from storage.records import TYPED, Fact, Insight, Message, Summary
from storage.rows import Entry
from storage.vault import Vault
from tests.support import PASSPHRASE, facts, texts

AT = datetime(2025, 3, 1, 9, tzinfo=UTC)
ROWED, ASKED, HENS = "rowed again, 8 km this time", "whats my aunts name", "I keep hens and my aunt Oda repairs clocks."


def told(said, *learnt, **fields):
    message = Message(text=said, at=AT, origin=TYPED, conversation=said, role="user")
    old = [Fact(id=text, text=text, at=AT, sources=(message.id,), subject="me", stage="settled") for text in learnt]
    return [message, checkpoint("extract", message.id, [message]), *(replace(fact, **fields) for fact in old)]


@pytest.fixture
def slept_on(vault, engine):
    engine.sleep_answers["learn", ROWED] = "I rowed 8 km this time. | rowing"
    engine.sleep_answers["learn", HENS] = "I keep hens. | pets\nMy aunt Oda repairs clocks. | job | Oda"
    opened = []

    def run(*records):
        old = Vault.open(paths.vault_folder(), PASSPHRASE)
        old.commit([Entry(record, None) for record in records])
        old.close()
        opened.append(assistant := LocalAssistant.open(load_settings(), PASSPHRASE))
        assert list(assistant.sleep.run())[-1].pending == 0
        return assistant

    yield run
    for assistant in opened:
        assistant.close()


def test_fragments_become_one_fact_junk_goes_and_what_was_missed_is_learnt(slept_on):
    assistant = slept_on(
        *told(ROWED, "Rowed again.", "8 km this time."),
        *told(ASKED, "Whats my aunts name."),
        *told(HENS, "I keep hens."),
    )
    assert {fact.text: fact.form for fact in facts(assistant)} == {
        "I rowed 8 km this time.": "event",
        "I keep hens.": "state",
        "My aunt Oda repairs clocks.": "state",
    }
    assert assistant.memory.details("I keep hens.").record.slot == "pets"


@pytest.mark.parametrize(
    "acts", [{"pinned": True}, {"verdict": "confirmed"}, {"in_profile": False}, {"private": True}], ids=str
)
def test_a_fact_that_the_user_acted_on_keeps_its_words_and_the_act(slept_on, acts):
    assistant = slept_on(*told(ROWED, "8 km this time.", **acts), *told(ASKED, "Whats my aunts name.", **acts))
    assert texts(facts(assistant)) == ["8 km this time.", "Whats my aunts name."]
    assert all(fact.form and fact == replace(fact, **acts) for fact in facts(assistant))


@pytest.mark.parametrize("verdict", ["rejected", None])
def test_a_past_fact_does_not_come_back_in_new_words(slept_on, verdict):
    assistant = slept_on(*told(HENS, "I do keep some hens.", status="past", verdict=verdict))
    assert texts(facts(assistant)) == ["My aunt Oda repairs clocks."]
    assert [fact.verdict for fact in facts(assistant, "past")] == [verdict]


def test_a_true_fact_stays_though_the_model_now_misses_it(slept_on, engine):
    engine.sleep_answers["learn", "got gout, worse luck"] = "{]%%"
    assert texts(facts(slept_on(*told("got gout, worse luck", "I have gout.")))) == ["I have gout."]


def test_copies_go_and_an_insight_with_a_verdict_stays(slept_on):
    records = told(HENS, "I keep hens.")
    copy = Summary(text=HENS, at=AT, sources=(records[0].id,), scope=HENS, extractive=True)
    guess = Insight(text="I keep animals.", at=AT, sources=("I keep hens.",), topic="people")
    assistant = slept_on(*records, copy, guess, replace(guess, id="mine", text="I like birds.", verdict="confirmed"))
    assert assistant.memory.browse(Filter(kind="summary")) == []
    assert texts(assistant.memory.browse(Filter(kind="insight"))) == ["I like birds."]


@pytest.mark.parametrize(
    ("said", "old", "proposed", "after"),
    [
        (
            "I am allergic to eggs and kiwi.",
            ["I am allergic to eggs and kiwi."],
            "I am allergic to eggs.\nI am allergic to kiwi.",
            {"I am allergic to eggs.", "I am allergic to kiwi."},
        ),
        (
            "Turns out allergic to eggs and kiwi",
            ["I am allergic to eggs and kiwi."],
            "I am allergic to eggs.",
            {"I am allergic to eggs and kiwi."},
        ),
    ],
)
def test_no_part_of_an_old_fact_is_lost(slept_on, engine, said, old, proposed, after):
    engine.sleep_answers["learn", said] = proposed
    assert set(texts(facts(slept_on(*told(said, *old))))) == after


def test_what_a_dropped_fact_had_ended_holds_again(slept_on):
    ended = told("I live in Cork.", "I live in Cork.", status="past", replaced_by="I live in Rome.")
    assert texts(facts(slept_on(*ended, *told("You said that I live in Rome.", "I live in Rome.")))) == [
        "I live in Cork."
    ]


def test_a_reply_that_drew_on_a_dropped_summary_stays_as_private_as_its_message(slept_on):
    said = Message(text="Hello there", at=AT, origin=TYPED, conversation="a", role="user", private=True)
    copy = Summary(text=said.text, at=AT, sources=(said.id,), scope="a")
    month = Summary(text=said.text, at=AT, sources=(copy.id,), level="month", scope="2025-03")
    reply = Message(text="You greeted me.", at=AT, conversation="b", role="assistant", sources=(month.id,))
    assert reply.id in withheld_in(slept_on(said, copy, month, reply).core.memory)
