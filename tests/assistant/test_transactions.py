from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from assistant import ForgetRequest, Question, Words
from assistant.memory.curation import statement
from tests.support import say, texts


def test_a_transaction_commits_all_of_its_saves_at_once(assistant):
    memory = assistant.core.memory
    revision = memory.revision
    with memory.transaction() as transaction:
        transaction.save(statement("I keep hens."))
        transaction.save(statement("I keep bees."))
    assert (len(memory.records()), memory.revision) == (4, revision + 1)


def test_a_transaction_that_fails_changes_nothing(assistant):
    def fail():
        with assistant.core.memory.transaction() as transaction:
            transaction.save(statement("I keep hens."))
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert assistant.memory.export() == []


def test_other_threads_wait_for_a_transaction(assistant):
    with ThreadPoolExecutor() as pool, assistant.core.memory.transaction() as transaction:
        transaction.save(statement("I keep hens."))
        seen = pool.submit(assistant.memory.export)
        assert not wait([seen], timeout=0.05).done
    assert texts(seen.result()) == ["I keep hens."] * 2


@pytest.mark.parametrize("save", [True, False], ids=["stored", "private"])
@pytest.mark.parametrize("request_", ["Suggest a name for a second tortoise like my tortoise.", "Look up my tortoise"])
def test_a_reply_is_dropped_if_what_it_drew_on_is_forgotten_while_it_is_written(assistant, engine, save, request_):
    assistant.memory.remember("My tortoise is called Gus.")
    engine.replies.append("Gus needs a friend.")
    shown = ""
    for event in assistant.chat.ask(Question(request_, "c", save=save)):
        if isinstance(event, Words) and "Gus" in (shown := shown + event.text):
            assistant.forgetting.erase(ForgetRequest(matching="Gus"))
    assert "Gus" in shown
    assert texts(assistant.chat.messages("c")) == [request_]


def test_a_private_reply_may_rest_on_earlier_private_messages(assistant, engine):
    say(assistant, "My locker code is 4711.", "c", save=False)
    engine.replies.append("Your locker code is 4711.")
    say(assistant, "What is my locker code?", "c", save=False)
    assert texts(assistant.chat.messages("c"))[-1] == "Your locker code is 4711."
