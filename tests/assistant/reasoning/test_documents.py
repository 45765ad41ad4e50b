"""A document that is named is answered from, and a summary reads all of it."""

import pytest

from assistant import Progress, Question
from tests.support import given_in, imported, reply_in

FILLER = "The parties have read this clause with care, and agree to it. " * 30
SECTIONS = {"Rent": "The rent is 900 crowns.", "Pets": "One cat is allowed.", "Notice": "Notice is 2 months."}


@pytest.fixture
def lease(assistant, tmp_path, engine, monkeypatch):
    """The model answers with the first sentence of the part that it reads, and makes one up."""
    path = tmp_path / "lease.md"
    path.write_text("".join(f"# {name}\n\n{text} {FILLER}\n\n" for name, text in SECTIONS.items()), encoding="utf-8")

    def complete(prompt, model, text, *_, **__):
        return [*(said for said in SECTIONS.values() if said in text), "The deposit is 7777 crowns."]

    monkeypatch.setattr("assistant.inference.prompt.Prompt.complete", complete)
    return path


@pytest.mark.parametrize("how", ["imported", "attached"])
def test_a_summary_reads_every_part_and_adds_no_number(assistant, lease, how):
    question = Question("sumarise lease.md")
    if how == "imported":
        imported(assistant, lease)
    else:
        question = question.with_material(assistant.imports.attachment(str(lease), question.text).text)
    events = list(assistant.chat.ask(question))
    assert all(said in reply_in(events) for said in SECTIONS.values())
    assert ("7777" in reply_in(events), "Notice" in reply_in(events).splitlines()[-1]) == (False, True)
    assert Progress("Reading part 3 of 3") in events


def test_what_is_left_out_is_said(assistant, lease, monkeypatch):
    monkeypatch.setattr("assistant.reasoning.whole_text.MOST_PARTS", 2)
    imported(assistant, lease)
    assert "Left out, as the text is too long" in reply_in(list(assistant.chat.ask(Question("summarise lease.md"))))


def test_a_question_is_answered_from_the_document_that_it_names(assistant, lease, tmp_path):
    (other := tmp_path / "club.md").write_text("# Pets\n\nNo cat is allowed in the club.", encoding="utf-8")
    for path in (lease, other):
        imported(assistant, path)
    list(assistant.imports.index())
    given = given_in(list(assistant.chat.ask(Question("does lease.md allow a cat"))))
    assert ("One cat is allowed" in given, "club" in given) == (True, False)
