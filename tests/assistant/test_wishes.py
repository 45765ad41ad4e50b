"""Asking in chat that something be forgotten."""

from datetime import date, datetime

import pytest

from assistant import Answered, ForgetWished, Notice, Question, period_meant
from assistant.base.zones import LOCAL
from assistant.reading.reader import MessageReader
from assistant.reading.reading import Wish
from assistant.tools.calls import ToolContext
from storage.records import Message
from tests.support import imported, line, only, say, texts, write_lines

TODAY = datetime.fromisoformat("2025-06-11T09:00:00+00:00")
PIN, ADDRESS, SISTER, LEEKS = "My PIN is 4471.", "I live at 4 Mill Lane.", "My sister Maren is ill.", "I grow leeks."


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("Please forget what I told you about my PIN.", Wish("subject", "my PIN")),
        ("can you delete everything about Maren?", Wish("subject", "Maren")),
        ("I’d like you to forget that I smoke", Wish("subject", "I smoke")),
        ("Remove my salary from your memory, please", Wish("subject", "my salary")),
        ("forget everything you know about me", Wish("subject", "me")),
        ("Erase our conversations from last week", Wish("subject", "last week")),
        ("Actually, forget that.", Wish("last message")),
        ("forget I said that", Wish("last message")),
        ("Forget what I just said!", Wish("last message")),
        ("Delete this conversation", Wish("conversation")),
        ("Forget the milk", Wish("subject", "the milk", is_explicit=False)),
        ("Forget what I said, and plan for six", Wish("last message", goes_on=True)),
        ("Forget that my PIN is 4821, ok?", Wish("subject", "my PIN is 4821")),
        ("Forget my PIN. Thanks!", Wish("subject", "my PIN")),
        ("Forget my PIN. Name a river.", Wish("subject", "my PIN", goes_on=True)),
        ("Forget what I said about Dr. Patel", Wish("subject", "Dr. Patel")),
        ("Forget what I said on March 3, 2025", Wish("subject", "March 3, 2025")),
        ("Delete all from the users table", None),
        ("Remove everything about pricing from this paragraph", None),
        ("Forget it", None),
        ("Don't forget that I am vegan", None),
        ("I forget where I parked", None),
        ("How do I delete my browser history?", None),
        ("Remove the second paragraph", None),
        ("Remove all references to Paris", None),
    ],
)
def test_a_wish_is_told_from_a_mere_use_of_the_word(assistant, text, wish):
    message = Message(text=text, at=TODAY, conversation="c", role="user")
    context = ToolContext(assistant.core.memory, None, message, LOCAL, assistant.core.runtime.reader.parser)
    assert MessageReader(context, None, None).read().wish == wish


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("yesterday", ("2025-06-10", "2025-06-10")),
        ("last week", ("2025-06-02", "2025-06-08")),
        ("March 2024", ("2024-03-01", "2024-03-31")),
        ("March 3, 2025", ("2025-03-03", "2025-03-03")),
        ("2023", ("2023-01-01", "2023-12-31")),
        ("from March to May", ("2025-03-01", "2025-05-31")),
        ("my trip in March", None),
        ("4471", None),
    ],
)
def test_a_period_is_one_only_if_it_is_nothing_else(text, days):
    assert period_meant(text, TODAY.date()) == (days and tuple(map(date.fromisoformat, days)))


@pytest.fixture
def told(assistant, tmp_path):
    said = zip((PIN, ADDRESS, SISTER, LEEKS), "aabb", ("01", "02", "10", "11"), strict=True)
    rows = [line(text, f"2025-06-{day}T08:00:00+00:00", conversation=name) for text, name, day in said]
    imported(assistant, write_lines(tmp_path / "t.jsonl", rows))
    list(assistant.imports.index())
    return assistant


@pytest.mark.parametrize(
    ("text", "doomed"),
    [
        ("Forget my PIN", [PIN]),
        ("Forget my address", [ADDRESS]),
        ("Forget where I live", [ADDRESS]),
        ('Forget "447"', [PIN]),
        ("Forget Maren", [SISTER]),
        ("Forget everything about my sister", [SISTER]),
        ("Forget what I said yesterday", [SISTER]),
        ("Forget that", [LEEKS]),
        ("Forget this chat", [SISTER, LEEKS]),
        ("Forget what I said about volcanoes", []),
    ],
)
def test_a_wish_becomes_a_preview_and_is_neither_stored_nor_carried_out(told, engine, text, doomed):
    before = told.memory.export()
    [wished] = told.chat.ask(Question(text, "b", TODAY))
    assert texts(told.forgetting.plan(wished.request).erase) == doomed
    assert (told.memory.export(), engine.prompts) == (before, [])


def test_a_pasted_wish_or_one_about_nothing_known_is_ordinary_chat(told):
    assert say(told, "Forget my PIN", pasted=((0, 13),)).text == "Noted."
    assert say(told, "Forget the milk").text == "Noted."


def test_a_wish_inside_a_longer_message_says_that_nothing_was_erased(told):
    events = list(told.chat.ask(Question("Forget my PIN, and name a river")))
    assert "Nothing was erased" in only(events, Notice).text
    assert isinstance(events[-1], Answered)
    assert not any(isinstance(event, ForgetWished) for event in events)
