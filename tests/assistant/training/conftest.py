import pytest

from assistant.training import course, examples, gate, retriever, staging
from tests.support import line

PETS = {"parrot": "Biscuit", "donkey": "Pluto", "ferret": "Nimbus", "tortoise": "Gustav", "goat": "Clover"}
PETS |= {"rabbit": "Maple", "horse": "Juniper", "hamster": "Pickle", "lizard": "Rocco", "sheep": "Dolly"}


@pytest.fixture
def small_numbers(monkeypatch):
    """A life of ten messages is then enough, and every third is held out."""
    for module, names in {
        examples: ["FEWEST_SOURCES"],
        course: ["FEWEST_EXAMPLES"],
        gate: ["FEWEST_ANSWERS", "FEWEST_UNKNOWN"],
        retriever: ["FEWEST_TAUGHT", "FEWEST_HELD_OUT"],
    }.items():
        for name in names:
            monkeypatch.setattr(module, name, 2)
    monkeypatch.setattr(staging, "UNANSWERED_IF_HELD_OUT", 1)
    monkeypatch.setattr(staging, "IN_A_SENTENCE", 0)
    monkeypatch.setattr("assistant.training.split.digest", lambda texts: texts[1] if texts[1].isdigit() else "1")
    monkeypatch.setattr("assistant.training.split.ONE_IN", 3)


@pytest.fixture
def pets(assistant, engine, sleep_on, small_numbers):
    lines = []
    for number, (kind, name) in enumerate(PETS.items()):
        said = f"My {kind} is called {name} and sleeps in the barn."
        engine.sleep_answers["question", f"Me: {said}"] = f"What is my {kind} called?"
        engine.sleep_answers["answer", f"Me: {said}\nWhat is my {kind} called?"] = name
        lines.append(line(said, id=str(number), conversation=kind))
    sleep_on(*lines)
    return assistant
