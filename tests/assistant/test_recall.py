from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.language.sentences import PASSAGE_CHARACTERS, passages, sentences
from assistant.language.terms import terms
from tests.support import imported, line, monthly, texts, write_lines

SAID = [
    "I adopted a kitten from the shelter.",
    "The invoice number is QX-88213.",
    "We spent August hiking in Slovenia.",
    "我的哥哥住在成都。",
    "Zoë runs the café.",
]


@pytest.fixture
def filled(assistant, tmp_path):
    echoes = [line("Where did we spend August?"), line("You spent August hiking in Slovenia.", role="assistant")]
    imported(assistant, write_lines(tmp_path / "t.jsonl", [*map(line, SAID), *echoes]))
    return assistant


@pytest.mark.parametrize(
    ("query", "expected"),
    [("Do I own a cat?", 0), ("88213", 1), ("Where did we spend August?", 2), ("成都", 3), ("zoe", 4)],
)
def test_meaning_and_keywords_both_count(filled, query, expected):
    list(filled.imports.index())
    assert filled.memory.recall(query)[0].record.text == SAID[expected]


def test_keywords_find_what_has_no_vector_yet(filled):
    assert filled.memory.recall("kittens")[0].text == SAID[0]


def test_kind_and_limit(filled):
    filled.memory.remember("My kitten is called Fig.")
    list(filled.imports.index())
    assert texts(hit.record for hit in filled.memory.recall("kitten", kind="fact")) == ["My kitten is called Fig."]
    assert len(filled.memory.recall("kitten", limit=2)) == 2


def test_an_empty_vault_recalls_nothing(assistant):
    assert assistant.memory.recall("anything") == []


def test_the_only_memory_is_found_by_its_meaning_alone(assistant):
    assistant.memory.remember("I adopted a kitten from the shelter.")
    list(assistant.imports.index())
    assert assistant.memory.recall("What pets do I have?")[0].text == "I adopted a kitten from the shelter."
    assert assistant.memory.recall("What is the capital of Peru?") == []


def test_nothing_is_returned_when_nothing_is_relevant(filled):
    list(filled.imports.index())
    assert filled.memory.recall("Explain the photoelectric effect") == []


@pytest.fixture
def best(assistant, tmp_path):
    """The best hit among messages that were said a month apart, from January 2025."""

    def recall(query, *said):
        lines = [monthly(each, month) if isinstance(each, str) else each for month, each in enumerate(said, 1)]
        imported(assistant, write_lines(tmp_path / "t.jsonl", lines))
        list(assistant.imports.index())
        return assistant.memory.recall(query, at=datetime(2025, 12, 20, tzinfo=UTC))[0]

    return recall


TRIPS = ["We visited Ghent.", "I moved house.", "We visited Turin.", "I like jazz.", "I like figs.", "We visited Bern."]


@pytest.mark.parametrize(
    ("when", "expected"), [("last spring", "Turin"), ("in June", "Bern"), ("before I moved", "Ghent")]
)
def test_a_time_picks_among_equals(best, when, expected):
    hit = best(f"Which city did we visit {when}?", *TRIPS)
    assert expected in hit.text
    assert hit.why["time"] > 0


def test_an_answer_is_found_by_the_question_before_it(best):
    asked = monthly("Ivo, what is your favourite instrument?", 1, speaker="Bruna")
    answered = monthly("Tuba, no contest.", 1, speaker="Ivo", at="2025-01-10T09:01:00")
    other = monthly("Rain, all day.", 2, speaker="Ivo")
    hit = best("What is Ivo's favourite instrument?", asked, answered, other)
    assert hit.text == "Tuba, no contest."
    assert hit.why["neighbours"] > 0


def test_a_named_speaker_is_preferred(best):
    said = [monthly("I keep bees.", month, speaker=name) for month, name in enumerate(["Ivo", "Bruna", "Teodor"], 1)]
    assert best("What does Bruna keep?", *said).record.speaker == "Bruna"


def test_earlier_questions_and_replies_do_not_crowd_out_the_statement(best):
    echoes = [monthly("What is my bike lock code?", month) for month in range(2, 8)]
    echoes += [monthly("Your bike lock code is 8841.", month, role="assistant") for month in range(2, 8)]
    assert best("What is my bike lock code?", "The bike lock opens with 8841.", *echoes).text.startswith("The bike")


def test_a_relation_finds_what_was_said_by_name(assistant, best):
    best("wife", "My wife Ilse is tired.", "Ilse collects stamps.", "Ivo collects coins.")
    assert "Ilse collects stamps." in texts(assistant.memory.recall("What does my wife collect?", limit=2))


def test_a_broad_question_gets_a_summary_of_its_period(assistant, eager_summaries, sleep_on):
    sleep_on(
        monthly("I am rebuilding the garden shed.", 3),
        monthly("I started a new project at work.", 3, conversation="later", at="2025-03-20T09:00:00"),
        monthly("I am learning the banjo.", 6),
    )
    [hit, *_] = assistant.memory.recall("What was I working on in March?", at=datetime(2025, 12, 20, tzinfo=UTC))
    assert (hit.record.kind, hit.record.at.month) == ("summary", 3)


def test_a_past_fact_is_recalled_only_when_the_past_is_asked_for(assistant, sleep_on):
    sleep_on("I live in Hull.", "I moved to Galway.")
    assert "Galway" in assistant.memory.recall("Where do I live?")[0].text
    assert "I live in Hull." not in texts(assistant.memory.recall("Where do I live?", kind="fact"))
    assert "I live in Hull." in texts(assistant.memory.recall("Where did I live before?", kind="fact"))


@given(st.lists(st.sampled_from(["word ", "End. ", "\n", "x" * 700, "。", "Dr. ", " "]), max_size=60).map("".join))
def test_passages_cover_the_text_and_are_short(text):
    spans = passages(text)
    assert "".join(text[start:end] for start, end in spans) == text
    assert all(0 < end - start <= PASSAGE_CHARACTERS for start, end in spans)


def test_sentences_survive_titles_and_decimals():
    assert sentences("Dr. Oyelaran weighs 61.5 kg. Really!\nYes") == ["Dr. Oyelaran weighs 61.5 kg.", "Really!", "Yes"]


def test_terms_ignore_inflection_case_and_accents():
    assert terms("The CAFÉS were opening") == terms("café opened") == ["cafe", "open"]


@pytest.mark.parametrize("place", [0, 20, 40])
def test_a_long_query_finds_by_all_its_words(assistant, place):
    assistant.memory.remember("The spare key is under the blue flowerpot.")
    lines = ["It rained all day, and the bus was late yet another time."] * 40
    lines.insert(place, "Where is my spare key?")
    hit, *_ = assistant.memory.recall(" ".join(lines))
    assert "flowerpot" in hit.text
    assert hit.why["keywords"] > 0
