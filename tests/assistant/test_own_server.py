"""Chat and sleep with a model on a server, and what a server on another machine is never sent."""

from contextlib import ExitStack

import pytest

from assistant import LocalAssistant, Question, Words, load_settings, save_setting
from assistant.base.errors import InputError
from models.address import ServerAddress
from models.errors import ModelUnavailable
from storage.records import Fact, Note
from tests.chat_server import refuses, streams
from tests.support import PASSPHRASE, TEST_MODEL, say

SECRET = "My therapist is called Quillfeather."


@pytest.fixture
def opened(vault, engine, configure, chat_server, monkeypatch):
    """Opens the assistant with settings in which MODEL stands for the server, which counts as another machine."""
    monkeypatch.setattr(ServerAddress, "is_local", False)
    monkeypatch.delenv("DORMOUSE_MODEL")
    with ExitStack() as stack:

        def open_with(settings='model = "MODEL"', server="allow_remote = true"):
            stack.close()
            configure(f"{settings.replace('MODEL', chat_server.model)}\n[server]\n{server}")
            return stack.enter_context(LocalAssistant.open(load_settings(), PASSPHRASE))

        yield open_with


def tell_privately(assistant, text, conversation=None):
    assistant.memory.mark_private([say(assistant, text, conversation).parent], True)


def test_another_machine_needs_consent_and_is_shown(opened, chat_server):
    with pytest.raises(ModelUnavailable, match="allow_remote"):
        say(opened(server=""), "Hello")
    assert not chat_server.requests
    assistant = opened()
    assert say(assistant, "Hello").text == "Noted."
    assert assistant.status().remote_hosts == (f"127.0.0.1:{chat_server.server_port}",)


def test_a_message_outlasts_a_failed_server_and_can_be_retried(opened, chat_server):
    assistant = opened()
    chat_server.script += [refuses(503, "Loading model"), streams("Here I am.")]
    with pytest.raises(ModelUnavailable, match="still loading"):
        say(assistant, "Hello there", "c")
    say(assistant, "", "c", redo="retry")
    assert [message.text for message in assistant.chat.messages("c")] == ["Hello there", "Here I am."]


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize("conversation", ["same", "other"])
def test_what_is_marked_private_leaves_the_prompt_at_once(opened, chat_server, conversation, is_shared):
    assistant = opened(server=f"allow_remote = true\nshare_private = {str(is_shared).lower()}")
    chat_server.script.append(streams("Quillfeather it is."))
    tell_privately(assistant, SECRET, "same")
    chat_server.requests.clear()
    say(assistant, "What is my therapist called?", conversation)
    say(assistant, "Tell me about therapy.", conversation)
    assert ("Quillfeather" in chat_server.received) == is_shared


def test_an_excerpt_that_becomes_private_leaves_the_window(opened, chat_server):
    assistant = opened()
    told = say(assistant, SECRET).parent
    say(assistant, "What is my therapist called?", "c")
    assert "Quillfeather" in str(chat_server.requests[-1])
    assistant.memory.mark_private([told], True)
    say(assistant, "Thank you", "c")
    assert "Quillfeather" not in str(chat_server.requests[-1])


def test_a_private_message_is_refused(opened, chat_server):
    with pytest.raises(InputError, match="share_private"):
        list(opened().chat.ask(Question("Sum this up").with_material(SECRET, private=True)))
    assert not chat_server.requests


@pytest.mark.parametrize("request_", ["Show my clinic list", "Tick off the pills from my clinic list"])
def test_a_tools_report_of_something_private_is_not_sent(opened, chat_server, request_):
    assistant = opened()
    say(assistant, "Add zorbal pills and quillex pills to my clinic list")
    assistant.memory.mark_private([note.id for note in assistant.core.memory.all(Note)], True)
    assert "zorbal" in say(assistant, request_, "c").text
    say(assistant, "Thank you", "c")
    assert "Thank you" in chat_server.received
    assert "zorbal" not in chat_server.received


def test_sleep_leaves_what_is_private_until_a_model_here_can_read_it(opened, chat_server):
    assistant = opened()
    tell_privately(assistant, SECRET)
    say(assistant, "My tortoise is called Gideon.")
    chat_server.requests.clear()
    *_, report = assistant.sleep.run()
    assert (report.pending, bool(report.withheld)) == (0, True)
    assert "Gideon" in chat_server.received
    assert "Quillfeather" not in chat_server.received

    assistant.chat.use_model(TEST_MODEL)
    list(assistant.sleep.run())
    assert SECRET in [fact.text for fact in assistant.core.memory.all(Fact)]


def test_the_chat_model_stands_in_for_a_sleep_model_elsewhere(opened, chat_server):
    assistant = opened(f'model = "{TEST_MODEL}"\n[sleep]\nmodel = "MODEL"')
    tell_privately(assistant, SECRET)
    say(assistant, "My tortoise is called Gideon.")
    list(assistant.sleep.run())
    assert "Gideon" in chat_server.received
    assert "Quillfeather" not in chat_server.received
    assert SECRET in [fact.text for fact in assistant.core.memory.all(Fact)]


def test_a_consent_that_is_withdrawn_counts_from_the_next_message(opened, chat_server):
    assistant = opened(server="allow_remote = true\nshare_private = true")
    tell_privately(assistant, SECRET, "c")
    save_setting("server.share_private", False)
    chat_server.requests.clear()
    say(assistant, "Go on", "c")
    assert "Quillfeather" not in chat_server.received
    save_setting("server.allow_remote", False)
    with pytest.raises(ModelUnavailable, match="allow_remote"):
        say(assistant, "Go on", "c")
    assert len(chat_server.requests) == 1


def test_the_model_keeps_its_own_replies_after_a_private_one(opened, chat_server):
    assistant = opened()
    tell_privately(assistant, SECRET, "c")
    chat_server.script.append(streams("Rain on the roof."))
    say(assistant, "Write a poem about rain", "c")
    say(assistant, "Make it shorter", "c")
    assert "Rain on the roof." in str(chat_server.requests[-1])


def test_a_private_lists_name_is_not_sent(opened, chat_server):
    assistant = opened()
    tell_privately(assistant, "Add call the lawyer to my okapi list")
    say(assistant, "Tick off call the lawyer")
    assert "okapi" in say(assistant, "What is on my lists?", "c").text
    say(assistant, "Thank you", "c")
    assert "okapi" not in chat_server.received


def test_a_private_message_may_use_a_tool_that_needs_no_model(opened, chat_server):
    assert "Added" in say(opened(), "Add milk to my shopping list", private=True).text
    assert not chat_server.requests


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (refuses(400, "exceeds the context size"), "context"),
        (streams({"reasoning": "Hm"}, finish="length"), "reasoning"),
    ],
)
def test_a_fault_of_the_server_ends_a_sleep_and_costs_no_task(opened, chat_server, failure, words):
    assistant = opened()
    say(assistant, "My tortoise is called Gideon.")
    chat_server.script += [failure] * 2
    with pytest.raises(ModelUnavailable, match=words):
        list(assistant.sleep.run())
    assistant.chat.use_model(TEST_MODEL)
    list(assistant.sleep.run())
    assert "Gideon" in str(assistant.core.memory.all(Fact))


def test_reasoning_that_the_servers_template_opened_is_not_stored(opened, chat_server):
    assistant = opened()
    chat_server.script += [streams("Perhaps a wombat.", "\n</think>\n\n", "A badger.")] * 2
    assert say(assistant, "Name an animal", think=True).text == "A badger."
    events = assistant.chat.ask(Question("Name another", think=True))
    assert "".join(event.text for event in events if isinstance(event, Words)) == "A badger."
