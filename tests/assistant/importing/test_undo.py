from datetime import timedelta

import msgspec
import pytest
from msgspec.structs import replace

from assistant import Filter, ForgetRequest, InputError, LocalAssistant, Message, create_vault, load_settings
from assistant.base.clock import now
from assistant.sleep.rebuilding import discard_derived
from tests.assistant.importing.samples import NOON, chatgpt, node, write
from tests.support import PASSPHRASE, facts, imported, line, say, texts, write_lines

SAVERS = [
    lambda path, names: write(path, [chatgpt(name, name) for name in names]),
    lambda path, names: write_lines(path, [line(name, conversation=name) for name in names]),
    lambda path, names: [write(path / f"{name}.md", name) for name in names][-1].parent,
]


def undo(assistant, name):
    return assistant.forgetting.erase(ForgetRequest(imported=name, undo=True))


def held(assistant):
    return sorted(texts(assistant.memory.browse()))


@pytest.mark.parametrize("save", SAVERS)
@pytest.mark.parametrize("january", [["Ants", "Bees"], ["Bees"], ["Bees", "Cats"]])
@pytest.mark.parametrize("order", [("january", "june"), ("june", "january")])
def test_undoing_leaves_what_another_import_holds(assistant, tmp_path, save, january, order):
    holds = {"january": january, "june": ["Bees", "Cats"]}
    for name, names in holds.items():
        imported(assistant, save(tmp_path / name, names))
    discard_derived(assistant.core.memory)
    assert not undo(assistant, order[0]).is_empty
    assert held(assistant) == holds[order[1]]
    assert [one.file for one in assistant.imports.listed()] == [order[1]]
    undo(assistant, order[1])
    assert assistant.core.memory.records() == []


@pytest.mark.parametrize("save", SAVERS)
def test_importing_the_same_again_makes_no_second_import(assistant, tmp_path, save):
    for _ in range(2):
        imported(assistant, save(tmp_path / "same", ["Bees"]))
    undo(assistant, "same")
    assert assistant.core.memory.records() == []


def test_forgetting_leaves_no_trace_of_the_imports(assistant, tmp_path):
    for name in ("january", "june"):
        imported(assistant, SAVERS[0](tmp_path / name, ["Bees"]))
    assistant.forgetting.erase(ForgetRequest(matching="Bees"))
    assert assistant.core.memory.records() == []


def test_an_export_that_was_read_back_is_undone(assistant, tmp_path, monkeypatch):
    say(assistant, "I keep hens.", "c")
    first = write_lines(tmp_path / "first.jsonl", msgspec.to_builtins(assistant.memory.export()))
    say(assistant, "I grow leeks.", "d")
    for name in ("january", "june"):
        imported(assistant, SAVERS[0](tmp_path / name, ["Bees"]))
    list(assistant.sleep.run())
    both = write_lines(tmp_path / "both.jsonl", msgspec.to_builtins(assistant.memory.export()))
    monkeypatch.setenv("DORMOUSE_HOME", str(tmp_path / "second"))
    create_vault(PASSPHRASE)
    with LocalAssistant.open(load_settings(), PASSPHRASE) as second:
        for order in (("first.jsonl", "both.jsonl"), ("both.jsonl", "first.jsonl")):
            imported(second, first)
            imported(second, both)
            undo(second, order[0])
            assert "I keep hens." in texts(second.memory.browse(Filter(kind="message")))
            assert ("I grow leeks." in held(second)) == (order[0] == "first.jsonl")
            undo(second, order[1])
            assert (held(second), second.imports.listed()) == ([], [])


def test_a_branch_that_was_left_leaves_memory_until_that_is_undone(assistant, tmp_path):
    old = chatgpt("Home", "Hello.", "Hi.", "I live in Cork.", "Nice.", "I keep hens.")
    new = old | {"mapping": old["mapping"] | {"6": node("2", "user", "I do judo.", at=NOON + 9)}, "current_node": "6"}

    def bring(name, chat):
        report = imported(assistant, write(tmp_path / name, [chat]))
        list(assistant.sleep.run())
        return report.replaced, sorted(texts(facts(assistant)))

    assert bring("a.json", old) == (0, ["I keep hens.", "I live in Cork."])
    assert bring("b.json", new) == (3, ["I do judo."])
    assert texts(assistant.chat.messages("Home")) == ["Hello.", "Hi.", "I do judo."]
    assert not any("Cork" in hit.text for hit in assistant.memory.recall("Cork"))
    assert bring("a.json", old) == (0, ["I do judo."])
    undo(assistant, "b.json")
    assert sorted(texts(facts(assistant))) == ["I keep hens.", "I live in Cork."]
    bring("b.json", new)
    assert bring("c.json", new | {"current_node": "5"}) == (1, ["I keep hens.", "I live in Cork."])


def test_own_is_taken_back(assistant, tmp_path):
    for options, learnt in (({"own": True}, 1), ({}, 1), ({"not_own": True}, 0), ({}, 0)):
        imported(assistant, write(tmp_path / "a.txt", "I live in Cork."), **options)
        list(assistant.sleep.run())
        assert len(facts(assistant)) == learnt


@pytest.fixture
def expiring(vault, engine):
    settings = load_settings()
    settings = replace(settings, memory=replace(settings.memory, retention_days=30))
    with LocalAssistant.open(settings, PASSPHRASE) as opened:
        yield opened


@pytest.mark.parametrize("kept_its_time", [True, False])
def test_an_import_expires_by_when_it_came_in_and_may_come_again(expiring, tmp_path, monkeypatch, kept_its_time):
    assistant = expiring
    imported(assistant, path := write(tmp_path / "a.json", [chatgpt("Hens", "I keep hens.", "Good.")]))
    if not kept_its_time:
        memory = assistant.core.memory
        memory.save([replace(one, origin=replace(one.origin, at=None)) for one in memory.all(Message)])
    list(assistant.sleep.run())
    assert len(assistant.chat.messages("Hens")) == 2
    monkeypatch.setattr("assistant.sleep.expire.now", lambda: now() + timedelta(days=31))
    *_, report = assistant.sleep.run()
    assert (held(assistant), report.changes) == ([], {"expired": 2})
    [entry] = assistant.sleep.journal()[0].lines
    assert entry.change.text == "Erased 2 old messages, since `memory.retention_days` is 30."
    with pytest.raises(InputError, match="erased for good"):
        assistant.sleep.undo([entry.change.id])
    assert imported(assistant, path).added == 3


def test_what_is_left_of_a_shortened_note_is_still_shared(assistant, tmp_path):
    for name in ("january", "june"):
        imported(assistant, write(tmp_path / name / "a.md", "The code is 4711.\n\nThe shed is green.").parent)
    assistant.forgetting.erase(ForgetRequest(matching="4711"))
    undo(assistant, "january")
    assert held(assistant) == ["The shed is green."]
