"""What the user rejected, edited away or forgot stays out of prompts and replies."""

import pytest

from assistant import ForgetRequest
from tests.support import facts, given_in, reply_in, texts


@pytest.mark.parametrize("slept", [False, True])
def test_a_rejected_fact_steers_no_advice(assistant, turn, engine, slept):
    fact = assistant.memory.remember("I am allergic to sesame.")
    list(assistant.sleep.run() if slept else assistant.imports.index())
    turn("Suggest a snack for my walk.", at=None)
    assert "sesame" in engine.last_prompt
    assistant.memory.act(fact.id, "reject")
    turn("Suggest a snack for my walk.", at=None)
    assert "sesame" not in engine.last_prompt


def test_it_leaves_summaries(assistant, sleep_on, turn):
    sleep_on("I am rebuilding the garden shed.")
    assert "shed" in given_in(turn("What was I working on in January?"))
    assistant.memory.act(facts(assistant)[0].id, "reject")
    assert "shed" not in given_in(turn("What was I working on in January?"))


def test_it_leaves_the_open_conversation(assistant, sleep_on, turn, engine):
    sleep_on("My locker code is 4471.")
    turn("What is my locker code?", conversation="c", brief=True)
    assert "4471" in engine.last_prompt
    assistant.memory.act(facts(assistant)[0].id, "reject")
    turn("Name a river", conversation="c")
    assert "My locker code is 4471" not in engine.last_prompt


def test_a_relation_that_was_edited_away_names_nobody(turn):
    turn("My wife Ilse is a vet.", conversation="c")
    turn("Ilse is a vet.", conversation="c", redo="edit")
    turn("Ilse collects stamps.")
    assert "wife" not in given_in(turn("What does my wife collect?"))


@pytest.mark.parametrize(
    ("said", "question", "reply"),
    [
        (["My wife Ilse is tired.", "Ilse collects stamps."], "What does my wife collect?", "Ilse collects stamps."),
        (
            ["My appointment with Dr Holt is at 3pm.", "Sorry, 4pm, not 3pm."],
            "Who is my appointment with?",
            "Your appointment is with Dr Holt.",
        ),
    ],
)
def test_forgetting_reaches_a_reply_that_drew_on_a_message_indirectly(assistant, turn, said, question, reply):
    first, *_ = (turn(text)[0].message for text in said)
    assert reply_in(turn(question, reply, "c")) == reply
    assistant.forgetting.erase(ForgetRequest((first.id,)))
    assert texts(assistant.chat.messages("c")) == [question]
