"""The client against a real llama-server."""

import json
from contextlib import closing

import pytest

from assistant import LocalAssistant, load_settings
from models.address import server_address
from models.chat_model import collected
from models.engine import Engine
from models.errors import ModelError
from models.hardware import HardwareSettings
from models.lanes import Lane, Priority
from models.profile import ModelProfile
from models.server import ServerModel
from models.turns import Turn
from storage.records import Fact
from tests.llama_server import llama_server
from tests.support import PASSPHRASE, TEST_MODEL, say

pytestmark = pytest.mark.slow
CHAT = Lane("chat", Priority.CHAT)
CAPITAL = [Turn("user", "What is the capital of France?")]


@pytest.fixture(scope="module")
def name(store):
    with llama_server(store.path(TEST_MODEL), "--ctx-size", "2048", "--parallel", "1", "--api-key", "key") as url:
        yield f"{TEST_MODEL}@{url}"


@pytest.fixture
def model(name):
    return ServerModel(server_address(name), ModelProfile(structured_output="schema"), "key", 120)


def test_it_streams(model):
    items = list(model.stream(CAPITAL, CHAT, 10))
    assert "Paris" in collected(items)[0]
    assert sum(isinstance(item, str) for item in items) > 3


def test_it_follows_a_schema(model):
    schema = {"type": "object", "properties": {"city": {"enum": ["Paris", "Rome"]}}, "required": ["city"]}
    assert json.loads(collected(model.stream(CAPITAL, CHAT, 40, schema=schema))[0])["city"] in ("Paris", "Rome")


def test_a_prompt_past_the_servers_context_is_explained(model):
    with pytest.raises(ModelError, match="too small a context"):
        list(model.stream([Turn("user", "Again and again. " * 600)], CHAT, 10))


def test_a_wrong_key_is_explained(name):
    with pytest.raises(ModelError, match="wants a key"):
        list(ServerModel(server_address(name), ModelProfile(), "other", 120).stream(CAPITAL, CHAT, 10))


@pytest.mark.parametrize(
    "text",
    [
        "The ferry leaves at noon, and we should be there a little early.",
        "Call 0161 496 0000 on 2031-05-01 about invoice #A7-9931.",
        "def add(a, b):\n    return {'sum': a + b}\n",
        "Die Fähre fährt um zwölf Uhr mittags von der Insel ab.",
    ],
)
def test_the_estimate_of_a_prompt_is_enough_and_not_double(model, store, text):
    turns = [Turn("user", text * 3)]
    with closing(Engine(store.path(TEST_MODEL), ModelProfile(context_tokens=512), HardwareSettings())) as engine:
        assert engine.prompt_length(turns) <= model.prompt_length(turns) < 2 * engine.prompt_length(turns)


def test_the_assistant_chats_and_sleeps_through_it(name, vault, encoders, monkeypatch):
    monkeypatch.setenv("DORMOUSE_MODEL", name)
    monkeypatch.setenv("DORMOUSE_API_KEY", "key")
    with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        assistant.memory.remember("My tortoise is called Gideon.")
        assert "Gideon" in say(assistant, "What is my tortoise called?").text
        list(assistant.sleep.run())
        assert any("Gideon" in fact.text for fact in assistant.core.memory.all(Fact))
