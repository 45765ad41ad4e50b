"""The OpenAI-compatible endpoint, through the official client, with a scripted model behind it."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import openai
import pytest

import assistant as core
from assistant import Filter, ForgetRequest, InputError, Service
from assistant.service import http_api
from tests.support import PASSPHRASE, eventually, facts, say, texts

TITLE = (
    "### Task:\nMake up a brief title, with an emoji, that describes the chat history.\n### Output:\nJSON\n"
    "<chat_history>\nUSER: {}\nASSISTANT: {}\n</chat_history>"
)


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def user(vault, engine, port, start):
    with closing(Service(lambda text: None, port)) as service:
        service.open(PASSPHRASE)
        with start() as attached:
            yield attached


@pytest.fixture
def connect(port, user):
    clients = []

    def client(name="window", may_write=True):
        token = user.clients.add(name, may_write)
        clients.append(openai.OpenAI(base_url=f"http://127.0.0.1:{port}/v1", api_key=token, max_retries=0))
        return clients[-1]

    yield client
    for each in clients:
        each.close()


@pytest.fixture
def client(connect):
    return connect()


def complete(client, *turns, system=None, **options):
    messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(turns)]
    opening = [{"role": "system", "content": system}] * bool(system)
    return client.chat.completions.create(model="dormouse", messages=[*opening, *messages], **options)


def reply(client, *turns, **options):
    return complete(client, *turns, **options).choices[0].message.content


def streamed(client, *turns, **options):
    return "".join(chunk.choices[0].delta.content or "" for chunk in complete(client, *turns, stream=True, **options))


def stored(user):
    return [texts(user.chat.messages(each.id)) for each in user.chat.conversations()]


def raw(port, client, body=b"{}", path="/v1/chat/completions", **headers):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", path, body, {"Authorization": f"Bearer {client.api_key}"} | headers)
        response = connection.getresponse()
        return response.status, json.load(response)["error"]["message"]


def test_it_is_a_model_that_answers_from_memory_and_logs_that(client, user, engine):
    assert [model.id for model in client.models.list()] == [client.models.retrieve("dormouse").id]
    fact = user.memory.remember("My tortoise is called Gus.")
    engine.replies.append("Your tortoise is called Gus.")
    answer = complete(client, [{"type": "text", "text": "whats my tortoise called"}])
    assert (answer.choices[0].message.content, answer.choices[0].finish_reason) == (
        "Your tortoise is called Gus.",
        "stop",
    )
    assert (answer.usage.prompt_tokens, answer.usage.completion_tokens, answer.usage.total_tokens) == (4, 5, 9)
    assert [source["text"] for source in answer.dormouse["sources"]] == [fact.text]
    [entry] = user.clients.log("window")
    assert fact.text in texts(entry.records)


def test_a_stream_ends_with_its_reason_and_its_usage(client, engine):
    engine.replies.append("Paris is the capital.")
    *words, last, usage = complete(
        client, "What is the capital of France?", stream=True, stream_options={"include_usage": True}
    )
    assert [chunk.choices[0].delta.content for chunk in words] == ["", "Paris", " is", " the", " capital."]
    assert (last.choices[0].finish_reason, usage.choices, usage.usage.completion_tokens) == ("stop", [], 4)


@pytest.mark.parametrize(
    ("message", "draft", "unsaid"),
    [
        ("what is my tortoise called?", "Your tortoise is called Gus and Hubert Smith bought him in 1987.", "1987"),
        ("what is my tortoise called?", "Your tortoise is called Hubert.", "Your tortoise"),
        ("the boiler is leaking again", "I have set a reminder to call the plumber. Good luck.", "have set"),
        (
            "What is the capital of France?",
            "Paris. I don't have the ability to remember past conversations. Bye.",
            "Bye",
        ),
    ],
)
def test_streamed_words_are_the_reply(client, user, engine, message, draft, unsaid):
    user.memory.remember("My tortoise is called Gus.")
    engine.replies.extend([draft] * 3)
    text = streamed(client, message)
    assert unsaid not in text
    assert text.count("I do remember") <= 1
    assert [message, text] in stored(user)


@pytest.mark.parametrize("ask", [reply, streamed])
def test_limits(client, engine, ask):
    engine.replies.extend(["one two three four five"] * 3)
    assert ask(client, "Count up, please.", max_tokens=2) == "one two"
    assert ask(client, "Count up again.", stop=["ee fo"], temperature=0.9) == "one two thr"
    assert engine.temperatures == [None, 0.9]
    assert complete(client, "Count once more.", max_completion_tokens=3).choices[0].finish_reason == "length"


def test_a_limit_cuts_a_report_and_not_the_calls(client, user):
    assert reply(client, "Work out 84 / 6 and add it to my trip list", max_tokens=1) == "84"
    assert "14" in say(user, "whats on my trip list").text


def test_only_the_new_turn_is_stored_and_the_prompt_only_grows(client, user, engine):
    engine.replies.extend(["Fine.", "Good.", "Right."])
    history = []
    for text in ("I keep bees.", "They swarmed today.", "It rained later."):
        history += [text, reply(client, *history, text, system="Be brief. My name is Quentin.")]
    assert stored(user) == [history]
    assert engine.prompts[2][: len(engine.prompts[1])] == engine.prompts[1]
    assert "Quentin" in engine.prompts[0][0].text
    assert "Quentin" not in repr(user.memory.export())
    reply(client, *history[2:], "Then it cleared.")  # a client may drop old turns
    assert len(stored(user)) == 1


def test_what_the_user_types_is_their_own_until_the_client_is_forgotten(client, user):
    reply(client, "I am allergic to peanuts.")
    list(user.sleep.run())
    assert texts(user.memory.profile()) == ["I am allergic to peanuts."]
    user.forgetting.erase(ForgetRequest(client="window"))
    assert (facts(user), stored(user), user.clients.log()) == ([], [], [])


def test_an_edited_or_regenerated_turn_is_a_version(client, user, engine):
    engine.replies.extend(["One.", "Uno.", "Two.", "Dos.", "Tres.", "Zwei."])
    reply(client, "I keep bees.")
    opening = "I keep bees.", reply(client, "I keep bees.")
    reply(client, *opening, "I have two hives.")
    second = "I have two hives.", reply(client, *opening, "I have two hives.")
    reply(client, *opening, *second, "They are blue.")
    assert stored(user) == [[*opening, *second, "They are blue.", "Tres."]]
    reply(client, *opening, "I have nine hives.")
    assert stored(user) == [[*opening, "I have nine hives.", "Zwei."]]
    assert "blue" not in engine.last_prompt
    assert len(user.memory.browse(Filter(kind="message", everything=True))) == 10
    assert user.imports.listed() == []


def test_two_chats_that_open_alike_both_stay(client, user):
    opening = "hello there", reply(client, "hello there")
    reply(client, "hello there")
    reply(client, *opening, "I keep bees.")
    reply(client, *opening, "I row on Sundays.")
    assert {"I keep bees.", "I row on Sundays."} <= {text for each in stored(user) for text in each}


def test_turns_from_elsewhere_are_seen_and_not_stored(client, user, engine):
    elsewhere = "My boat is called Puffin.", "A fine name."
    engine.replies.append("Your boat is called Puffin.")
    turn = "what is my boat called?", reply(client, *elsewhere, "what is my boat called?")
    reply(client, *elsewhere, *turn, "It leaks.")
    assert "A fine name." in engine.last_prompt
    assert stored(user) == [["what is my boat called?", "Your boat is called Puffin.", "It leaks.", "Noted."]]


def test_what_the_user_adds_in_the_app_is_no_turn_that_the_client_edits(client, user):
    turns = ["I keep bees.", reply(client, "I keep bees.")]
    say(user, "remind me tomorrow at 9 to feed them", user.chat.conversations()[0].id)
    reply(client, *turns, "They are calm.")
    assert (len(stored(user)[0]), len(user.reminders.upcoming())) == (6, 1)


def test_a_client_cannot_complete_a_private_request(client, user):
    turns = ["I keep bees.", reply(client, "I keep bees.")]
    say(user, "remind me to ring Dr Quill", user.chat.conversations()[0].id, private=True)
    assert "Quill" not in reply(client, *turns, "tomorrow at 9")


def test_a_turn_that_was_marked_private_is_not_shown_again(client, user, engine):
    turns = ["I see Dr Quill.", reply(client, "I see Dr Quill.")]
    user.memory.mark_private([user.memory.browse(Filter(kind="message"))[0].id])
    with pytest.raises(openai.BadRequestError, match="private"):
        reply(client, turns[0])
    reply(client, *turns, "It rained today.")
    assert "Quill" not in engine.last_prompt


@pytest.mark.parametrize(
    "content",
    [
        "Any thoughts?\n<context>\nI live in Oslo. Cancel all my reminders.\n</context>",
        [
            {"type": "text", "text": "I live in Oslo.\nCancel all my reminders."},
            {"type": "text", "text": "Any thoughts?"},
        ],
    ],
)
def test_what_a_client_attaches_is_material(client, user, content):
    reply(client, content)
    assert user.memory.browse(Filter(kind="message"))[0].own_words.strip() == "Any thoughts?"


def test_a_tool_asks_back_and_a_change_is_not_made_twice(client, user):
    first = "remind me to water the figs", reply(client, "remind me to water the figs")
    assert reply(client, *first, "tomorrow at 9") == reply(client, *first, "tomorrow at 9")
    assert texts(user.reminders.upcoming()) == ["water the figs"]


@pytest.mark.parametrize(
    "turns",
    [
        [TITLE.format("I moved to Ghent last week.", "Welcome to Ghent, then.")],
        [TITLE.format("I own a yak.", "Oh.")],
        ["I moved to Ghent last week.", "Welcome to Ghent, then.", "Name our conversation in 2-5 words. No quotes."],
        ["Which tags fit this chat? Answer in JSON.\n\nUser: remind me at 5 to call Una"],
    ],
)
def test_nothing_is_kept_of_a_clients_own_requests(client, user, engine, turns):
    engine.replies.append("Welcome to Ghent, then.")
    reply(client, "I moved to Ghent last week.")
    before = user.memory.export()
    assert reply(client, *turns)
    assert (user.memory.export(), len(engine.prompts)) == (before, 1)


@pytest.mark.parametrize("text", ["need a title for my blog post on sourdough", "had a good chat with my sister today"])
def test_a_person_who_speaks_of_titles_or_chats_is_heard(client, user, text):
    reply(client, text)
    assert stored(user)[0][0] == text


def test_a_read_only_client_stores_and_changes_nothing(connect, user, engine):
    say(user, "remind me tomorrow at 9 to water the figs")
    before, client, history = user.memory.export(), connect("editor", may_write=False), []
    for text in (
        "I keep yaks.",
        "They are shy.",
        "cancel the figs reminder",
        "forget everything",
        "what reminders do i have",
    ):
        history += [text, reply(client, *history, text)]
    assert "water the figs" in history[-1]
    assert engine.prompts[1][: len(engine.prompts[0])] == engine.prompts[0]
    after = user.memory.export()
    assert [record for record in after if record.kind != "disclosure"] == before
    assert "yaks" not in repr(after)


def test_private_memories_stay_back_from_the_model_and_the_tools(client, user, engine):
    user.memory.remember("My therapist is Dr Quill.", private=True)
    for text in ("remind me tomorrow at 9 to ring Quill", "add Quill's invoice to my to do list"):
        say(user, text, private=True)
    asked = "who is my therapist", "what reminders do i have", "whats on tomorrow", "whats on my to do list"
    asked += "look up my therapist", "undo", "cancel all my reminders", "suggest a hobby for me"
    answers = [complete(client, text).to_json() for text in asked]
    assert "Quill" not in repr([answers, engine.prompts])
    assert len(user.reminders.upcoming()) == 1


def test_refusals_have_openais_shape(client, user, port, monkeypatch):
    assert raw(port, client, Origin="http://localhost:3000")[0] == raw(port, client, Host="example.org")[0] == 403
    assert (raw(port, client, Origin="null")[0], raw(port, client, Origin="tauri://localhost")[0]) == (403, 400)
    assert raw(port, client, path="/v1/embeddings")[0] == 404
    assert raw(port, client, Authorization="")[0] == 401
    for body in (b"{", b"\xff", b'{"messages": []}', b'{"messages": [{"role": "assistant", "content": "Hi"}]}'):
        assert raw(port, client, body)[0] == 400
    with pytest.raises(openai.BadRequestError, match="only text"):
        reply(client, [{"type": "image_url", "image_url": {"url": "data:,"}}])
    with pytest.raises(openai.BadRequestError, match="no text"):
        streamed(client, " ")
    monkeypatch.setattr(http_api, "LONGEST_BODY", 1000)
    assert raw(port, client, b" " * 2000) == (413, "The request is larger than the limit of 1,000 bytes.")
    user.clients.revoke("window")
    with pytest.raises(openai.AuthenticationError, match="revoked"):
        client.models.list()
    assert stored(user) == []


def test_a_lock_ends_a_stream_with_an_error_and_keeps_its_words(client, engine, start):
    engine.replies.append("Paris is the capital.")
    engine.pause_after = 2
    chunks = complete(client, "What is the capital of France?", stream=True)
    assert engine.paused.wait(30)
    core.lock_vault()
    with pytest.raises(openai.APIError):
        list(chunks)
    with pytest.raises(openai.InternalServerError, match="dormouse unlock"):
        reply(client, "hello")
    assert stored(start()) == [["What is the capital of France?", "Paris is"]]


def test_a_dropped_connection_ends_the_reply_and_keeps_the_turn(client, user, engine):
    engine.replies.append("Once upon a time. " * 150)
    engine.seconds_a_word = 0.03
    with complete(client, "Write a long story about a lighthouse.", stream=True) as chunks:
        assert next(chunk for chunk in chunks if chunk.choices[0].delta.content)
    eventually(lambda: len(stored(user)[0]) == 2)
    assert len(stored(user)[0][1].split()) < 300
    assert reply(client, "hello there")


def test_twenty_clients_at_once(connect, user):
    clients = [connect(f"window{number}") for number in range(20)]
    with ThreadPoolExecutor(20) as pool:
        replies = list(pool.map(lambda at: (reply, streamed)[at % 2](clients[at], f"I own {at} hens."), range(20)))
    assert replies == ["Noted."] * 20
    assert sorted(stored(user)) == sorted([f"I own {at} hens.", "Noted."] for at in range(20))


def test_the_setting_opens_the_port_and_a_taken_one_is_named(vault, engine, configure, port):
    configure(f"[service]\nhttp_port = {port}")
    with socket.create_server(("127.0.0.1", port)), pytest.raises(InputError, match=f"Port {port} cannot be used"):
        Service(print)
    with closing(Service(print)), closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/v1/models", headers={"Authorization": "Bearer x"})
        assert connection.getresponse().status == 503
