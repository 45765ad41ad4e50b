"""The heads for framings, moods and reactions, on sentences that are not among their examples."""

import pytest

from assistant import Message
from assistant.base.clock import now
from assistant.language.detection import is_english
from assistant.language.moods import asks, asks_about_a_text
from assistant.language.sentences import sentences
from assistant.language.statements import sort_out
from assistant.learning.corrections import is_correction


@pytest.fixture
def reader(readers):
    return readers[-1]


@pytest.mark.parametrize(
    "text",
    [
        "My boss wrote: I am leaving on Friday.",
        "Does this sound ok: I have ten years in sales.",
        "Check my email: I am moving to Derby.",
        "Put it in Spanish: I have two cats.",
        "Rewrite this more politely. I hate my job.",
        "Let's say I inherit a farm. I have 40 cows.",
        "You're a barista and I'm a tourist. I am from Ohio.",
        "I would own a vineyard if I were rich.",
    ],
)
def test_material_and_make_believe_state_nothing(reader, text):
    assert not sort_out(sentences(text), reader).statements


@pytest.mark.parametrize(
    "text",
    [
        "Big news: I got the job at Arup.",
        "Allergies: I react to sesame.",
        "Housing: we rent a flat in Hove.",
        "I wrote a novel this year. I live in Bath.",
        "You are a lifesaver. I have coeliac disease.",
    ],
)
def test_a_label_or_a_word_of_writing_frames_nothing(reader, text):
    said = sort_out(sentences(text), reader)
    assert said.statements
    assert not said.framed


@pytest.mark.parametrize(
    ("sentence", "is_asking"),
    [
        ("Tell me where I parked", True),
        ("Show my medications", True),
        ("Help me plan a trip.", False),
        ("Plan B is Leeds.", False),
        ("wifi password is plum", False),
    ],
)
def test_asking_and_telling(reader, sentence, is_asking):
    assert asks(sentence, reader) == is_asking


def test_a_question_about_a_text_is_not_one_about_life(reader):
    assert asks_about_a_text("What did I ask you to put into German?", reader)
    assert not asks_about_a_text("Where did I work before?", reader)


@pytest.mark.parametrize(
    ("reply", "text", "corrects"),
    [
        ("Done.", "That isn't right", True),
        ("Fertig.", "Nein, mach es kürzer", True),
        ("Is that all?", "wrong, it's 14", True),
        ("Is that all?", "no", False),
        ("Done.", "No, that's everything", False),
        ("Done.", "It should be warm on Sunday", False),
    ],
)
def test_a_reaction_is_read_in_the_light_of_the_reply(reader, reply, text, corrects):
    answer, said = (
        Message(text=words, at=now(), conversation="c", role=role)
        for words, role in ((reply, "assistant"), (text, "user"))
    )
    assert is_correction(said, answer, reader) == corrects


@pytest.mark.parametrize(
    ("question", "english"), [("Is Oriel vegan?", True), ("Wo wohne ich?", False), ("Где я живу?", False)]
)
def test_a_strange_language_is_not_english(question, english):
    assert is_english(question) == english
