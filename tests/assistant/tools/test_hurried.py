"""Requests that are run together, or that only look like requests."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.assistant.tools.conftest import WEDNESDAY
from tests.support import say


@pytest.mark.parametrize(
    ("typed", "reported"),
    [
        ("we need rice, lamp oil and tin foil, pop them on the shopping list", ("rice", "lamp oil", "tin foil")),
        ("pls make a shed list.. twine, 4 canes", ("Added to your shed list: twine, 4 canes",)),
        ("start a packing list with torch, sun hat and chess board", ("chess board",)),
        (
            "make a camping list - boots, flask, lanyard, name badge",
            ("your camping list: boots, flask, lanyard, name badge",),
        ),
        ("remind me on 21.04. to pay the levy", ("pay the levy", "21 April 2026")),
        ("whats 90 split 4 ways plus 10% tip", ("= 24.75",)),
    ],
)
def test_the_whole_request_is_read(assistant, typed, reported):
    reply = say(assistant, typed, at=datetime(2026, 3, 10, 9, tzinfo=UTC)).text
    assert [part for part in reported if part not in reply] == []


def test_asking_again_what_was_said_sets_no_reminder(assistant):
    assert not say(assistant, "could you remind me of the hotel you mentioned that has a good breakfast").calls


@pytest.fixture
def punctuating(configure):
    configure("[chat]\npunctuates = true")


@pytest.mark.parametrize(
    ("written", "items"),
    [("oats, tin foil, leeks", "• oats\n• tin foil\n• leeks"), ("oats, foil, leeks", "• oats tin foil leeks")],
)
def test_the_model_may_add_commas_to_a_list_and_nothing_else(punctuating, tell, engine, written, items):
    engine.sleep_answers["items", "oats tin foil leeks"] = written
    tell("add oats tin foil leeks to the shopping list")
    assert tell("whats on the shopping list").text == f"On your shopping list:\n{items}"


def test_a_task_is_never_split(punctuating, tell, engine):
    tell("add oil the back gate to my todo list")
    assert not engine.sleep_calls


def test_a_new_list_takes_the_items_of_the_next_message(tell):
    tell("make a list called shed")
    assert tell("add twine, a rake n slug pellets").text == "Added to your shed list: twine, a rake, slug pellets"


def test_a_list_is_known_however_its_and_is_spelt(tell):
    tell("start a bits and bobs list with twine")
    assert "twine" in tell("whats on the bits n bobs list").text


def test_a_remark_after_a_request_is_no_part_of_it(tell):
    tell("add twine and matches to the shopping list")
    assert tell("take matches off the list huw found a box").text == "Ticked off: matches"
    assert "= 50.7" in tell("the bag is 23kg whats that in pounds").text


def test_a_reminder_can_lean_on_an_event_that_was_told(tell, due):
    tell("olas recital is on 19 april")
    tell("why is the sky blue")
    tell("remind me a week before the recital to buy flowers")
    assert due() == {"buy flowers": "Thu 12 Apr 09:00"}


@pytest.mark.parametrize("correction", ["sorry the recital is the 26th not the 19th", "sorry i meant the 26th"])
def test_it_asks_if_that_event_has_changed_since(tell, due, correction):
    tell("olas recital is on 19 april")
    tell(correction)
    assert tell("remind me a week before the recital to buy flowers").awaits == "when"
    assert due() == {}


def test_that_is_the_measure_that_was_just_told(tell):
    tell("i signed up for a 15k in june")
    assert "= 9.32" in tell("what is that in miles").text


def test_whats_left_is_about_the_list_just_used(tell):
    tell("add twine and matches to the shopping list")
    assert tell("whats left to get").text == "On your shopping list:\n• twine\n• matches"
    assert tell("whats on my todo list").text == "There is nothing on your to-do list."


def test_a_label_says_what_the_words_after_it_are(tell):
    assert tell("todo: write ola a reference").text == "Added to your to-do list: write ola a reference"


@pytest.mark.parametrize("question", ["whats on on fridays", "does my aunt use the same shopping list method"])
def test_a_question_about_habits_calls_no_tool(tell, question):
    assert not tell(question).calls


def test_a_date_in_the_last_reply_is_no_subtraction(tell, engine):
    engine.replies.append("It opens on 21 February 2126.")
    tell("when does the rose show usually open")
    assert not tell("will we be down there for that").calls


def test_the_message_that_gives_the_day_also_says_what_for(tell, due):
    tell("van tax is due 22 april")
    tell("remind me 3 days before")
    assert due() == {"van tax is due 22 april": "Thu 19 Apr 09:00"}


def test_a_request_for_a_text_is_no_subject_of_a_reminder(tell, due):
    assert tell("set a reminder for friday at 9").awaits == "what"
    tell("can u write a msg to ola asking if she can lend me the ladder")
    assert due() == {}


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("what time is it in tokyo", "It is 21:00 on Thursday 15 January 2026. (Asia/Tokyo)"),
        ("whats the time in new york rn", "It is 07:00 on Thursday 15 January 2026. (America/New_York)"),
        ("time in kenya", "It is 15:00 on Thursday 15 January 2026. (Africa/Nairobi)"),
        ("what time is it over there", "I do not know the time zone there."),
        ("what time is it in little snoring", "I do not know the time zone there."),
    ],
)
def test_the_time_elsewhere_is_looked_up_or_not_given(tell, question, reply):
    assert tell(question, at=datetime(2026, 1, 15, 12, tzinfo=UTC)).text.startswith(reply)


def test_an_order_to_move_that_asks_when_no_reminder_is_in_view(tell, due):
    tell("remind me friday at 9 to oil the gate")
    tell("what is the capital of peru")
    assert tell("move that to saturday at 9").text.startswith("Shall I change “oil the gate")
    assert due() == {"oil the gate": "Fri 30 Mar 09:00"}
    tell("yes")
    assert due() == {"oil the gate": "Sat 31 Mar 09:00"}


def test_the_next_week_starts_today(tell):
    tell("remind me friday at 9 to oil the gate")
    assert "oil the gate" in tell("whats on over the next week").text


@pytest.mark.parametrize("sleeps", [False, True])
def test_the_agenda_follows_a_plan_that_was_moved_since_the_last_sleep(assistant, tell, sleeps):
    tell("I have a suit fitting on Friday at 10.")
    list(assistant.sleep.run() if sleeps else ())
    assert "fitting" in tell("whats on friday").text
    tell("tailor txted, fitting moved to tues", at=WEDNESDAY + timedelta(minutes=1))
    assert "fitting" not in tell("whats on friday", at=WEDNESDAY + timedelta(minutes=2)).text
    assert "fitting" in tell("whats on tuesday", at=WEDNESDAY + timedelta(minutes=3)).text


@pytest.mark.parametrize("news", ["ola moved to leeds yesterday", "ola changed her ticket to first class today"])
def test_news_that_moves_no_day_leaves_the_agenda_alone(tell, news):
    tell("I have lunch with Ola on Friday at 1.")
    tell(news, at=WEDNESDAY + timedelta(minutes=1))
    assert "lunch" in tell("whats on friday", at=WEDNESDAY + timedelta(minutes=2)).text


def test_one_more_reminder_needs_no_noun(tell, due):
    tell("remind me friday at 9 to oil the gate")
    tell("also one to air the tent sunday")
    tell("no wait 2, ill be at the baths")
    assert due() == {"oil the gate": "Fri 30 Mar 09:00", "air the tent": "Sun 01 Apr 14:00"}


def test_the_first_item_may_follow_the_word_list_at_once(tell):
    assert "eggs" in tell("need a grocery list eggs coffee lentils").text


def test_an_order_to_move_what_is_no_reminder_is_not_agreed_to(tell, engine):
    engine.replies.append("Got it.")
    assert "not changed" in tell("push the hedge thing to next saturday").text


def test_one_more_reminder_takes_its_day_from_its_words(tell, due):
    tell("remind me friday at 9 to oil the gate")
    tell("also one to take the tree down sunday")
    assert sorted(due().values()) == ["Fri 30 Mar 09:00", "Sun 01 Apr 09:00"]
