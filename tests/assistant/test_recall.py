import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.language.terms import terms
from assistant.language.text import PASSAGE_CHARACTERS, passages, sentences
from tests.support import line, texts, write_lines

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
    assistant.import_file(write_lines(tmp_path / "t.jsonl", [*map(line, SAID), *echoes]))
    return assistant


@pytest.mark.parametrize(
    ("query", "expected"),
    [("Do I own a cat?", 0), ("88213", 1), ("Where did we spend August?", 2), ("成都", 3), ("zoe", 4)],
)
def test_meaning_and_keywords_both_count(filled, query, expected):
    list(filled.index())
    assert filled.recall(query)[0].record.text == SAID[expected]


def test_keywords_find_what_has_no_vector_yet(filled):
    assert texts(hit.record for hit in filled.recall("kittens")) == [SAID[0]]


def test_kind_and_limit(filled):
    filled.remember("My kitten is called Fig.")
    list(filled.index())
    assert texts(hit.record for hit in filled.recall("kitten", kind="fact")) == ["My kitten is called Fig."]
    assert len(filled.recall("kitten", limit=2)) == 2


def test_an_empty_vault_recalls_nothing(assistant):
    assert assistant.recall("anything") == []


@given(st.lists(st.sampled_from(["word ", "End. ", "\n", "x" * 700, "。", "Dr. ", " "]), max_size=60).map("".join))
def test_passages_cover_the_text_and_are_short(text):
    spans = passages(text)
    assert "".join(text[start:end] for start, end in spans) == text
    assert all(0 < end - start <= PASSAGE_CHARACTERS for start, end in spans)


def test_sentences_survive_titles_and_decimals():
    assert sentences("Dr. Oyelaran weighs 61.5 kg. Really!\nYes") == ["Dr. Oyelaran weighs 61.5 kg.", "Really!", "Yes"]


def test_terms_ignore_inflection_case_and_accents():
    assert terms("The CAFÉS were opening") == terms("café opened") == ["cafe", "open"]
