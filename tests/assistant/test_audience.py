"""What is withheld is neither given to `Audience.OTHERS`, nor sways what they are given."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest
from msgspec.structs import replace

from assistant import Filter, ForgetRequest
from assistant.answers.briefer import Briefer
from assistant.learning.guide import Guide
from assistant.memory import privacy, restatements
from assistant.memory.index import Index
from assistant.memory.privacy import Audience, withheld_in
from assistant.memory.profile import profile
from assistant.recall.ranking import rank
from assistant.recall.search import Search
from assistant.recall.signals import WEIGHTS
from assistant.recall.view import View, view_for
from storage.records import ME, Experience, Fact, Lesson, Message, Trial
from tests.support import facts, imported, monthly, texts, write_lines

NOW = datetime(2025, 12, 20, 9, tzinfo=UTC)
USER, OTHERS = Audience.USER, Audience.OTHERS


@pytest.fixture
def memory(assistant):
    return assistant.core.memory


@pytest.fixture
def search(assistant, memory):
    return lambda audience: Search(memory, assistant.core.runtime, audience)


@pytest.fixture
def briefer(assistant, memory):
    return lambda audience: Briefer(memory, assistant.core.runtime, audience)


@pytest.fixture(params=["awake", "slept"])
def told(request, assistant, tmp_path):
    """Stores messages, said a month apart, and marks the last one private."""

    def tell(*said):
        imported(assistant, write_lines(tmp_path / "t", [monthly(text, month) for month, text in enumerate(said, 1)]))
        list(assistant.sleep.run() if request.param == "slept" else assistant.imports.index())
        assistant.memory.mark_private([assistant.memory.browse(Filter(said[-1], "message"))[0].id])

    return tell


def message(text, **fields):
    return Message(**{"text": text, "at": NOW, "conversation": "now", "role": "user"} | fields)


def told_in(briefing):
    return " ".join([*(f"{each.words} {each.record.text}" for each in briefing.known), briefing.hint or ""])


@pytest.mark.parametrize("seed", range(5))
def test_every_signal_is_as_if_the_withheld_had_never_been_stored(memory, search, seed):
    dice = random.Random(seed)
    said = ["I keep hens with Ilse.", "Where are the hens?", "Ilse lives in Cork.", "We met in Cork in March.", "Yes."]
    for number in range(40):
        text, speaker = f"{dice.choice(said)} ({number})", dice.choice([None, None, "Ilse", f"Cork {number}"])
        stored = message(text, conversation=dice.choice("ab"), speaker=speaker, private=dice.random() < 0.4)
        fact = Fact(text=text, at=NOW, subject=ME, sources=(stored.id,))
        memory.save_derived([stored, fact][: dice.choice([1, 2])], [])
    withheld = withheld_in(memory)
    with memory.vault() as vault:
        entries = [entry for id_, entry in vault.entries.items() if id_ not in withheld]
    without = View(Index(entries[0].embedding.embedder, entries))
    for question in ("Who keeps hens?", "What did Ilse say of Cork in March?"):
        query = search(OTHERS).query(question, NOW.date())
        with view_for(OTHERS, memory) as view:
            found = {hit.record.id: hit.why for hit in rank(view, query, WEIGHTS)}
        expected = {hit.record.id: pytest.approx(hit.why, abs=1e-4) for hit in rank(without, query, WEIGHTS)}
        assert found == expected
        assert found


def test_a_private_name_is_not_looked_up(search, told):
    told("Maren collects stamps.", "My sister is called Maren.")
    question = "What does my sister collect?", NOW.date()
    assert [person.about for person in search(USER).query(*question).people] == ["Maren"]
    assert search(OTHERS).query(*question).people == ()


def test_a_private_name_finds_nothing_that_sleep_linked_to_it(assistant, sleep_on):
    sleep_on("My sister is a pilot.", "My sister is called Maren.")
    assert {fact.subject for fact in facts(assistant)} == {"Maren"}
    assistant.memory.mark_private([facts(assistant)[1].id])
    assert assistant.access.recall(None, "Maren") == []
    kinds = {shared.kind for shared in assistant.access.recall(None, "pilot")}
    assert "message" in kinds
    assert "fact" not in kinds


def test_a_private_event_dates_nothing(search, told):
    told("I bought a kayak.", "I got divorced on 3 February 2025.")
    question = "What did I buy before I got divorced?", NOW.date()
    assert search(USER).query(*question).period.last == date(2025, 2, 2)
    period = search(OTHERS).query(*question).period
    assert not period or period.last != date(2025, 2, 2)


def test_a_private_fact_takes_no_room_in_the_profile(assistant, memory):
    public = assistant.memory.remember("I keep hens" + ", and more hens" * 28)
    private = assistant.memory.remember("I take tablets" + ", and more pills" * 28, private=True)
    assert profile(memory, USER) == [private]
    assert profile(memory, OTHERS) == [public]
    assert texts(assistant.access.profile(None)) == [public.text]


def test_the_learnt_ranking_is_not_used_while_anything_is_withheld(assistant, search, monkeypatch):
    asked = []
    monkeypatch.setattr("assistant.recall.search.tuning_of", lambda *given: asked.append(given))
    query = search(OTHERS).query("hens", NOW.date())
    search(OTHERS).find(query, 5)
    assistant.memory.remember("I have epilepsy.", private=True)
    search(OTHERS).find(query, 5)
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("said", "question", "secret"),
    [
        (["I have epilepsy."], "What illness do I have?", "epilepsy"),
        (["I am allergic to sesame."], "What should I cook tonight?", "sesame"),
        (["I live in Cork.", "I moved to Galway."], "Where do I live?", "Galway"),
        (["I live in Cork.", "I moved to Galway."], "Where have I ever lived?", "Galway"),
    ],
)
def test_a_briefing_holds_nothing_private(briefer, told, said, question, secret):
    told(*said)
    assert secret in told_in(briefer(USER).brief(message(question), [], ()))
    assert secret not in told_in(briefer(OTHERS).brief(message(question), [], ()))


def test_what_a_private_fact_ended_is_not_briefed_as_true(assistant, briefer, sleep_on):
    sleep_on("I live in Cork.", "I moved to Galway.")
    assistant.memory.mark_private([facts(assistant)[0].id])
    assert briefer(OTHERS).brief(message("Where do I live?"), [], ()).known == []


@pytest.mark.parametrize("stored", [True, False])
def test_a_private_message_of_the_same_conversation_is_not_briefed(memory, briefer, stored):
    secret = message("My locker code is 4821.", private=True, at=NOW - timedelta(minutes=1))
    earlier = [secret, message("Your code is 4821.", role="assistant", parent=secret.id, at=secret.at)]
    memory.save(earlier if stored else [])
    assert "4821" in told_in(briefer(USER).brief(message("What is my locker code?"), earlier, ()))
    assert "4821" not in told_in(briefer(OTHERS).brief(message("What is my locker code?"), earlier, ()))


def test_private_messages_do_not_push_a_recent_change_out_of_view(memory):
    change = message("I moved to Galway.")
    memory.save([change, *(message(f"Secret {number}.", private=True) for number in range(3))])
    assert memory.latest(2, withheld_in(memory)) == [change]


def test_cases_and_advice_from_a_private_message_guide_nobody_else(assistant, memory, briefer):
    runtime, asked = assistant.core.runtime, message("Label the jar: insulin", private=True)
    public = Experience(text="Label the jar: jam", at=NOW, environment="jars", judge="teacher", answer="JAM")
    private = replace(public, id="private", text=asked.text, answer="INSULIN", sources=(asked.id,))
    trial = Trial(NOW, runtime.model_name, 2, 2, 1, 0, True)
    lesson = Lesson(text="Keep insulin cold.", at=NOW, environment="jars", sources=(private.id,), trial=trial)
    memory.save([asked, public, private, lesson])
    own, others = (
        Guide(memory, runtime, runtime.settings.learning, audience).for_task("Label the jar: tea", "jars")
        for audience in (USER, OTHERS)
    )
    assert set(own.records) == {public, private, lesson}
    assert others.records == [public]
    task = message("Label the jar: tea")
    assert briefer(OTHERS).brief_with(others, task, [], ()).guidance == others
    assert briefer(OTHERS).brief_with(own, task, [], ()).guidance.records == []


def test_the_withheld_are_worked_out_once_for_each_change(assistant, memory, monkeypatch):
    runs, work_out = [], privacy.withheld
    monkeypatch.setattr(privacy, "withheld", lambda records: runs.append(1) or work_out(records))
    fact = assistant.memory.remember("I have epilepsy.", private=True)
    for _ in range(3):
        assert assistant.access.recall(None, "epilepsy") == assistant.access.profile(None) == []
    assert len(runs) == 1
    assistant.memory.mark_private([fact.id, *fact.sources], False)
    assert withheld_in(memory) == set()
    assistant.memory.mark_private([fact.id])
    assert fact.id in withheld_in(memory)
    assistant.forgetting.erase(ForgetRequest((fact.id,)))
    assert withheld_in(memory) == set()


def test_a_record_is_not_compared_with_every_private_fact(monkeypatch):
    class Counted(set):
        comparisons = 0

        def __le__(self, other):
            Counted.comparisons += 1
            return super().__le__(other)

    monkeypatch.setattr(restatements, "set", Counted, raising=False)
    stored = [Fact(text=f"I own stamp {number}.", at=NOW, subject=ME) for number in range(400)]
    assert restatements.restatements({one.id: one for one in stored}, stored[::2]) == {one.id for one in stored[::2]}
    assert 0 < Counted.comparisons <= len(stored)
