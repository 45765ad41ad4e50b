"""What the user edits, rejects or undoes stays that way, through later sleeps and a rebuild."""

import msgspec
import pytest

from assistant import Filter, ForgetRequest, InputError, LocalAssistant, Settings, SleepReport
from tests.support import PASSPHRASE, TEST_MODEL, facts, imported, line, only, say, texts, write_lines

CORK, GALWAY = "I live in Cork.", "I moved to Galway."


def assert_stays(assistant, current):
    assert sorted(texts(facts(assistant))) == sorted(current)
    for rebuild in (False, True):
        if rebuild:
            assistant.sleep.discard_derived()
        assert only(assistant.sleep.run(), SleepReport).pending == 0
        assert sorted(texts(facts(assistant))) == sorted(current)
    ids = {record.id for record in assistant.memory.export()}
    assert all(source in ids for record in assistant.memory.export() for source in record.sources)


def change(assistant, action):
    return next(
        line.change for night in assistant.sleep.journal() for line in night.lines if line.change.action == action
    )


def test_an_edit(assistant, sleep_on):
    sleep_on("I keep hens.")
    [old] = facts(assistant)
    assistant.memory.act(old.id, "pin")
    new = assistant.memory.edit_fact(old.id, "I keep ducks.")
    assert (new.pinned, assistant.memory.details(old.id).successor.id) == (True, new.id)
    assert_stays(assistant, ["I keep ducks."])


def test_a_wrong_fact_stays_away_even_if_another_model_words_it_differently(assistant, engine, sleep_on):
    sleep_on("I keep hens.", "I grow leeks.")
    assistant.memory.act(facts(assistant)[0].id, "reject")
    engine.sleep_answers["learn", "I keep hens."] = "I keep some hens."
    assert_stays(assistant, ["I grow leeks."])


def test_undoing_a_replacement(assistant, sleep_on):
    sleep_on(CORK, GALWAY)
    assert assistant.sleep.undo([change(assistant, "replaced").id]) == 1
    assert_stays(assistant, [CORK, GALWAY])


def test_undoing_a_merge(assistant, sleep_on):
    said = ["I play chess on Fridays.", "I play chess every Friday."]
    sleep_on(*said)
    assistant.sleep.undo([change(assistant, "merged").id])
    assert [len(fact.sources) for fact in facts(assistant)] == [1, 1]
    assert_stays(assistant, said)


def test_undoing_a_whole_sleep(assistant, sleep_on):
    sleep_on(CORK, "I play chess every Friday.")
    sleep_on(GALWAY, "I keep hens.", "I play chess on Fridays.")
    assistant.sleep.undo([assistant.sleep.journal()[0].id])
    assert assistant.sleep.undo([assistant.sleep.journal()[0].id]) == 0
    assert_stays(assistant, [CORK, "I play chess every Friday."])


def test_a_pinned_or_confirmed_fact_still_yields_to_later_news(assistant):
    assistant.memory.act(assistant.memory.remember(CORK).id, "confirm")
    say(assistant, GALWAY)
    list(assistant.sleep.run())
    assert_stays(assistant, [GALWAY])


def test_the_profile_is_editable(assistant, sleep_on):
    sleep_on(CORK, "I keep hens.")
    home, hens = facts(assistant)
    assistant.memory.act(home.id, "remove from profile")
    assistant.memory.act(hens.id, "add to profile")
    assert_stays(assistant, [CORK, "I keep hens."])
    assert texts(assistant.memory.profile()) == ["I keep hens."]


def test_forgetting_reaches_the_journal_names_and_replies_after_a_rebuild(assistant, engine, sleep_on):
    sleep_on(line("My aunt Philippa repairs clocks.", id="told"), "My aunt keeps hens.")
    engine.replies.append("That is Philippa.")
    say(assistant, "Who repairs clocks?")
    assistant.sleep.discard_derived()
    list(assistant.sleep.run())
    assistant.forgetting.erase(ForgetRequest(ids=("told",)))
    assert "Philippa" not in repr(assistant.memory.export())
    assert texts(facts(assistant)) == ["My aunt keeps hens."]


def test_browsing_by_kind_person_and_time(assistant, sleep_on):
    sleep_on(CORK, GALWAY, "My aunt Philippa repairs clocks.")
    assistant.memory.remember("I keep hens.")
    assert texts(assistant.memory.browse(Filter("cork", "fact", everything=True))) == [CORK]
    assert texts(assistant.memory.browse(Filter(kind="fact", person="Philippa"))) == [
        "My aunt Philippa repairs clocks."
    ]
    assert texts(assistant.memory.browse(Filter(kind="fact", days=7))) == ["I keep hens."]
    assert ("2025-02-10", GALWAY) in [(when, record.text) for when, record in assistant.memory.timeline()]


def test_unknown_ids_are_refused(assistant):
    for attempt in (lambda: assistant.sleep.undo(["x"]), lambda: assistant.memory.act("x", "pin")):
        with pytest.raises(InputError):
            attempt()


def test_another_embedder_never_meets_the_old_vectors(vault, engine):
    with LocalAssistant.open(Settings(TEST_MODEL), PASSPHRASE) as before:
        say(before, "I adopted a kitten from the shelter.")
    with LocalAssistant.open(Settings(TEST_MODEL, embedder="minilm-l6-v2"), PASSPHRASE) as after:
        assert after.memory.recall("Do I own a cat?") == []
        assert len(after.memory.recall("kitten")) == 1
        list(after.imports.index())
        assert "kitten" in after.memory.recall("Do I own a cat?")[0].record.text


def test_undoing_a_sleep_unlearns_both_sides_of_its_merges(assistant, sleep_on):
    sleep_on("I am allergic to sesame.", "I am badly allergic to sesame.")
    assistant.sleep.undo([assistant.sleep.journal()[0].id])
    assert_stays(assistant, [])


def test_what_a_wrong_fact_ended_holds_again_unless_something_else_ended_it(assistant, sleep_on):
    sleep_on(CORK)
    sleep_on(GALWAY)
    sleep_on("I moved to Sligo.")
    assistant.sleep.undo([assistant.sleep.journal()[1].id])
    list(assistant.sleep.run())
    assert texts(facts(assistant)) == ["I moved to Sligo."]
    assistant.memory.act(facts(assistant)[0].id, "reject")
    assert_stays(assistant, [CORK])


def test_a_pin_outlives_a_forgotten_repetition(assistant, sleep_on):
    sleep_on(CORK, CORK)
    [fact] = facts(assistant)
    assistant.memory.act(fact.id, "pin")
    assistant.forgetting.erase(ForgetRequest(ids=fact.sources[1:]))
    assert [(kept.pinned, kept.sources) for kept in facts(assistant)] == [(True, fact.sources[:1])]


def test_a_forgotten_correction_takes_its_wording_even_from_a_confirmed_fact(assistant, sleep_on):
    sleep_on(line("My dentist is Dr Amari."), line("Sorry, Holt, not Amari.", at="2025-03-01T09:01:00", id="fix"))
    assistant.memory.act(next(fact.id for fact in facts(assistant) if fact.text == "My dentist is Dr Holt."), "confirm")
    assistant.forgetting.erase(ForgetRequest(ids=("fix",)))
    assert "Holt" not in repr(assistant.memory.export())


def test_forgetting_an_edited_fact_takes_its_earlier_wording(assistant, sleep_on):
    sleep_on("I have gout.")
    assistant.forgetting.erase(
        ForgetRequest(ids=(assistant.memory.edit_fact(facts(assistant)[0].id, "I have mild gout.").id,))
    )
    assert "gout" not in repr(assistant.memory.export())


def test_an_old_export_does_not_overrule_what_has_happened_since(assistant, sleep_on, tmp_path):
    sleep_on("I am allergic to sesame.")
    old = write_lines(tmp_path / "old.jsonl", msgspec.to_builtins(assistant.memory.export()))
    sleep_on("I am badly allergic to sesame.")
    assistant.memory.edit_fact(facts(assistant)[0].id, "I am allergic to soya.")
    imported(assistant, old)
    list(assistant.sleep.run())
    assert texts(facts(assistant)) == ["I am allergic to soya."]
