"""Ways of answering that sleep chooses for a kind of task."""

import pytest

from assistant import Answered, Experience, Question, Reasoning
from assistant.base.clock import now
from assistant.learning.cases import is_answered_by
from assistant.learning.guidance import CONCLUDE, WORK_IT_OUT
from tests.support import only, say

SUMS = {f"Double {number}, and add one": str(2 * number + 1) for number in (4, 16, 25, 38, 41, 57)}
WAY = "When asked to double, multiply by two first."


@pytest.fixture
def answering(engine, monkeypatch):
    """Takes a function from a prompt's turns to the model's answer, in chat and in replays alike."""

    def install(answer):
        def stream(turns, lane, *arguments, **options):
            engine.prompts.append(list(turns))
            yield WAY if lane.name == "reasoning" else answer(turns) if lane.name in ("chat", "replay") else ""

        monkeypatch.setattr(engine, "stream", stream)

    return install


def doubled(turns):
    if turns[-1].text == CONCLUDE:
        return turns[-2].text.split()[-1]
    number = int(turns[-1].text.split()[1].rstrip(","))
    return f"Twice that is {2 * number}, so {2 * number + 1}" if turns[-1].text.endswith(WORK_IT_OUT) else "0"


def test_a_task_that_needs_thought_is_worked_out_before_it_is_answered(assistant, engine, teach, answering):
    answering(doubled)
    teach("sums", SUMS)
    list(assistant.sleep.run())
    events = list(assistant.chat.ask(Question("Double 100, and add one", environment="sums", brief=True)))
    assert (only(events, Reasoning).text, only(events, Answered).reply.text) == ("Twice that is 200, so 201", "201")
    assert WAY in engine.prompts[-1][-3].text
    assert sum(turn.text.startswith("Twice") for turn in engine.prompts[-1]) == 5


def test_reasoning_that_does_not_help_is_not_used(assistant, engine, teach, answering):
    answering(lambda turns: "0" if any("Twice" in turn.text for turn in turns[:-2]) else doubled(turns))
    teach("sums", SUMS)
    list(assistant.sleep.run())
    say(assistant, "Double 100, and add one", environment="sums")
    assert WORK_IT_OUT not in engine.last_prompt


def test_a_convention_that_changed_in_substance_alone_is_followed(assistant, teach, answering):
    towns = {"Porto": "Portugal", "Lyon": "France", "Turin": "Italy", "Faro": "Portugal", "Graz": "Austria"}
    towns |= {"Cork": "Irish", "Oslo": "Norwegian", "Kyoto": "Japanese", "Brno": "Czech", "Lund": "Swedish"}
    new = list(towns)[5:]

    def by_its_examples(turns):
        *shown, town = (turn.text.split()[2] for turn in turns if turn.text.startswith("Card from"))
        return towns.get(town, "new") if all(each in new for each in shown) else "old"

    answering(by_its_examples)
    teach("cards", {f"Card from {town}": label for town, label in towns.items()})
    assert say(assistant, "Card from Lisbon", environment="cards", save=False).text == "old"
    list(assistant.sleep.run())
    assert say(assistant, "Card from Lisbon", environment="cards", save=False).text == "new"


@pytest.mark.parametrize(
    ("ending", "attempt", "is_right"),
    [
        ("So the total is 1,200.", "Six times 200.\nThat makes 1200 in all.", True),
        ("So the total is 1,200.", "1200 and 5 more.\nThe total is 1205.", False),
        ("Verdict: guilty", "He was there.\nMy verdict: Guilty.", True),
        ("With best wishes", "With best wishes", False),
    ],
)
def test_a_long_answer_is_judged_by_its_result(ending, attempt, is_right):
    answer = "This step follows from the one before. " * 4 + f"\n{ending}"
    case = Experience(text="?", at=now(), environment="any", judge="teacher", answer=answer)
    assert is_answered_by(case, attempt) == is_right
