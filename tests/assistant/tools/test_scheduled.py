from datetime import timedelta
from threading import Thread

import pytest

from assistant import ForgetRequest
from assistant.base.clock import now
from assistant.memory.privacy import withheld_in
from models.errors import ModelUnavailable
from tests.support import eventually, facts, say, texts


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr("assistant.chat.scheduled.QUIET_SECONDS", 0)


def schedule(assistant, text, **options):
    """Says it eight days ago, so that it is due."""
    return say(assistant, text, at=now() - timedelta(days=8), **options)


def answers(assistant):
    return [texts(assistant.chat.messages(each.id)) for each in assistant.chat.conversations() if each.unread]


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        ("Every Sunday evening, summarise my week", "summarise my week"),
        ("every friday at 5 tell me whats left on my to do list", "tell me whats left on my to do list"),
        ("can u give me a limerick every morning", "give me a limerick"),
        ("Jeden Montag um 8 Uhr fasse meine Woche zusammen", "fasse meine Woche zusammen"),
    ],
)
def test_a_request_for_later_is_scheduled(assistant, text, prompt):
    say(assistant, text)
    assert [(each.text, each.is_prompt, bool(each.repeat)) for each in assistant.reminders.upcoming()] == [
        (prompt, True, True)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "summarise my week",
        "every sunday evening i ring my dad",
        "remind me every sunday to summarise my week",
        "what do i do every thursday",
        "tell me whats on tomorrow",
        "suggest a dinner for friday evening",
    ],
)
def test_what_only_sounds_like_one_is_not(assistant, text):
    say(assistant, text)
    assert not any(each.is_prompt for each in assistant.reminders.upcoming())


@pytest.mark.parametrize(
    "text", ["every monday add milk to my shopping list", "every sunday evening clear my shopping list"]
)
def test_one_that_would_change_something_is_refused_at_once(assistant, text):
    reply = say(assistant, text)
    assert ("can only read" in reply.text, reply.calls) == (True, ())


def test_its_answer_waits_in_a_conversation_and_it_never_rings(assistant):
    say(assistant, "add figs to my shopping list")
    schedule(assistant, "every sunday evening read my shopping list")
    assistant.sleep.schedule()
    eventually(lambda: assistant.status().unread)
    assert answers(assistant) == [["read my shopping list", "On your shopping list:\n• figs"]]
    [prompt] = assistant.reminders.upcoming()
    assert (prompt.due > now(), assistant.reminders.ringing()) == (True, ())
    assistant.chat.enter(assistant.brief.today().unread[0].id)
    assert assistant.status().unread == 0


def test_it_is_listed_moved_and_cancelled_like_a_reminder(assistant):
    say(assistant, "Every Sunday evening, summarise my week", "c")
    assert "answer “summarise my week”, on Sunday" in say(assistant, "what reminders do i have").text
    assert "20:00" in say(assistant, "no make it 8pm", "c").text
    say(assistant, "cancel the weekly summary")
    assert assistant.reminders.upcoming() == []


@pytest.mark.parametrize("words", ["add figs to my shopping list", "forget everything", "I live in Ghent."])
def test_it_changes_and_teaches_nothing(assistant, words):
    schedule(assistant, "every sunday evening tell me a joke")
    [prompt] = assistant.reminders.upcoming()
    assistant.core.memory.save([type(prompt)(text=words, at=prompt.at, id=prompt.id, due=prompt.due, is_prompt=True)])
    before = {record.id for record in assistant.memory.export()}
    assistant.core.scheduled.answer_what_is_due()
    assert sorted(each.kind for each in assistant.memory.export() if each.id not in before) == [
        "message",
        "message",
        "title",
    ]
    list(assistant.sleep.run())
    assert facts(assistant) == []


def test_an_earlier_run_does_not_spoil_an_account(assistant, engine):
    say(assistant, "swam 30 lengths this morning")
    schedule(assistant, "Every Sunday evening, summarise my week")
    assistant.core.scheduled.answer_what_is_due()
    say(assistant, "summarise my week please")
    assert all("swam 30 lengths" in prompt[-1].text for prompt in engine.prompts[-2:])


def test_it_gives_way_to_the_user_and_stays_due(assistant, engine):
    schedule(assistant, "every sunday evening tell me a joke")
    engine.pause_after = 0
    (thread := Thread(target=assistant.core.scheduled.answer_what_is_due)).start()
    assert engine.paused.wait(30)
    assistant.sleep.wake()
    thread.join()
    assert (answers(assistant), assistant.reminders.upcoming()[0].due < now()) == ([], True)


def test_its_answers_are_private_with_it_and_forgotten_with_it(assistant):
    asked = schedule(assistant, "every sunday evening tell me a joke about yaks", private=True).parent
    assistant.core.scheduled.answer_what_is_due()
    messages = assistant.chat.messages(assistant.brief.today().unread[0].id)
    assert {each.id for each in messages} <= withheld_in(assistant.core.memory)
    assistant.forgetting.erase(ForgetRequest(ids=(asked,)))
    assert "yaks" not in repr(assistant.memory.export())


def test_a_model_that_is_down_is_tried_again_later_and_then_reported(assistant, engine, monkeypatch):
    def down(*arguments, **options):
        tries.append(arguments)
        raise ModelUnavailable("The server is down.")

    tries, prompts = [], assistant.core.scheduled
    schedule(assistant, "every sunday evening tell me a joke")
    monkeypatch.setattr(engine, "stream", down)
    for _ in range(3):
        assert answers(assistant) == []
        prompts.answer_what_is_due()
        prompts.answer_what_is_due()
        prompts._retry_at.clear()
    assert (len(tries), answers(assistant)) == (3, [["tell me a joke", "I could not answer this. The server is down."]])
