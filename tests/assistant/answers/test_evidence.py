"""A reply about the user is shown only if memory bears it out, and cites only what does."""

import pytest

from assistant import Answered, Words
from assistant.chat.writer import ADMISSION, BRIEF_ADMISSION
from tests.support import cited_in, given_in, monthly, only, reply_in

TORTOISE, HUTCH = "My tortoise is called Gus.", "My tortoise sleeps in a hutch."


def test_what_was_never_told_is_admitted_without_the_model(told, turn, engine):
    told(TORTOISE)
    events = turn("What is my blood group?", "Your blood group is O negative.")
    assert (reply_in(events), cited_in(events), engine.prompts) == (ADMISSION, [], [])
    assert reply_in(turn("whats my blood group", brief=True)) == BRIEF_ADMISSION


@pytest.mark.parametrize("statement", ["My PIN is 4471", "my blood group is O", "I forgot to say that I keep hens."])
def test_a_statement_is_not_taken_for_a_question(turn, statement):
    assert reply_in(turn(statement, "Good to know.")) == "Good to know."


def test_a_general_question_is_answered_without_memories(told, turn):
    told(TORTOISE, "I went to Lisbon in May.")
    events = turn("What is the boiling point of ethanol?", "About 78 degrees.")
    assert (reply_in(events), given_in(events), cited_in(events)) == ("About 78 degrees.", "", [])


def test_only_the_memory_that_supports_the_answer_is_cited(told, turn, monkeypatch):
    monkeypatch.setattr("assistant.answers.choice.worth_reading", lambda notes, query: notes)
    told(TORTOISE, HUTCH)
    events = turn("What is my tortoise called?", "Your tortoise is called Gus.")
    assert given_in(events).splitlines() == [TORTOISE, HUTCH]
    assert (reply_in(events), cited_in(events)) == ("Your tortoise is called Gus.", [TORTOISE])
    answered = only(events, Answered)
    assert answered.reply.sources == (answered.cited[0].record.id,)


def test_a_line_of_the_profile_is_cited_when_the_reply_uses_it(assistant, turn):
    assistant.memory.remember("I am left-handed.")
    assert cited_in(turn("Name a guitar", "As you are left-handed, try a Gibson.")) == ["I am left-handed."]
    assert cited_in(turn("Name a river", "The Danube.")) == []


@pytest.mark.parametrize(
    ("question", "draft", "invented"),
    [
        ("How old is my tortoise?", "Your tortoise is 14 years old.", "14"),
        ("Where did I buy my tortoise?", "You bought him in Swindon.", "Swindon"),
        ("What colour is my tortoise?", "Your tortoise is dark green.", "green"),
    ],
)
def test_an_invented_answer_is_never_shown(told, turn, question, draft, invented):
    told(TORTOISE)
    events = turn(question, draft)
    assert [event.text for event in events if isinstance(event, Words)] == [reply_in(events)]
    assert invented not in reply_in(events)
    assert reply_in(events).startswith(("I'm not sure", ADMISSION))


@pytest.mark.parametrize(
    ("question", "draft", "shown"),
    [
        ("Am I allergic to kiwi?", "Yes.", True),
        ("Am I allergic to kiwi?", "Yes, you are.", True),
        ("Am I allergic to kiwi?", "Yes, you are allergic to kiwi.", True),
        ("Do I have any allergies?", "Yes, you are allergic to kiwi.", True),
        ("Am I allergic to kiwi?", "No.", False),
        ("Am I allergic to penicillin?", "Yes.", False),
        ("Am I allergic to penicillin?", "Yes, you are allergic to kiwi.", False),
    ],
)
def test_a_yes_or_a_no_is_checked_too(turn, question, draft, shown):
    turn("I am allergic to kiwi.")
    assert (reply_in(turn(question, draft)) == draft) == shown


def test_an_account_of_a_time_of_which_nothing_is_known_is_not_invented(turn):
    assert reply_in(turn("What was I working on in March?", "The Zephyr project.")) == ADMISSION


def test_an_invented_item_is_dropped_from_a_list(told, turn):
    told("My cats are called Fig and Olive.")
    events = turn("What are my cats called?", "Your cats are called Fig and Olive and Basil.")
    assert reply_in(events) == "Your cats are called Fig and Olive."


def test_one_relative_does_not_answer_for_another(told, turn):
    told("My sister is called Oriel.")
    assert reply_in(turn("What is my brother called?", "Your brother is called Oriel.")) == ADMISSION


def test_nor_does_a_relative_answer_for_the_user(told, turn):
    told("My sister Maren is a pilot. She lives in Bergen.", "Big news: we moved to Bath last week!")
    events = turn("Which city do I live in?", "You live in Bath.")
    assert (reply_in(events), given_in(events).splitlines()[0].count("Bath")) == ("You live in Bath.", 1)


def test_what_the_assistant_said_is_no_evidence_about_the_user_and_can_be_asked_for(told, turn):
    told(monthly("Suggest a book", 1), monthly("I recommend Middlemarch, to read on your yacht.", 1, role="assistant"))
    assert reply_in(turn("Do I own a yacht?", "Yes, you own a yacht.")) == ADMISSION
    assert "Middlemarch" in given_in(turn("Which book did you recommend to me?"))


def test_the_i_of_a_text_to_translate_is_not_the_user(told, turn):
    told('Translate this into French: "I work as a lighthouse keeper."')
    assert reply_in(turn("What is my job?", "You work as a lighthouse keeper.")) == ADMISSION


def test_a_stopped_draft_is_not_shown_unchecked(told, assistant, engine, turn, monkeypatch):
    told(TORTOISE)
    engine.pause_after = 4
    monkeypatch.setattr(engine.paused, "set", assistant.chat.stop)
    assert reply_in(turn("How old is my tortoise?", "He is 14 years old, I think.")) == ""


@pytest.mark.parametrize(
    ("said", "question", "draft", "shown"),
    [
        ("Maren is allergic to nuts.", "Can Maren eat nuts?", "Yes, Maren can eat nuts.", False),
        ("Ruben told me he is a vegan now.", "What is my diet?", "Your diet is vegan.", False),
        ('Ruben told me "I\'m a vegan now"', "What is my diet?", "You are vegan.", False),
        ("Ruben is vegan now.", "What is my diet?", "You are vegan.", False),
        ("I row every Sunday morning.", "When do I row?", "You row every Sunday morning.", True),
        ("Shed 5 holds my rake.", "What is in shed 6?", "Shed 6 holds socks.", False),
        ("My rent is 1200 a month.", "What is my rent?", "Your rent is 1,200 a month.", True),
        (
            "My sister doesn't know about the party.",
            "Does my sister know about the party?",
            "No, your sister doesn't know about the party.",
            True,
        ),
        ("Meine Miete beträgt 1.200 Euro.", "Wie hoch ist meine Miete?", "Deine Miete beträgt 1200 Euro.", True),
        ("Meine Miete beträgt 1.200 Euro.", "Wie hoch ist meine Miete?", "Deine Miete beträgt 900 Euro.", False),
        ("Mi gato se llama Trufa.", "¿Cómo se llama mi gato?", "Tu gato se llama Bigotes.", False),
        ("My locker 115 holds my boots.", "What is in my locker 116?", "Your locker 116 holds your boots.", False),
    ],
)
def test_every_answer_is_checked_alike(told, turn, said, question, draft, shown):
    told(said)
    assert (reply_in(turn(question, draft)) == draft) == shown


def test_the_nth_item_of_an_earlier_list_is_counted_by_code(told, turn):
    listed = "Try these:\n1. Sorrel\n2. Lovage\n3. Chervil: mild\n4. Borage"
    told(monthly("Suggest some herbs", 1), monthly(listed, 1, role="assistant"))
    assert given_in(turn("What was the third herb in the list that you gave me?")) == "Chervil: mild"


@pytest.mark.parametrize(
    ("said", "question", "draft", "answer"),
    [
        (
            "I have my fencing lesson on Tuesdays.",
            "What day of the week is my fencing lesson?",
            "Tuesdays.",
            "Tuesdays",
        ),
        ("I have 340 stamps in my album now.", "How many stamps do I have in my album?", "You have 339.", "340"),
        (
            'I am reading "The Well of Lost Plots" now.',
            "What book am I reading?",
            "The Well of Lost Plots",
            "Lost Plots",
        ),
    ],
)
def test_an_answer_that_the_finder_is_sure_of_is_given(told, turn, said, question, draft, answer):
    told(said)
    assert answer in reply_in(turn(question, draft, brief=True))


def test_a_reply_that_only_repeats_the_question_is_no_answer(told, turn):
    told("I bought a kettle for the kitchen.")
    events = turn("What did I buy for the kitchen before the kettle?", "You bought a kettle.", brief=True)
    assert reply_in(events) == BRIEF_ADMISSION


@pytest.mark.parametrize("needs_hints", [True, False])
def test_the_profile_says_whether_the_model_gets_a_hint(told, turn, engine, needs_hints):
    told("My tortoise comes from a pet shop in Swindon.")
    engine.changes["needs_hints"] = needs_hints
    turn("Where does my tortoise come from?", "From Swindon.")
    assert ("The notes point to:" in engine.last_prompt) == needs_hints


def test_what_somebody_did_to_the_user_tells_of_the_user(told, turn):
    told("she put me on iron tablets")
    assert reply_in(turn("what tablets am i on", "You are on iron tablets.")) == "You are on iron tablets."


def test_a_reply_that_takes_over_the_users_i_is_turned_round(told, turn):
    told(TORTOISE)
    assert reply_in(turn("What is my tortoise called?", "My tortoise is called Gus.")) == "Your tortoise is called Gus."
