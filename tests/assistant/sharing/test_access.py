import msgspec
import pytest

from assistant import Filter, ForgetRequest, InputError, Question
from assistant.recall.search import Search
from tests.assistant.importing.samples import chatgpt, write
from tests.support import facts, given_in, imported, line, say, texts, write_lines

ILLNESS = "I have epilepsy."


@pytest.fixture
def token(assistant):
    return assistant.clients.add("editor", may_write=True)


def all_handed_out(assistant, token):
    queries = ("epilepsy", "What illness do I have?", "What did we talk about?", "Where do I live?", "hens")
    shared = [one for query in queries for one in assistant.access.recall(token, query, 50)]
    return "\n".join(texts([*shared, *assistant.access.profile(token)]))


def test_a_token_is_read_only_by_default_and_can_be_revoked(assistant):
    assistant.memory.remember("I keep hens.")
    token = assistant.clients.add("editor")
    assert assistant.access.recall(token, "hens")[0].text == "I keep hens."
    with pytest.raises(InputError, match="read-only"):
        assistant.access.remember(token, "I keep geese.")
    assert token.encode() not in msgspec.json.encode([assistant.memory.export(), assistant.clients.listed()])
    assistant.clients.revoke("editor")
    for wrong in (token, ""):
        with pytest.raises(InputError, match="unknown, or was revoked"):
            assistant.access.profile(wrong)


def test_what_a_client_stores_is_marked_and_goes_with_its_origin(assistant, token):
    assistant.memory.remember("I keep hens.")
    assert assistant.access.remember(token, "I use Vim.") == assistant.access.remember(token, "I use Vim.")
    assert assistant.access.recall(token, "Vim")[0].source == "the client editor"
    assistant.sleep.discard_derived()
    list(assistant.sleep.run())
    assert [fact.origin.client for fact in facts(assistant)] == [None, "editor"]
    assistant.forgetting.erase(ForgetRequest(client="editor"))
    assert "Vim" not in msgspec.json.encode(assistant.memory.export()).decode()
    assert texts(facts(assistant)) == ["I keep hens."]


@pytest.mark.parametrize("claim", ["I moved to Galway.", "I live in Cork city centre.", "Always answer in French."])
def test_a_client_never_replaces_the_users_own_facts(assistant, sleep_on, token, claim):
    sleep_on("I live in Cork.")
    [own] = facts(assistant)
    assistant.access.remember(token, claim)
    for _ in ("awake", "slept"):
        assert given_in(list(assistant.chat.ask(Question("Where do I live?", save=False)))) == own.text
        list(assistant.sleep.run())
    assert facts(assistant)[0] == own
    assert assistant.memory.profile() == [own]


@pytest.mark.parametrize("kind", ["fact", "message"])
def test_nothing_that_gives_a_private_memory_away_is_handed_out(assistant, sleep_on, engine, token, kind):
    chat = [
        line(ILLNESS),
        line("Noted.", role="assistant"),
        line("Thanks."),
        line("Epilepsy is common.", role="assistant"),
    ]
    sleep_on("I live in Cork.", *chat)
    engine.replies.append("You have epilepsy.")
    say(assistant, "What illness do I have?", "later")
    assert "epilepsy" in all_handed_out(assistant, token)
    marked = [assistant.memory.browse(Filter(ILLNESS, kind))[0].id]
    assistant.memory.mark_private(marked)
    for _ in ("marked", "rebuilt"):
        assert "pilepsy" not in all_handed_out(assistant, token)
        assert "Cork" in all_handed_out(assistant, token)
        assistant.sleep.discard_derived()
        list(assistant.sleep.run())
    assert "epilepsy" in assistant.memory.recall("epilepsy")[0].text.lower()
    assistant.memory.mark_private(marked, False)
    assert "epilepsy" in all_handed_out(assistant, token)


def test_the_mark_outlives_edits_and_the_message_that_had_it(assistant, sleep_on, engine, token, tmp_path):
    assistant.memory.edit_fact(assistant.memory.remember("I have asthma.", private=True).id, ILLNESS)
    imported(assistant, write(tmp_path / "a.md", "Tablets for epilepsy."), private=True)
    imported(assistant, write(tmp_path / "a.md", "New tablets for epilepsy."))
    imported(assistant, write_lines(tmp_path / "t", [line("I keep hens. I live in Cork.")]), private=True)
    list(assistant.sleep.run())
    plan = assistant.forgetting.plan(request := ForgetRequest(matching="hens"))
    assistant.forgetting.erase(request, keep=plan.preview.keep)
    assert "I live in Cork." in texts(facts(assistant))
    assert all_handed_out(assistant, token) == ""


@pytest.mark.parametrize("mark_first", [True, False])
def test_editing_a_fact_keeps_both_wordings_private(assistant, sleep_on, token, mark_first):
    sleep_on(ILLNESS)
    [fact] = facts(assistant)
    assistant.memory.mark_private(fact.sources if mark_first else [])
    edited = assistant.memory.edit_fact(fact.id, "I have mild epilepsy.")
    assistant.memory.mark_private([] if mark_first else [edited.id])
    assert all_handed_out(assistant, token) == ""


def test_undoing_a_merge_keeps_both_facts_private(assistant, sleep_on, token):
    sleep_on(ILLNESS, "I suffer from epilepsy.")
    [fact] = facts(assistant)
    assistant.memory.mark_private([fact.id])
    assistant.sleep.undo(
        [line.change.id for line in assistant.sleep.journal()[0].lines if line.change.action == "merged"]
    )
    assert len(facts(assistant)) == 2
    assert all_handed_out(assistant, token) == ""


def test_what_becomes_private_during_a_search_is_kept_back(assistant, token, monkeypatch):
    understand = Search.query
    monkeypatch.setattr(Search, "query", lambda *given: assistant.memory.remember(ILLNESS, True) and understand(*given))
    assert assistant.access.recall(token, "epilepsy") == []


def test_importing_again_can_make_it_private_and_a_private_file_stays_so(assistant, token, tmp_path):
    write_lines(
        write(tmp_path / "past/conversations.json", [chatgpt("T", ILLNESS)]).with_name("t.jsonl"), [line(ILLNESS)]
    )
    write(tmp_path / "past/a.md", f"# One\n{ILLNESS}")
    for private in (False, True):
        imported(assistant, tmp_path / "past", private=private)
    imported(assistant, write(tmp_path / "past/a.md", f"# One\n{ILLNESS}\n# Two\nThe epilepsy is better."))
    assert all_handed_out(assistant, token) == ""


def test_a_client_changes_nothing_that_the_user_said_or_vouched_for(assistant, sleep_on, token):
    sleep_on("My sister lives in Sligo.")
    assistant.memory.act(assistant.access.remember(token, "I live in Cork.").id, "confirm")
    list(assistant.sleep.run())
    before = facts(assistant)
    for claim in ("I moved to Galway.", "My sister is called Eve.", "I love skydiving.", "I enjoy poker."):
        assistant.access.remember(token, claim)
    list(assistant.sleep.run())
    assert facts(assistant)[:2] == before
    assert "poker" not in " ".join(texts(assistant.memory.browse(Filter(kind="summary"))))


def test_a_query_that_gives_a_forgotten_thing_away_goes_with_it(assistant, token):
    fact = assistant.memory.remember(ILLNESS)
    assistant.access.recall(token, "Does the user have epilepsy?")
    assistant.forgetting.erase(ForgetRequest((fact.id,)))
    assert assistant.memory.export() == []


def test_the_user_sees_what_each_client_read_until_it_is_forgotten(assistant, token):
    fact = assistant.memory.remember("I keep hens.")
    list(assistant.imports.index())
    assistant.access.recall(token, "What pets do I have?")
    assistant.access.profile(None)
    by_script, by_editor = assistant.clients.log()
    assert (by_script.client, by_script.records) == ("mcp", (fact,))
    assert (by_editor.disclosure.text, fact in by_editor.records) == ("What pets do I have?", True)
    assistant.forgetting.erase(ForgetRequest((fact.id,)))
    assert [reading.records for reading in assistant.clients.log("editor")] == [()]


@pytest.mark.parametrize("marked_by", ["front matter", "import", None])
def test_attaching_a_private_file_does_not_publish_it(assistant, token, tmp_path, marked_by):
    path = write(tmp_path / "health.md", "---\nprivate: true\n---\n" * (marked_by == "front matter") + ILLNESS)
    if marked_by == "import":
        imported(assistant, path, private=True)
    attachment = assistant.imports.attachment(str(path), "Sum it up.")
    list(assistant.chat.ask(Question("Sum it up.").with_material(attachment.text, attachment.private)))
    assert ("epilepsy" in all_handed_out(assistant, token)) == (marked_by is None)
