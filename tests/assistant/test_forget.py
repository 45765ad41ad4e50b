from datetime import date

import pytest

from assistant import Filter, ForgetRequest, InputError, MoreToErase, Question, Words
from tests.storage.support import texts_on_disk
from tests.support import facts, imported, line, monthly, say, texts, write_lines

BOTH = "I see a therapist called Ngozi and I grow tomatoes."
SECRET, HARMLESS = "I see a therapist called Ngozi.", "I grow tomatoes."


@pytest.fixture
def told(assistant, engine, eager_summaries):
    engine.sleep_answers["learn", BOTH] = f"{SECRET}\n{HARMLESS}"
    say(assistant, BOTH, "first")
    say(assistant, "My bicycle is green.", "first")
    list(assistant.sleep.run())
    return assistant


def everything(assistant):
    records = assistant.memory.export()
    ids = {record.id for record in records}
    assert all(source in ids for record in records for source in record.sources)
    return " ".join(texts(records))


def fact(assistant, text):
    return next(record for record in assistant.memory.browse(Filter(kind="fact")) if record.text == text)


def test_a_fact_takes_its_messages_and_summary_and_spares_its_neighbours(told, engine):
    request = ForgetRequest(ids=(fact(told, SECRET).id,))
    plan = told.forgetting.plan(request)
    assert {record.kind for record in plan.erase} == {"message", "fact", "summary"}
    assert texts(plan.keep) == [HARMLESS]
    assert "Ngozi" in everything(told)

    told.forgetting.erase(request, keep=[plan.keep[0].id])
    assert engine.wiped == 1
    list(told.sleep.run())
    assert "Ngozi" not in everything(told)
    assert texts(told.memory.recollections([fact(told, HARMLESS).id])[0].evidence) == [HARMLESS]
    assert any("bicycle" in summary.text for summary in told.memory.browse(Filter(kind="summary")))
    assert not any("Ngozi" in hit.record.text for hit in told.memory.recall("Ngozi"))


def test_an_unticked_neighbour_goes_too(told):
    told.forgetting.erase(ForgetRequest(matching="NGOZI"), keep=[])
    assert "tomatoes" not in everything(told)
    assert "bicycle" in everything(told)


def test_a_conversation_goes_whole_with_its_title(told):
    told.chat.rename("first", "Sessions")
    assert told.forgetting.plan(ForgetRequest(conversation="first")).keep == ()
    told.forgetting.erase(ForgetRequest(conversation="first"))
    assert texts(told.memory.export()) == ["deep sleep"]


def test_replies_go_if_they_repeat_it_and_stay_if_they_only_saw_it(assistant, engine):
    pinned = assistant.memory.remember(SECRET)
    engine.replies += ["You could talk to Ngozi.", "As I said, ask Ngozi.", "The Danube."]
    say(assistant, "I feel low", "c")
    say(assistant, "Pardon?", "c")
    say(assistant, "Name a river", "c")
    assistant.forgetting.erase(ForgetRequest(ids=(pinned.id,)))
    assert texts(assistant.memory.export()) == ["I feel low", "Pardon?", "Name a river", "The Danube."]
    say(assistant, "And a lake?", "c")
    assert "Ngozi" not in engine.last_prompt


def test_a_reply_in_progress_cannot_bring_it_back(assistant, engine):
    assistant.memory.remember(SECRET)
    engine.replies.append("Ask Ngozi today.")
    for event in assistant.chat.ask(Question("I feel low")):
        if isinstance(event, Words):
            assistant.forgetting.erase(ForgetRequest(matching="ngozi"))
    assert texts(assistant.memory.export()) == ["I feel low"]


def test_earlier_versions_go_with_a_message_but_not_later_ones(assistant):
    say(assistant, "My PIN is 1111", "c")
    say(assistant, "My PIN is 2222", "c", redo="edit")
    say(assistant, "My PIN is private", "c", redo="edit")
    assistant.forgetting.erase(ForgetRequest(matching="2222"))
    assert texts(assistant.memory.export()) == ["My PIN is private", "Noted."]


def test_a_fact_with_another_source_stays_or_is_derived_again(assistant):
    first = say(assistant, HARMLESS, "one")
    second = say(assistant, HARMLESS, "two")
    list(assistant.sleep.run())
    assistant.forgetting.erase(ForgetRequest(ids=(first.parent,)))
    list(assistant.sleep.run())
    assert fact(assistant, HARMLESS).sources == (second.parent,)


def test_an_import_does_not_bring_it_back_but_saying_it_again_does(assistant, tmp_path):
    path = write_lines(tmp_path / "t.jsonl", [line(SECRET), line(HARMLESS)])
    imported(assistant, path)
    assistant.forgetting.erase(ForgetRequest(matching="Ngozi"))
    report = imported(assistant, path)
    assert (report.added, report.already_known, report.forgotten) == (0, 1, 1)
    say(assistant, SECRET)
    assert "Ngozi" in everything(assistant)


def test_matching_is_literal(assistant):
    assistant.memory.remember("Rates rose 5% (a.k.a. the hike)")
    assert assistant.forgetting.plan(ForgetRequest(matching="r.se")).erase == ()
    assert len(assistant.forgetting.plan(ForgetRequest(matching="5% (A.K")).erase) == 2


@pytest.mark.parametrize(
    "request_", [ForgetRequest(ids=("nope",)), ForgetRequest(matching=" "), ForgetRequest(person="Me")]
)
def test_a_bad_request_erases_nothing(told, request_):
    with pytest.raises(InputError):
        told.forgetting.erase(request_)
    assert "Ngozi" in everything(told)


def test_imported_replies_titles_and_confirmations_go_too(assistant, engine, tmp_path):
    lines = [line("I have gout.", id="told"), line("Sorry to hear it.", role="assistant"), line("Name a river")]
    imported(assistant, write_lines(tmp_path / "t.jsonl", lines))
    assistant.chat.rename("c1", "About gout")
    engine.replies.append("Yes, you have gout.")
    say(assistant, "Do I have gout?")
    assistant.forgetting.erase(ForgetRequest(ids=("told",)))
    assert texts(assistant.memory.export()) == ["Sorry to hear it.", "Name a river", "Do I have gout?"]


def test_an_imported_reply_that_repeats_it_later_goes_too(assistant, tmp_path):
    later = [line("Name a drink"), line("Water, given your gout.", role="assistant"), line("Or tea.", role="assistant")]
    imported(assistant, write_lines(tmp_path / "t.jsonl", [line("I have gout.", id="told"), *later]))
    assistant.forgetting.erase(ForgetRequest(ids=("told",)))
    assert texts(assistant.memory.export()) == ["Name a drink", "Or tea."]


def test_a_later_sleep_cannot_learn_it_again_from_a_repetition(assistant):
    say(assistant, "I have gout.")
    list(assistant.sleep.run())
    for text in ("As you know, I have gout.", "My uncle has gout.", "Is gout inherited?"):
        say(assistant, text)
    assistant.forgetting.erase(ForgetRequest(ids=(fact(assistant, "I have gout.").id,)))
    list(assistant.sleep.run())
    assert texts(assistant.memory.browse(Filter(kind="fact"))) == ["My uncle has gout."]
    assert "Is gout inherited?" in everything(assistant)


@pytest.mark.parametrize("person", ["Maren", "maren", "my sister"])
def test_a_person_goes_by_every_name(assistant, sleep_on, person):
    spared = ["Marengo is a sauce that I like.", "My brother is a vet."]
    sleep_on("My sister Maren is a pilot.", "My sister has asthma.", monthly("I sing.", 9, speaker="Maren"), *spared)
    say(assistant, "maren's car broke down")
    assistant.forgetting.erase(ForgetRequest(person=person))
    assert sorted(texts(assistant.memory.browse(Filter(kind="message")))) == [*spared, "Noted."]
    assert not any(word in repr(assistant.memory.export()) for word in ("pilot", "asthma", "'Maren'", "sister"))


@pytest.mark.parametrize(
    ("name", "about_them", "not_about_them"),
    [
        ("will", ["Will is my lodger."], ["I will go.", "Will you remind me?"]),
        ("Bill", ["saw bill today", "my friend bill snores", "The dog bit Bill."], ["The gas bill is high."]),
    ],
)
def test_a_name_that_is_also_an_ordinary_word(assistant, name, about_them, not_about_them):
    for text in (*about_them, *not_about_them):
        assistant.memory.remember(text)
    assert set(texts(assistant.forgetting.plan(ForgetRequest(person=name)).erase)) == set(about_them)


def test_a_period_includes_its_first_and_last_day_as_they_were_where_the_user_was(assistant, sleep_on):
    times = ["02-28T23:59:00-08:00", "03-01T00:00:00+09:00", "03-31T23:59:00-08:00", "04-01T00:00:00+09:00"]
    said = ["I keep hens.", "I keep goats.", "I grow leeks.", "I play chess."]
    sleep_on(*(line(text, f"2025-{at}", conversation=at) for text, at in zip(said, times, strict=True)))
    assistant.forgetting.erase(ForgetRequest(period=(date(2025, 3, 1), date(2025, 3, 31))))
    assert [word in everything(assistant) for word in ("hens", "goats", "leeks", "chess")] == [True, False, False, True]


@pytest.mark.parametrize("by_name", [True, False])
def test_an_import_goes_whole_and_comes_back_only_when_asked_to(told, tmp_path, by_name):
    path = write_lines(tmp_path / "old.jsonl", [line("I keep hens."), line("Nice.", role="assistant")])
    batch = imported(told, path).batch
    list(told.sleep.run())
    assert [(one.batch, one.file, one.messages) for one in told.imports.listed()] == [(batch, "old.jsonl", 2)]
    told.forgetting.erase(ForgetRequest(imported="old.jsonl" if by_name else batch))
    assert "hens" not in everything(told)
    assert "bicycle" in everything(told)
    assert imported(told, path).forgotten == 2
    assert imported(told, path, include_forgotten=True).added == 2
    assert imported(told, path).already_known == 2


def test_the_index_keeps_no_word_name_or_vector_of_it(assistant, tmp_path):
    others = [line(f"I own {number} hats.") for number in range(4)]
    secret = line("I see Ngozi.", id="secret", speaker="Ottoline", conversation="clinic")
    imported(assistant, write_lines(tmp_path / "t.jsonl", [secret, *others]))
    list(assistant.imports.index())
    with assistant.core.memory.index() as index:
        [row] = index.rows_of("secret")
    assistant.forgetting.erase(ForgetRequest(ids=("secret",)))
    with assistant.core.memory.index() as afterwards:
        assert afterwards is index
    assert not any(
        word in repr([vars(index), vars(index.keywords)]).lower() for word in ("ngozi", "ottoline", "clinic")
    )
    assert not index.vectors._matrix[row].any()
    imported(assistant, write_lines(tmp_path / "t.jsonl", [line("I sing.", speaker="Ines", conversation="new")]))
    assert assistant.memory.recall("Who sings?")[0].record.speaker == "Ines"
    assert len(assistant.memory.recall("hats")) >= 4


def test_it_can_be_used_during_the_purge_which_shows_its_progress(told, home, monkeypatch):
    monkeypatch.setattr("storage.log.ROWS_AT_ONCE", 2)
    told.forgetting.erase(ForgetRequest(matching="Ngozi"))
    purge = told.forgetting.purge()
    assert next(purge) == told.status().chore
    say(told, "I keep hens.")
    list(purge)
    assert told.status().chore is None
    on_disk = " ".join(texts_on_disk(home / "vault"))
    assert "hens" in on_disk
    assert "Ngozi" not in on_disk


def test_closing_finishes_the_purge(told, home):
    told.forgetting.erase(ForgetRequest(matching="Ngozi"))
    told.close()
    assert "Ngozi" not in " ".join(texts_on_disk(home / "vault"))


def test_one_shared_word_is_no_repetition(assistant, tmp_path):
    others = ["I have a CAT scan on Friday.", "I am allergic to cats.", "Cats are carnivores.", "Cats!"]
    imported(assistant, write_lines(tmp_path / "t.jsonl", [line(text, conversation=text) for text in others]))
    assistant.forgetting.erase(ForgetRequest(ids=(assistant.memory.remember("I have a cat").id,)))
    assert texts(assistant.memory.export()) == others


def test_a_reply_takes_the_replies_that_repeat_it(assistant, tmp_path):
    replies = [line("Use quokka-7731.", role="assistant", id="first"), line("It is quokka-7731.", role="assistant")]
    imported(assistant, write_lines(tmp_path / "t.jsonl", [line("Invent a password"), *replies]))
    assistant.forgetting.erase(ForgetRequest(ids=("first",)))
    assert texts(assistant.memory.export()) == ["Invent a password"]


def test_neither_a_longer_transcript_nor_another_time_zone_brings_it_back(assistant, tmp_path):
    imported(assistant, write_lines(tmp_path / "t.jsonl", [line(SECRET, "2025-03-01T09:00:00+01:00")]))
    assistant.forgetting.erase(ForgetRequest(matching="Ngozi"))
    for at in ("2025-03-01T09:00:00-05:00", "2025-03-01T08:00:00Z"):
        longer = [line(SECRET, at), line("Say hello to Ngozi.", at, role="assistant")]
        assert imported(assistant, write_lines(tmp_path / "t.jsonl", longer)).forgotten == 2


def test_a_name_that_two_imports_share_is_refused(assistant, tmp_path):
    for text in (SECRET, HARMLESS):
        imported(assistant, write_lines(tmp_path / "chat.jsonl", [line(text)]))
    with pytest.raises(InputError, match="Several imports"):
        assistant.forgetting.erase(ForgetRequest(imported="chat.jsonl"))


def test_nothing_goes_that_the_preview_did_not_show(told):
    shown = told.forgetting.plan(request := ForgetRequest(matching="Ngozi"))
    say(told, "Ngozi is away.")
    with pytest.raises(MoreToErase):
        told.forgetting.erase(request, shown=shown.preview)
    assert SECRET in everything(told)


def test_a_forgotten_summary_is_not_written_again(told):
    [summary] = (one for one in told.memory.browse(Filter(kind="summary")) if one.level == "conversation")
    told.forgetting.erase(ForgetRequest(ids=(summary.id,)))
    told.sleep.discard_derived()
    list(told.sleep.run())
    assert summary.text not in texts(told.memory.browse(Filter(kind="summary")))
    assert fact(told, HARMLESS)


def test_a_past_fact_about_something_else_can_be_kept(told):
    told.memory.act(fact(told, HARMLESS).id, "end")
    request = ForgetRequest(matching="Ngozi")
    told.forgetting.erase(request, keep=[kept.id for kept in told.forgetting.plan(request).keep])
    assert texts(facts(told, "past")) == [HARMLESS]
