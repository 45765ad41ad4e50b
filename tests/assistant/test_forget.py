import pytest

from assistant import Filter, ForgetRequest, InputError, Question, Words
from tests.support import line, say, texts, write_lines

BOTH = "I see a therapist called Ngozi and I grow tomatoes."
SECRET, HARMLESS = "I see a therapist called Ngozi.", "I grow tomatoes."


@pytest.fixture
def told(assistant, engine):
    engine.sleep_answers["split", BOTH] = f"{SECRET}\n{HARMLESS}"
    say(assistant, BOTH, "first")
    say(assistant, "My bicycle is green.", "first")
    list(assistant.sleep())
    return assistant


def everything(assistant):
    records = assistant.export()
    ids = {record.id for record in records}
    assert all(source in ids for record in records for source in record.sources)
    return " ".join(texts(records))


def fact(assistant, text):
    return next(record for record in assistant.memories(Filter(kind="fact")) if record.text == text)


def test_a_fact_takes_its_messages_and_summary_and_spares_its_neighbours(told, engine):
    request = ForgetRequest(ids=(fact(told, SECRET).id,))
    plan = told.plan_forgetting(request)
    assert {record.kind for record in plan.erase} == {"message", "fact", "summary"}
    assert texts(plan.keep) == [HARMLESS]
    assert "Ngozi" in everything(told)

    told.forget(request, keep=[plan.keep[0].id])
    assert engine.wiped == 1
    list(told.sleep())
    assert "Ngozi" not in everything(told)
    assert texts(told.recollections([fact(told, HARMLESS).id])[0].evidence) == [HARMLESS]
    assert any("bicycle" in summary.text for summary in told.memories(Filter(kind="summary")))
    assert not any("Ngozi" in hit.record.text for hit in told.recall("Ngozi"))


def test_an_unticked_neighbour_goes_too(told):
    told.forget(ForgetRequest(matching="NGOZI"), keep=[])
    assert "tomatoes" not in everything(told)
    assert "bicycle" in everything(told)


def test_a_conversation_goes_whole_with_its_title(told):
    told.rename("first", "Sessions")
    assert told.plan_forgetting(ForgetRequest(conversation="first")).keep == ()
    told.forget(ForgetRequest(conversation="first"))
    assert texts(told.export()) == ["deep sleep"]


def test_replies_go_if_they_repeat_it_and_stay_if_they_only_saw_it(assistant, engine):
    pinned = assistant.remember(SECRET)
    engine.replies += ["You could talk to Ngozi.", "As I said, ask Ngozi.", "The Danube."]
    say(assistant, "I feel low", "c")
    say(assistant, "Pardon?", "c")
    say(assistant, "Name a river", "c")
    assistant.forget(ForgetRequest(ids=(pinned.id,)))
    assert texts(assistant.export()) == ["I feel low", "Pardon?", "Name a river", "The Danube."]
    say(assistant, "And a lake?", "c")
    assert "Ngozi" not in engine.last_prompt


def test_a_reply_in_progress_cannot_bring_it_back(assistant, engine):
    assistant.remember(SECRET)
    engine.replies.append("Ask Ngozi today.")
    for event in assistant.ask(Question("I feel low")):
        if event == Words("Ask"):
            assistant.forget(ForgetRequest(matching="ngozi"))
    assert texts(assistant.export()) == ["I feel low"]


def test_earlier_versions_go_with_a_message_but_not_later_ones(assistant):
    say(assistant, "My PIN is 1111", "c")
    say(assistant, "My PIN is 2222", "c", redo="edit")
    say(assistant, "My PIN is private", "c", redo="edit")
    assistant.forget(ForgetRequest(matching="2222"))
    assert texts(assistant.export()) == ["My PIN is private", "Noted."]


def test_a_fact_with_another_source_stays_or_is_derived_again(assistant):
    first = say(assistant, HARMLESS, "one")
    second = say(assistant, HARMLESS, "two")
    list(assistant.sleep())
    assistant.forget(ForgetRequest(ids=(first.parent,)))
    list(assistant.sleep())
    assert fact(assistant, HARMLESS).sources == (second.parent,)


def test_an_import_does_not_bring_it_back_but_saying_it_again_does(assistant, tmp_path):
    path = write_lines(tmp_path / "t.jsonl", [line(SECRET), line(HARMLESS)])
    assistant.import_file(path)
    assistant.forget(ForgetRequest(matching="Ngozi"))
    report = assistant.import_file(path)
    assert (report.added, report.already_known, report.forgotten) == (0, 1, 1)
    say(assistant, SECRET)
    assert "Ngozi" in everything(assistant)


def test_matching_is_literal(assistant):
    assistant.remember("Rates rose 5% (a.k.a. the hike)")
    assert assistant.plan_forgetting(ForgetRequest(matching="r.se")).erase == ()
    assert len(assistant.plan_forgetting(ForgetRequest(matching="5% (A.K")).erase) == 2


@pytest.mark.parametrize("request_", [ForgetRequest(ids=("nope",)), ForgetRequest(matching=" ")])
def test_a_bad_request_erases_nothing(told, request_):
    with pytest.raises(InputError):
        told.forget(request_)
    assert "Ngozi" in everything(told)


def test_imported_replies_titles_and_confirmations_go_too(assistant, engine, tmp_path):
    lines = [line("I have gout.", id="told"), line("Sorry to hear it.", role="assistant"), line("Name a river")]
    assistant.import_file(write_lines(tmp_path / "t.jsonl", lines))
    assistant.rename("c1", "About gout")
    engine.replies.append("Yes, you have gout.")
    say(assistant, "Do I have gout?")
    assistant.forget(ForgetRequest(ids=("told",)))
    assert texts(assistant.export()) == ["Name a river", "Do I have gout?"]
