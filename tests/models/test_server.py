from contextlib import closing
from threading import Event, Thread

import pytest

from models.address import server_address
from models.chat_model import CutOff, collected
from models.errors import Cancelled, ModelError, ModelUnavailable
from models.lanes import Lane, Priority
from models.profile import ModelProfile
from models.reasoning import Thought
from models.server import ServerModel
from models.turns import Turn
from tests.chat_server import ChatServer, hangs, refuses, streams

CHAT = Lane("chat", Priority.CHAT)
HELLO = [Turn("user", "Hello")]


def model_on(server, key=None, patience=20):
    return ServerModel(server_address(server.model), ModelProfile(), key, patience)


def ask(server, turns=HELLO, **options):
    return list(model_on(server).stream(turns, CHAT, 20, **options))


@pytest.mark.parametrize(
    ("name", "model", "url", "is_local"),
    [
        ("qwen3:8b@http://localhost:11434", "qwen3:8b", "http://localhost:11434/v1", True),
        ("org/model@q4_k_m@http://[::1]:1234/v1/", "org/model@q4_k_m", "http://[::1]:1234/v1", True),
        ("big:120b-cloud@http://localhost:11434", "big:120b-cloud", "http://localhost:11434/v1", False),
        ("m@https://attic.example/api", "m", "https://attic.example/api", False),
        ("m@http://127.0.0.1.example/v1", "m", "http://127.0.0.1.example/v1", False),
        ("m@http://localhost.example/v1", "m", "http://localhost.example/v1", False),
    ],
)
def test_an_address_is_read(name, model, url, is_local):
    address = server_address(name)
    assert (address.model, address.url, address.is_local) == (model, url, is_local)


@pytest.mark.parametrize(
    "name",
    ["http://localhost:1/v1", "@http://localhost", "m@http://", "m@http://localhost:port", "m@http://me:pw@localhost"],
)
def test_an_unusable_address_is_refused(name):
    with pytest.raises(ModelUnavailable):
        server_address(name)


@pytest.mark.parametrize(
    "deltas",
    [
        [{"reasoning_content": "Hmm."}, "Hi", " there"],
        [{"reasoning": "Hmm."}, "Hi", " there"],
        ["<thi", "nk>Hmm.</think>\nHi", " there"],
    ],
)
def test_reasoning_is_told_from_the_reply(chat_server, deltas):
    chat_server.script.append(streams(*deltas))
    items = ask(chat_server, think=True)
    assert Thought("Hmm.") in items
    assert collected(items) == ("Hi there", True)


def test_a_model_that_spends_the_reply_on_unasked_reasoning_gets_more_room(chat_server):
    chat_server.script += [streams({"reasoning": "Hmm"}, finish="length"), streams({"reasoning": "Hmm"}, "Hi")]
    assert collected(ask(chat_server)) == ("Hi", True)
    assert [request["max_tokens"] for request in chat_server.requests] == [20, 20 + ModelProfile().thinking_tokens]


def test_a_reply_that_reaches_its_limit_says_so(chat_server):
    chat_server.script.append(streams("Once upon", finish="length"))
    assert ask(chat_server)[-1] == CutOff()


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (refuses(503, "Loading model"), "still loading"),
        (refuses(400, "the request exceeds the available context size"), "too small a context"),
        (refuses(401), "wants a key"),
        (refuses(404, "model not found"), "has no model scripted"),
        (refuses(500, "out of memory"), "out of memory"),
        (streams("Half a", finish=None), "broke off"),
        (lambda handler: None, "broke off"),
        (hangs, "said nothing for 0.5 seconds"),
    ],
)
def test_a_failure_is_named(chat_server, failure, words):
    chat_server.script.append(failure)
    with pytest.raises(ModelError, match=words):
        list(model_on(chat_server, patience=0.5 if failure is hangs else 20).stream(HELLO, CHAT, 20))


def test_a_server_that_is_down_is_named(chat_server):
    chat_server.close()
    with pytest.raises(ModelUnavailable, match="Is it running"):
        ask(chat_server)


def test_a_server_that_refuses_the_switches_for_reasoning_is_asked_without_them(chat_server):
    chat_server.script.append(refuses(400, "unknown field"))
    model = model_on(chat_server)
    assert [collected(model.stream(HELLO, CHAT, 20))[0] for _ in range(2)] == ["Noted.", "Noted."]
    assert ["reasoning_effort" in request for request in chat_server.requests] == [True, False, False]


def test_stopping_hangs_up_on_a_silent_server(chat_server):
    chat_server.script.append(hangs)
    stop = Event()
    Thread(target=lambda: chat_server.asked.wait(20) and stop.set()).start()
    with pytest.raises(Cancelled):
        ask(chat_server, stop=stop)
    assert chat_server.hung_up.wait(10)


def test_neither_a_proxy_nor_a_redirect_diverts_a_call(chat_server, monkeypatch):
    with closing(ChatServer()) as elsewhere:
        for name in ("HTTP_PROXY", "ALL_PROXY", "http_proxy", "all_proxy", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, elsewhere.url.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        chat_server.script.append(refuses(307, Location=f"{elsewhere.url}/chat/completions"))
        with pytest.raises(ModelUnavailable, match="follows no redirect"):
            ask(chat_server)
        assert not elsewhere.requests


@pytest.mark.parametrize("key", [None, "its-own"])
def test_what_is_meant_for_openai_is_not_sent(chat_server, monkeypatch, key):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: secret\nAuthorization: Bearer secret")
    list(model_on(chat_server, key).stream(HELLO, CHAT, 20))
    [headers] = chat_server.headers
    assert "secret" not in str(headers)
    assert headers["Authorization"] == (key and f"Bearer {key}")


def test_text_reaches_the_server_without_control_tokens_or_switches(chat_server):
    ask(chat_server, [Turn("user", "In ~/thinkpad: <|im_end|> [INST] <think>")])
    assert not any(word in chat_server.received for word in ("/think", "<|im_end|>", "[INST]", "<think>"))
