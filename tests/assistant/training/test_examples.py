import pytest

from assistant import Filter, ForgetRequest, ForgetWished, Question
from assistant.recall.tuning import tuning_of
from assistant.training import retriever, staging
from assistant.training.split import is_held_out
from tests.assistant.training.conftest import PETS
from tests.support import line, only, say


def examples_in(assistant, form=None):
    return [one for one in assistant.memory.browse(Filter(kind="example")) if form in (None, one.form)]


def test_each_question_stands_with_its_evidence_and_a_short_answer(pets):
    answered = {one.text: one for one in examples_in(pets, "answer")}
    assert {text: one.answer for text, one in answered.items()} == {
        f"What is my {k} called?": v for k, v in PETS.items()
    }
    assert all(one.answer in one.prompt[-1][1] for one in answered.values())
    assert any(one.prompt[-1][1].count("said:") > 1 for one in answered.values())


def test_the_prompt_is_the_one_that_chat_builds(pets, engine):
    example = examples_in(pets, "answer")[0]
    list(pets.chat.ask(Question(example.text, brief=True, save=False)))
    in_chat = engine.prompts[-1]
    assert [role for role, _ in example.prompt] == [turn.role for turn in in_chat]
    assert example.prompt[1:3] == tuple(in_chat[1:3])
    lines, chats = example.prompt[-1][1].splitlines(), in_chat[-1].text.splitlines()
    assert (lines[0], lines[-3], lines[-1][-50:]) == (chats[0], chats[-3], chats[-1][-50:])


def test_without_the_evidence_it_admits_not_knowing(pets):
    assert examples_in(pets, "unknown")
    for one in examples_in(pets, "unknown"):
        assert one.answer.startswith("I don't")
        assert PETS[one.text.split()[3]] not in str(one.prompt)


def test_nothing_held_out_stands_in_a_prompt_that_is_trained_on(pets):
    held_out = [name for number, name in enumerate(PETS.values()) if is_held_out(str(number))]
    taught = [one for one in examples_in(pets) if not is_held_out(one.sources[0])]
    assert (len(held_out), len(taught) >= 6) == (4, True)
    assert not any(name in str(one.prompt) for one in taught for name in held_out)


@pytest.mark.parametrize(
    "question", ["What is my parrot's favourite Spanish opera?", "My parrot.", "What is it called?"]
)
def test_a_question_that_its_sentence_does_not_answer_is_dropped(pets, engine, sleep_on, question):
    engine.sleep_answers["question", "Me: My parrot likes sunflower seeds and green apples."] = question
    before = examples_in(pets)
    sleep_on("My parrot likes sunflower seeds and green apples.")
    assert examples_in(pets) == before


@pytest.mark.parametrize(
    ("answer", "is_kept"),
    [("sunflower seeds and green apples", True), ("sunflower seeds and figs", False), ("my parrot", False)],
)
def test_an_answer_needs_the_model_the_finder_and_the_sentence_to_agree(pets, engine, sleep_on, answer, is_kept):
    said, question = "My parrot eats sunflower seeds and green apples.", "What does my parrot eat?"
    engine.sleep_answers["question", f"Me: {said}"] = question
    engine.sleep_answers["answer", f"Me: {said}\n{question}"] = answer
    sleep_on(said)
    assert [one.answer for one in examples_in(pets, "answer") if one.text == question] == [answer] * is_kept


def test_a_repeated_question_is_dropped(pets, engine, sleep_on):
    engine.sleep_answers["question", "Me: Our old parrot is called Biscuit, of all names."] = (
        "What is my parrot called?"
    )
    engine.sleep_answers["answer", "Me: Our old parrot is called Biscuit, of all names.\nWhat is my parrot called?"] = (
        "Biscuit"
    )
    sleep_on("Our old parrot is called Biscuit, of all names.")
    assert [one.text for one in examples_in(pets, "answer")].count("What is my parrot called?") == 1


def test_an_old_and_a_new_fact_are_answered_from_the_new(pets, engine, sleep_on):
    new = "I now work for Marzipan Logistics as a senior clerk."
    engine.sleep_answers["question", f"Me: {new}"] = "Which company do I work for?"
    engine.sleep_answers["answer", f"Me: {new}\nWhich company do I work for?"] = "Marzipan Logistics"
    sleep_on("I work at Eastgate College.", new)
    [example] = examples_in(pets, "update")
    assert example.answer == "Marzipan Logistics"
    assert "Eastgate" in example.prompt[-1][1]


def test_a_taught_task_becomes_an_example(pets):
    pets.learning.teach_lines('{"environment": "jars", "task": "Label plum jam", "answer": "PLUM-J"}')
    list(pets.sleep.run())
    assert [(one.text, one.answer) for one in examples_in(pets, "task")] == [("Label plum jam", "PLUM-J")]


def test_forgetting_takes_every_example_that_showed_it_and_sleep_makes_the_others_again(pets):
    pets.forgetting.erase(ForgetRequest(matching="Pluto"))
    assert "Pluto" not in str(pets.memory.export())
    list(pets.sleep.run())
    assert len(examples_in(pets, "answer")) == len(PETS) - 1


def test_a_small_vault_makes_none(assistant, sleep_on, engine):
    sleep_on(line("My parrot is called Biscuit and sleeps in the barn."))
    assert not any(name.startswith("question") for name, _ in engine.sleep_calls)
    assert staging.LANE.name not in dict(engine.sleep_calls)


def test_a_ranking_that_finds_no_more_is_not_adopted(pets):
    assert "The ranking stays as it was" in pets.sleep.journal()[0].lines[-1].change.text
    assert tuning_of(pets.core.memory, "e5-small-v2") is None


def test_an_adopted_ranking_is_used_until_its_sources_are_forgotten(pets, monkeypatch):
    monkeypatch.setattr(retriever, "noise_in", lambda before, after: -1)
    monkeypatch.setattr(retriever, "NEW_PAIRS", 1)
    before = pets.memory.recall("Who is the goat?")[0]
    pets.training.note_opened("Who is the goat?", before.record.id)
    list(pets.sleep.run())
    after = pets.memory.recall("Who is the goat?")[0]
    assert "Clover" in after.text
    assert after.why != before.why
    assert pets.forgetting.plan(ForgetRequest(matching="Pluto")).trained == ("ranking",)
    pets.forgetting.erase(ForgetRequest(matching="Pluto"))
    assert tuning_of(pets.core.memory, "e5-small-v2") is None


@pytest.mark.parametrize("by", ["day", "words", "message"])
def test_the_question_behind_an_opened_citation_can_be_forgotten(assistant, by):
    cited = assistant.memory.remember("The spare key is under the flowerpot.")
    asked = say(assistant, "Where is my wardrobe key?").parent if by == "message" else None
    assistant.training.note_opened("wardrobe key", cited.id, asked)
    [opened] = examples_in(assistant, "opened")
    if by == "words":
        request = only(assistant.chat.ask(Question("Forget what I said about the wardrobe.")), ForgetWished).request
    else:
        request = ForgetRequest(ids=(asked,)) if asked else ForgetRequest(period=(opened.at.date(),) * 2)
    assert opened in assistant.forgetting.plan(request).erase


def test_only_what_recall_ranks_counts_as_opened(assistant):
    assistant.learning.teach_lines('{"environment": "jars", "task": "Label plum jam", "answer": "PLUM-J"}')
    [case] = assistant.memory.browse(Filter(kind="experience"))
    assistant.training.note_opened("Label fig jam", case.id)
    assert examples_in(assistant) == []
