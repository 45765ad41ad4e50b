"""Faults that only a chat of several casual turns shows."""

import pytest

from assistant import Fact
from assistant.base.clock import now
from assistant.sleep.extract import _without_blends
from storage.records import Message
from tests.support import given_in, reply_in, say, texts


def test_an_account_of_my_week_has_what_was_told_in_it_and_no_earlier_request(turn):
    for text in ("swam 30 lengths this morning", "the boiler packed in again", "recap my week"):
        turn(text)
    assert set(given_in(turn("sum up my week")).splitlines()) == {
        "swam 30 lengths this morning",
        "the boiler packed in again",
    }
    assert "swam" not in given_in(turn("recap how the boiler has been this week"))


def test_an_account_is_written_without_the_turns_before_it(turn, engine):
    for text in ("swam 30 lengths this morning", "remind me tomorrow at 9 to mow", "sum up my week"):
        turn(text, conversation="c")
    assert ("swam" in engine.last_prompt, "Reminder set" in engine.last_prompt) == (True, False)


def test_a_breed_answers_a_question_about_the_pet(told, turn):
    told("We have a whippet called Flo.")
    assert "Flo" in given_in(turn("whats my dog called"))


def test_a_question_that_was_asked_before_is_no_evidence(turn):
    turn("whats my dog called")
    assert given_in(turn("whats my dog called")) == ""


def test_later_prompts_hold_a_result_without_its_working(turn, engine):
    for text in ("ran 5 km on monday", "ran 7 km today"):
        turn(text)
    assert "\n- " in reply_in(turn("how far have i run in total", "How far did I run?", "c"))
    turn("nice one", conversation="c")
    assert [each.text for each in engine.prompts[-1] if each.role == "assistant"][-1] == "12 km"


@pytest.mark.parametrize(
    "draft",
    [
        "I have added that to your list.",
        "Added to your to-do list: visit Ghent",
        "Sorry, but I can't help you with that.",
    ],
)
def test_a_claim_or_a_refusal_after_mere_news_gives_way_to_a_plain_reply(turn, draft):
    assert reply_in(turn("my cousin lives in ghent", draft)) == "All right."


def test_days_are_counted_by_code_in_any_words_that_a_reminder_takes(turn):
    assert reply_in(turn("how many days til 3 jan")).endswith("is 14 days.")


def test_a_second_price_takes_the_currency_of_the_first(turn):
    turn("bought a mop for 12 quid and a bucket for 9")
    plan = "How much did I spend on the mop?\nHow much did I spend on the bucket?"
    assert reply_in(turn("how much did i spend on the mop and the bucket in total", plan)).startswith("£21")


def test_a_list_is_known_in_spite_of_a_slip_in_its_name(assistant):
    say(assistant, "add figs to my shoping list")
    assert "figs" in say(assistant, "whats on my shopping list").text


def test_a_prompt_is_found_by_what_it_gives(assistant):
    say(assistant, "every sunday evening sum up my week")
    assert "Shall I cancel" in say(assistant, "cancel the weekly summary", "c").text
    say(assistant, "yes", "c")
    assert assistant.reminders.upcoming() == []


def test_what_has_happened_is_not_on_the_agenda(assistant):
    say(assistant, "I swam 30 lengths today.")
    list(assistant.sleep.run())
    assert assistant.memory.timeline()
    assert assistant.reminders.agenda(1) == []


def test_a_fact_that_only_joins_two_others_is_dropped():
    home, blend, job = (
        Fact(text=text, at=now(), subject="me")
        for text in ("I rent in Cork.", "I rent in Cork with my wife Ilse, a vet.", "My wife Ilse is a vet.")
    )
    message = Message(text="my wife ilse is a vet", at=now(), conversation="c", role="user")
    assert texts(_without_blends([blend, job], [home], message)) == [job.text]
    assert _without_blends([blend], [home], message) == [blend]


def test_before_the_present_one_is_no_event_but_the_value_before(turn, engine):
    for text in ("Assam is my preferred tea.", "I have gone off Assam entirely. Sencha is now my preferred tea."):
        turn(text)
    turn("What was my preferred tea before the present one?")
    assert "That was so until" in engine.last_prompt
