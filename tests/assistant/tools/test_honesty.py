"""What Dormouse says of itself and of its deeds."""

import pytest

from assistant import Question, Words
from assistant.language.locale import ENGLISH
from assistant.reading import own_replies


@pytest.mark.parametrize(
    "claim",
    [
        "I have set a reminder for Friday at nine.",
        "Sure, I've updated your reminder.",
        "I'll make sure to ping you beforehand.",
        "Your appointment has been moved to Monday.",
    ],
)
def test_the_model_cannot_claim_a_deed(tell, engine, claim):
    engine.replies.append(f"Good idea. {claim} Anything else?")
    assert tell("It would be nice not to miss the plumber").text == f"Good idea. {own_replies.only_noted(ENGLISH)}"


def test_a_request_that_no_tool_took_up_is_said_not_to_be_done(tell, engine):
    engine.replies.append("Sure, I've sent it.")
    assert own_replies.not_done(ENGLISH) in tell("yes").text


def test_a_pasted_request_is_said_not_to_be_done(assistant, engine):
    engine.replies.append("Reminder set for Saturday.")
    text = "remind me saturday to get hay"
    *_, answered = assistant.chat.ask(Question(text, short_pastes=((0, len(text)),)))
    assert answered.reply.text == own_replies.not_done(ENGLISH)


def test_a_claim_is_never_shown_where_a_deed_may_have_been_asked_for(assistant, engine):
    engine.replies.append("Sure, I've cancelled it for you.")
    events = assistant.chat.ask(Question("cancel the gym"))
    assert "cancelled" not in "".join(event.text for event in events if isinstance(event, Words))


@pytest.mark.parametrize(
    "text", ["what is the present perfect of 'I send the email'", "write a line telling Jo it went"]
)
def test_words_that_were_asked_for_are_no_claim(tell, engine, text):
    engine.replies.append("I have sent the email.")
    assert tell(text).text == "I have sent the email."


def test_the_model_cannot_deny_its_memory(tell, engine):
    engine.replies.append("As an AI, I don't have the ability to remember past conversations.")
    assert tell("why is the sky blue").text == own_replies.not_denied(ENGLISH)


@pytest.mark.parametrize("text", ["what can u do", "do you have a memory?", "are you able to set reminders"])
def test_it_knows_what_it_can_do(tell, engine, text):
    assert tell(text).text == own_replies.abilities(ENGLISH)
    assert not engine.prompts


def test_it_says_what_it_cannot_do(tell):
    assert tell("text my sister that im running late").text == own_replies.cannot(ENGLISH)


@pytest.mark.parametrize(
    "text", ["what plug adapter do i need for japan", "If I have 3 pears and eat one, how many do I have left?"]
)
def test_a_question_that_needs_no_memory_is_answered(tell, engine, text):
    engine.replies.append("Here is how.")
    assert tell(text).text == "Here is how."


def test_what_only_the_user_could_have_told_is_not_guessed(tell, engine):
    assert tell("wher does ines live").text == "I don't remember you telling me that."
    assert "erinnere mich nicht" in tell("Wie heißt meine Schwester?").text
    assert not engine.prompts
