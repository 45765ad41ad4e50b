"""What is left out of a prompt, and what is shown early, so that the first word comes soon."""

import pytest

from assistant import LocalAssistant, Question, Words, load_settings
from tests.support import PASSPHRASE, say

QUESTION = "What is my tortoise called?"


@pytest.fixture(autouse=True)
def pets(assistant):
    for text in ("My tortoise is called Gus.", "My neighbour's tortoise ate our lettuces.", "I called the plumber."):
        say(assistant, text)


def shown(assistant, engine, question, draft):
    engine.replies.append(draft)
    return [event.text for event in assistant.chat.ask(Question(question, "c")) if isinstance(event, Words)]


def test_a_sure_answer_comes_with_one_note_and_no_date(assistant, engine):
    say(assistant, QUESTION)
    assert engine.prompts[-1][-1].text.splitlines()[1:3] == ['- I said: "My tortoise is called Gus."', ""]


def test_a_question_about_time_gets_the_date(assistant, engine):
    say(assistant, "When did I call the plumber?")
    assert "- On " in engine.prompts[-1][-1].text


def test_words_that_repeat_the_question_are_shown_before_the_check(assistant, engine):
    pieces = shown(assistant, engine, QUESTION, "Your tortoise is called Gus.")
    assert pieces == ["Your", " tortoise", " is", " called", " Gus."]


def test_an_invention_is_not(assistant, engine):
    text = "".join(shown(assistant, engine, QUESTION, "Your tortoise is called Sheldon after your uncle."))
    assert text.startswith("Your tortoise is called… Gus\n")
    assert "Sheldon" not in text
    assert assistant.chat.messages("c")[-1].text.startswith("Gus\n")


def test_what_was_shown_ahead_is_not_stored_if_the_reply_is_stopped(assistant, engine):
    engine.replies.append("Your tortoise is called Gus.")
    engine.pause_after = 3
    for event in assistant.chat.ask(Question(QUESTION, "c")):
        if isinstance(event, Words):
            assistant.chat.stop()
    assert [message.text for message in assistant.chat.messages("c")] == [QUESTION]


def test_there_may_be_no_room_for_a_note(assistant, engine, configure):
    assistant.close()
    configure("chat.memory_tokens = 0")
    with LocalAssistant.open(load_settings(), PASSPHRASE) as frugal:
        [reply] = shown(frugal, engine, QUESTION, "It is Sheldon.")
    assert (reply.splitlines()[0], "Gus" in engine.last_prompt) == ("Gus", False)


def test_nor_is_any_of_a_yes_or_no(assistant, engine):
    assert len(shown(assistant, engine, "Is my tortoise called Gus?", "Your tortoise is called Gus.")) == 1


def test_the_notes_of_earlier_turns_are_cut_out_and_the_rest_stays(assistant, engine, monkeypatch):
    monkeypatch.setattr("assistant.chat.window.SPENT_TOKENS", 10)
    engine.replies += ["Your tortoise is called Gus.", "The Danube."]
    cited = say(assistant, QUESTION, "c").sources
    say(assistant, "Name a river", "c")
    [(before, after)] = engine.cuts
    assert "I said" in before[3].text
    assert after[3].text.startswith(QUESTION)
    assert after[4:] == before[4:]
    assert set(cited) <= set(say(assistant, "Name a lake", "c").context), "forgetting must still reach later replies"
    assert engine.prompts[-1][:-1] == after
