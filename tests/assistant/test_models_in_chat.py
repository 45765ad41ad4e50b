"""Profiles, reasoning, standing instructions and switching, as chat sees them."""

import os

import pytest

from assistant import Answered, Question, Reasoning, load_settings
from assistant.base.errors import InputError
from models import store as store_module
from models.catalogue import CHAT_MODELS
from models.errors import ModelUnavailable
from models.profile import ModelProfile
from models.store import ModelStore
from tests.support import TEST_MODEL, only, say


def test_the_config_overrides_the_catalogue_and_an_unknown_model_is_treated_carefully(configure, monkeypatch):
    configure("[chat]\ntemperature = 0.1")
    monkeypatch.setenv("DORMOUSE_MODEL", "smollm3-3b")
    profile = load_settings().chat_profile
    assert (profile.temperature, profile.context_tokens) == (0.1, CHAT_MODELS["smollm3-3b"].profile.context_tokens)
    monkeypatch.setenv("DORMOUSE_MODEL", "/models/unknown.gguf")
    assert load_settings().chat_profile == ModelProfile(temperature=0.1)


@pytest.mark.parametrize(
    ("downloaded", "default"),
    [([], "smollm3-3b"), (["qwen3-4b"], "qwen3-4b"), (["qwen3-4b", "smollm3-3b"], "qwen3-4b")],
)
def test_someone_who_has_the_old_default_keeps_it(tmp_path, monkeypatch, downloaded, default):
    monkeypatch.setattr(store_module, "suggested_chat_model", lambda: "smollm3-3b")
    for day, name in enumerate(downloaded):
        (tmp_path / f"{name}.gguf").touch()
        os.utime(tmp_path / f"{name}.gguf", (day, day))
    assert ModelStore(tmp_path).default_chat_model() == default


def test_a_resumed_chat_keeps_as_much_as_its_profile_says(assistant, engine):
    for number in range(6):
        say(assistant, f"Paragraph {number}: " + "lorem ipsum " * 100, "c")
    seen = []
    for engine.changes in ({"resumed_tokens": 800}, {"resumed_tokens": 2000}):
        assistant.core.chat.drop_prompts()
        say(assistant, "Go on", "c")
        seen.append(sum(turn.text.startswith("Paragraph") for turn in engine.prompts[-1]))
    assert seen == [3, 6]


def test_a_resumed_chat_keeps_both_ends_of_a_long_last_exchange(assistant, engine):
    say(assistant, "Here is my essay. " + "lorem ipsum " * 600 + "Signed, the clerk.", "c")
    assistant.core.chat.drop_prompts()
    say(assistant, "Go on", "c")
    assert any(turn.text.startswith("Here is") and turn.text.endswith("the clerk.") for turn in engine.prompts[-1])


def test_reasoning_is_shown_but_neither_stored_nor_read_again(assistant, engine):
    engine.replies.append("<think> Perhaps a wombat. </think> A badger.")
    events = list(assistant.chat.ask(Question("Name an animal", "c", think=True)))
    assert "wombat" in "".join(event.text for event in events if isinstance(event, Reasoning))
    assert only(events, Answered).reply.text == "A badger."
    say(assistant, "Another", "c")
    assert "wombat" not in f"{engine.prompts[-1]} {assistant.memory.export()}"


def test_standing_instructions_open_the_next_prompt_until_they_are_removed(assistant, engine):
    say(assistant, "Hello", "c")
    assistant.chat.set_persona("Speak like a lighthouse keeper.")
    say(assistant, "Hello again", "c")
    assert "lighthouse keeper" in engine.prompts[-1][0].text
    with pytest.raises(InputError, match="at most"):
        assistant.chat.set_persona("Be brief. " * 200)
    assert assistant.chat.persona() == "Speak like a lighthouse keeper."
    assistant.chat.set_persona(" ")
    say(assistant, "Once more", "c")
    assert "lighthouse keeper" not in engine.last_prompt


def test_the_model_is_switched_within_a_conversation(assistant, chat_server):
    say(assistant, "Hello there", "c")
    with pytest.raises(ModelUnavailable):
        assistant.chat.use_model("no-such-model")
    assert assistant.status().model == TEST_MODEL
    assistant.chat.use_model(chat_server.model)
    say(assistant, "And again", "c")
    assert "Hello there" in chat_server.received
    assert assistant.status().model.startswith("scripted@")
