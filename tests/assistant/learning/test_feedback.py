import pytest

from assistant import Filter, ForgetRequest, InputError, Message, Notice, Question
from assistant.base.clock import now
from assistant.language.instructions import are_worded_alike
from assistant.learning.corrections import answer_in, is_correction
from tests.assistant.learning.tasks import DRAWERS, JARS
from tests.support import say


@pytest.fixture
def reader(readers):
    return readers[-1]


def cases(assistant):
    return assistant.memory.browse(Filter(kind="experience"))


def message(text, role="user"):
    return Message(text=text, at=now(), conversation="c", role=role)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("no, I want it like this: Fig jam (May)", "Fig jam (May)"),
        ("No. It should be 2020_fig.txt", "2020_fig.txt"),
        ("nope, that's top shelf", "top_shelf"),
        ('Wrong, call it "the fig one"', "the fig one"),
        ("no, like this:\nDear Ann,\nThanks.", "Dear Ann,\nThanks."),
        ("No, it should be shorter", None),
        ("no, like this:PLUM/24", "PLUM/24"),
        ("It should be in capitals", None),
        ("No, use JSON", None),
        ("No, the reason is: you forgot the date", None),
        ("Too long.", None),
        ("That's not what I meant", None),
        ("no", None),
    ],
)
def test_a_correction_and_the_answer_in_it(reader, text, answer):
    assert is_correction(message(text), message("Here it is.", "assistant"), reader)
    assert answer_in(text, ["top_shelf"]) == answer


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("Anything else?", "No, I am off to bed"),
        ("Done.", "No, thanks"),
        ("Done.", "That should be fine"),
        ("Done.", "I meant to ask, how are you?"),
        ("Done.", "No-one came"),
        ("Bath is lovely.", "No, I haven't been there"),
        ("Done.", "No one came to the party"),
        ("Done.", "Nothing else. Should I water the ferns?"),
        ("Done.", "Wrong numbers keep calling me"),
    ],
)
def test_not_every_no_is_a_correction(reader, reply, text):
    assert not is_correction(message(text), message(reply, "assistant"), reader)


def test_silence_teaches_nothing(assistant):
    say(assistant, "Suggest a title for a talk on moss", "c")
    say(assistant, "Thanks. Name a river", "c")
    assert not cases(assistant)


def test_a_case_that_could_not_be_stored_is_not_said_to_be(assistant, monkeypatch):
    reply = say(assistant, "Label the jar: plum jam, made in June", "c")
    monkeypatch.setattr(assistant.core.memory, "save_derived", lambda records, basis: False)
    with pytest.raises(InputError, match="not stored"):
        assistant.learning.rate(reply.id, good=True)
    events = assistant.chat.ask(Question("no, I want it like this: PLUM/06", "c"))
    assert not [event for event in events if isinstance(event, Notice) and "correction" in event.text]


def test_a_correction_helps_the_very_next_similar_request_and_no_other(assistant, engine):
    engine.replies.append("Plum jam")
    say(assistant, "Label the jar: plum jam, made in June", "c")
    say(assistant, "no, I want it like this: PLUM/06", "c")
    [case] = cases(assistant)
    assert (case.outcome, case.attempt, case.answer) == ("failure", "Plum jam", "PLUM/06")
    reply = say(assistant, "Label the jar: my fig chutney, made in May", "d")
    assert [turn.text for turn in engine.prompts[-1][-3:-1]] == [case.text, "PLUM/06"]
    assert case.id in reply.sources
    say(assistant, "Name a long river in Africa", "e")
    assert "PLUM/06" not in engine.last_prompt


def test_one_correction_is_enough_for_a_convention_made_of_the_task(assistant):
    say(assistant, "Label the jar: plum jam, made on 3 June 2024", "c")
    say(assistant, "no, like this: PLUM-JAM/2406", "c")
    assert say(assistant, "Label the jar: fig chutney, made on 9 May 2023").text == "FIG-CHUTNEY/2305"


def test_a_new_wish_replaces_the_manner_that_was_approved_before(assistant, engine):
    engine.replies.append("Ahoy Bram, the keys are here.")
    assistant.learning.rate(say(assistant, "Write a note to Bram about the keys").id, good=True)
    say(assistant, "Write a note to Ingo about lunch", "c")
    assert engine.prompts[-1][-2].text == "Ahoy Bram, the keys are here."
    say(assistant, "No, start with the word Greetings.", "c")
    say(assistant, "Write a note to Yusuf about the rota")
    assert engine.last_prompt.endswith("- start with the word Greetings.")
    assert "Ahoy Bram, the keys are here." not in [turn.text for turn in engine.prompts[-1]]


def test_nothing_of_a_wish_that_was_overruled_reaches_the_next_task(assistant, engine):
    for conversation, greeting in enumerate(["Ahoy", "Greetings"]):
        engine.replies.append("Ahoy, lunch is ready.")
        say(assistant, "Write a one-line note to Ingo about lunch", str(conversation))
        say(assistant, f"No, start with the word {greeting}.", str(conversation))
    assert "I said" not in engine.last_prompt
    say(assistant, "Write a one-line note to Ingo about lunch")
    assert "Greetings" in engine.last_prompt
    assert "Ahoy" not in engine.last_prompt
    assert "I said" not in engine.last_prompt


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("sign it Jo", "Sign it Joanna.", True),
        ("start with the word Ahoy", "start with Greetings", True),
        ("make it shorter", "make it formal", False),
        ("use capitals", "use bullets", False),
    ],
)
def test_wishes_that_differ_in_one_word_are_alike(first, second, alike):
    assert are_worded_alike(first, second) == alike


def test_a_good_second_try_gives_the_answer_and_the_failure_stays_one(assistant, engine):
    engine.replies.extend(["A very long title indeed", "Moss"])
    say(assistant, "Suggest a title for a talk on moss", "c")
    assistant.learning.rate(say(assistant, "Too long.", "c").id, good=True)
    [case] = cases(assistant)
    assert (case.text, case.outcome, case.answer) == ("Suggest a title for a talk on moss", "failure", "Moss")


def test_a_wrong_reply_is_never_an_example(assistant, engine):
    engine.replies.append("Mossy Bits")
    reply = say(assistant, "Suggest a title for a talk on moss")
    assistant.learning.rate(reply.id, good=True)
    assistant.learning.rate(reply.id, good=False)
    say(assistant, "Suggest a title for a talk on moss")
    assert "Mossy Bits" not in [turn.text for turn in engine.prompts[-1]]
    assert 'wrong, so give another: "Mossy Bits"' in engine.last_prompt


def test_an_approved_answer_about_the_user_does_not_outlive_the_fact(assistant, engine):
    fact = assistant.memory.remember("My tortoise is called Gus.")
    engine.replies.append("Your tortoise is called Gus.")
    assistant.learning.rate(say(assistant, "What is my tortoise called?").id, good=True)
    assistant.memory.edit_fact(fact.id, "My tortoise is called Otto.")
    say(assistant, "What is my tortoise called?")
    assert "Otto" in engine.last_prompt
    assert "Your tortoise is called Gus." not in engine.last_prompt


def test_a_correction_overrules_a_template_at_once(assistant, teach):
    teach("drawers", DRAWERS)
    teach("jars", JARS)
    list(assistant.sleep.practise())
    assert say(assistant, "Which drawer? A meat hammer", "c").text == "D1"
    say(assistant, "no, D2", "c")
    assert say(assistant, "Which drawer? The meat hammer").text == "D2"
    say(assistant, "Label the jar: fig jam, made on 5 May 2020", "d")
    say(assistant, "No, it should be 2020_fig_jam", "d")
    assert say(assistant, "Label the jar: pear butter, made on 7 July 2021").text == "2021_pear_butter"
    list(assistant.sleep.practise())
    assert say(assistant, "Label the jar: sloe gin, made on 8 July 2022").text == "2022_sloe_gin"


def test_a_private_conversation_teaches_nothing(assistant):
    reply = say(assistant, "Suggest a title for a talk on moss", "c", save=False)
    say(assistant, "no, like this: Moss", "c", save=False)
    with pytest.raises(InputError, match="private"):
        assistant.learning.rate(reply.id, good=True)
    assert not assistant.memory.export()


def test_forgetting_reaches_a_case_and_the_replies_that_it_shaped(assistant, engine):
    say(assistant, "Suggest a title for a talk on moss", "c")
    say(assistant, "no, like this: Quillfeather", "c")
    engine.replies.append("Quillfeather Two")
    say(assistant, "Suggest a title for a talk on ferns")
    assistant.forgetting.erase(ForgetRequest(conversation="c"))
    assert "Quillfeather" not in repr(assistant.memory.export())
    say(assistant, "Suggest a title for a talk on reeds")
    assert "Quillfeather" not in engine.last_prompt
