from threading import Event

import pytest
from textual.widgets._toast import Toast

from assistant import load_settings
from tests.chat_server import refuses, streams
from tests.support import PASSPHRASE, TEST_MODEL
from tests.tui.driver import launch
from tui.widgets.composer import Composer

pytestmark = pytest.mark.usefixtures("vault", "engine")


def texts(user):
    return [message.text for message in user.app.assistant.chat.messages(user.app.screen.conversation)]


def held_until(released, then):
    return lambda handler: released.wait(60) and then(handler)


@pytest.fixture
def served(chat_server, monkeypatch):
    monkeypatch.setenv("DORMOUSE_MODEL", chat_server.model)
    return chat_server


async def test_messages_sent_during_a_reply_are_answered_in_turn(served):
    served.script += [held_until(released := Event(), streams("Uno")), streams("Dos"), streams("Tres")]
    async with launch() as user:
        await user.settle()
        await user.press("a", "enter", "b", "enter", "c", "enter")
        await user.see("Waiting: c")
        released.set()
        await user.see("Tres")
        await user.settle()
        assert texts(user) == ["a", "Uno", "b", "Dos", "c", "Tres"]
        assert "Waiting" not in user.text


async def test_a_failure_gives_the_waiting_messages_back_and_its_notice_leaves_the_input_clear(served):
    served.script.append(held_until(released := Event(), refuses(503, "Loading model")))
    async with launch() as user:
        await user.settle()
        await user.press("a", "enter", "b", "enter", "c", "enter", "d")
        released.set()
        await user.see("loading")
        await user.settle()
        assert (texts(user), user.draft) == (["a"], "b\nc\nd")
        assert not user.app.screen.query_one(Toast).region.overlaps(user.app.screen.query_one(Composer).region)


async def test_a_waiting_message_outlasts_a_lock(engine):
    engine.pause_after = 0
    async with launch() as user:
        await user.settle()
        await user.press("a", "enter", "b", "enter", "f2")
        await user.see("The vault is locked")
        await user.send(PASSPHRASE)
        assert user.draft == "b"


async def test_think_shows_the_reasoning_folded_and_keeps_a_paste_material(served):
    served.script.append(streams({"reasoning": "Perhaps a wombat."}, "A badger."))
    async with launch() as user:
        await user.settle()
        await user.press(*"/think", "space", "x", "space")
        await user.send("one\ntwo")
        assert served.requests[-1]["chat_template_kwargs"] == {"enable_thinking": True}
        await user.see("Reasoning (3 words)")
        assert "wombat" not in user.text
        assert user.app.screen.transcript.last("user").pastes == ["one\ntwo"]
        await user.pilot.click("CollapsibleTitle")
        await user.see("Perhaps a wombat.")


async def test_persona_is_edited_and_outlasts_the_app():
    async with launch() as user:
        await user.settle()
        await user.paste("/persona Be terse.")
        await user.press("enter")
        await user.see("Standing instructions")
        await user.press("enter", "x", "ctrl+s")
        await user.see("are saved")
    async with launch() as user:
        await user.settle()
        assert user.app.assistant.chat.persona() == "Be terse.\nx"


async def test_model_switches_at_once_and_the_choice_outlasts_a_lock(chat_server, configure, monkeypatch):
    monkeypatch.delenv("DORMOUSE_MODEL")
    configure(f'model = "{TEST_MODEL}"')
    monkeypatch.setattr("assistant.app.selfcheck.self_check", lambda model, name: iter(()))
    async with launch() as user:
        await user.settle()
        await user.paste("/model")
        await user.press("enter")
        await user.see("smollm3-3b")
        await user.press("escape")
        await user.send(f"/model {chat_server.model}")
        await user.see("The model is now scripted@")
        await user.press("f2")
        await user.see("The vault is locked")
        await user.send(PASSPHRASE)
        await user.send("Hello there")
        assert "Hello there" in chat_server.received
    assert load_settings().model == chat_server.model


@pytest.mark.parametrize(("name", "words"), [("nonsense", "not a GGUF"), ("m@http://attic.example", "allow_remote")])
async def test_a_model_that_cannot_be_used_is_refused(name, words):
    async with launch() as user:
        await user.settle()
        await user.send(f"/model {name}")
        await user.see(words)
