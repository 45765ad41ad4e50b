"""Working on a draft while it is typed."""

from contextlib import closing
from threading import Event, Thread, Timer

import pytest

from assistant import ForgetRequest, LocalAssistant, Opening, Question, WrongPassphrase, load_settings
from assistant.chat.lookahead import Lookahead
from models.network import Network
from tests.storage.support import contents
from tests.support import PASSPHRASE, say

TORTOISE, QUESTION = "My tortoise is called Gus.", "What is my tortoise called?"
PATIENCE_SECONDS = 30
ENDINGS = {
    "forget": lambda assistant: assistant.forgetting.erase(ForgetRequest(matching="Gus")),
    "lock": lambda assistant: assistant.close(),
    "leave": lambda assistant: assistant.chat.enter("another"),
}


def read_for(assistant, engine, text, conversation="c", **options):
    """What the model reads ahead for a draft."""
    while not engine.read.empty():
        engine.read.get()
    assistant.chat.anticipate(Question(text, conversation, **options))
    return engine.read.get(timeout=PATIENCE_SECONDS)


def test_a_finished_draft_is_read_as_it_will_be_sent(assistant, engine):
    say(assistant, TORTOISE)
    say(assistant, "Name a river", "c")
    ahead = read_for(assistant, engine, QUESTION)
    say(assistant, QUESTION, "c")
    assert ahead == engine.prompts[-1]
    assert TORTOISE in ahead[-1].text


def test_a_question_is_read_before_its_mark_is_typed_and_alike_without_it(assistant, engine):
    say(assistant, TORTOISE)
    ahead = read_for(assistant, engine, QUESTION.removesuffix("?"), save=False)
    for conversation, text in (("c", QUESTION), ("d", QUESTION.removesuffix("?"))):
        say(assistant, text, conversation, save=False)
    assert [ahead, ahead] == engine.prompts[-2:]


@pytest.mark.parametrize(
    ("draft", "at_once"),
    [
        ("who has my ladder", True),
        ("who has it", True),
        ("who has my ", True),
        ("who has m", False),
        ("who has my ladde", False),
    ],
)
def test_work_begins_at_once_where_a_word_may_have_ended(monkeypatch, draft, at_once):
    delays = []
    monkeypatch.setattr("assistant.chat.lookahead.Timer", lambda delay, begin: delays.append(delay) or Timer(0, int))
    Lookahead(print).offer(Question(draft))
    assert (delays == [0]) == at_once


def test_sending_it_runs_no_encoder_again_before_the_reply(assistant, engine, monkeypatch):
    say(assistant, TORTOISE)
    read_for(assistant, engine, QUESTION)
    runs, run = [], Network.run
    monkeypatch.setattr(Network, "run", lambda network, texts: runs.append(len(engine.prompts)) or run(network, texts))
    say(assistant, QUESTION, "c")
    assert set(runs) == {2}


def test_the_prompt_does_not_depend_on_how_the_message_was_typed(assistant, engine):
    say(assistant, TORTOISE)
    assistant.memory.remember("I live in Ghent.")
    for conversation in ("typed", "pasted"):
        say(assistant, "Name a river", conversation, save=False)
    for draft in ("I have moved to Porto.", "Where do I live? ", "What is my "):
        read_for(assistant, engine, draft, "typed", save=False)
    for conversation in ("typed", "pasted"):
        say(assistant, QUESTION, conversation, save=False)
    assert engine.prompts[-2] == engine.prompts[-1]


def test_nor_where_it_states_a_preference_in_a_conversation_that_must_be_read_again(assistant, engine):
    for conversation, preference in (("typed", "Always answer in French."), ("pasted", "Always use metric units.")):
        say(assistant, "Name a river", conversation)
        assistant.core.chat.drop_prompts()
        if conversation == "typed":
            read_for(assistant, engine, "Always ", conversation)
        say(assistant, preference, conversation)
        assert preference not in engine.prompts[-1][0].text
        assert engine.prompts[-1][-1].text.count(preference) == 2


def test_a_draft_is_never_stored(assistant, engine, home):
    before = contents(home)
    assert read_for(assistant, engine, "Always answer in French.")[-1].text.endswith("French.")
    assert (contents(home), assistant.memory.export()) == (before, [])


@pytest.mark.parametrize("draft", ["Forget my tortoise.", "lorem ipsum. " * 400], ids=["a wish", "crowds out the rest"])
def test_some_drafts_are_not_read(assistant, engine, draft):
    engine.changes = {"context_tokens": 1024}
    say(assistant, TORTOISE, "c")
    assistant.core.chat.read_ahead(Question(draft, "c"), Event())
    assert engine.read.empty() or engine.read.get()[-1].text == "Noted."


def test_nor_any_by_a_model_that_cannot_go_back(assistant, engine):
    engine.can_rewind = False
    assert read_for(assistant, engine, QUESTION)[-1].role == "assistant"


def test_it_can_be_switched_off(vault, engine, configure, monkeypatch):
    offered = []
    monkeypatch.setattr(Lookahead, "offer", lambda lookahead, draft: offered.append(draft.text))
    for setting in ("true", "false"):
        configure(f"chat.read_ahead = {setting}")
        with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
            assistant.chat.anticipate(Question(setting, "c"))
    assert offered == ["true"]


@pytest.mark.parametrize("how", ENDINGS)
def test_no_model_keeps_a_private_draft_afterwards(assistant, engine, how):
    say(assistant, TORTOISE)
    assistant.chat.enter("c")
    read_for(assistant, engine, QUESTION, save=False)
    caches = [encoder._remembered for encoder in assistant.core.runtime._encoders]
    assert any(cache.cache_info().currsize for cache in caches)
    ENDINGS[how](assistant)
    assert not any(cache.cache_info().currsize for cache in caches)
    assert engine.wiped or how == "lock"


@pytest.mark.parametrize("how", ENDINGS)
def test_reading_a_long_conversation_is_not_waited_for(assistant, engine, how):
    def read_for_long(turns, lane, stop, whole):
        engine.read_ahead = lambda *arguments, **options: None
        begun.set()
        stopped.append(stop.wait(PATIENCE_SECONDS))

    say(assistant, TORTOISE, "c")
    begun, stopped, engine.read_ahead = Event(), [], read_for_long
    (entering := Thread(target=assistant.chat.enter, args=["c"])).start()
    assert begun.wait(PATIENCE_SECONDS)
    ENDINGS[how](assistant)
    entering.join()
    assert stopped == [True]


@pytest.mark.parametrize(("sent", "stopped"), [("Who is there", False), ("Who is there?", False), ("Who is it", True)])
def test_work_on_a_draft_goes_on_only_if_that_is_what_was_sent(sent, stopped):
    stops, begun = [], Event()

    def work(draft, stop):
        stops.append(stop)
        begun.set()
        stop.wait(PATIENCE_SECONDS)

    lookahead = Lookahead(work)
    lookahead.offer(Question("Who is there "))
    assert begun.wait(PATIENCE_SECONDS)
    lookahead.cancel(unless=Question(sent))
    assert stops[0].is_set() == stopped
    lookahead.end()
    assert stops[0].is_set()


def test_models_loaded_before_unlocking_outlive_a_wrong_passphrase(vault, engine, monkeypatch):
    loads, loaded = [], Event()
    monkeypatch.setattr(
        "assistant.inference.loading.Engine", lambda *given: loads.append(given) or loaded.set() or engine
    )
    with closing(Opening(load_settings())) as opening:
        opening.begin_loading()
        assert loaded.wait(PATIENCE_SECONDS)
        with pytest.raises(WrongPassphrase):
            opening.unlock("not the passphrase")
        with opening.unlock(PASSPHRASE) as assistant:
            assert say(assistant, "Name a river").text == "Noted."
    assert len(loads) == 1
