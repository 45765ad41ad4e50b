import msgspec
import pytest

from assistant import ImportRequest, InputError, LocalAssistant, Message, create_vault, load_settings, write_markdown
from assistant.base.clock import now
from assistant.importing.formats.front_matter import split_off
from storage.records import Fact, Insight, Note, Summary, Title
from tests.assistant.importing.samples import write
from tests.support import PASSPHRASE, imported, write_lines


@pytest.fixture
def second(assistant, tmp_path, monkeypatch):
    monkeypatch.setenv("DORMOUSE_HOME", str(tmp_path / "second"))
    create_vault(PASSPHRASE)
    with LocalAssistant.open(load_settings(), PASSPHRASE) as opened:
        yield opened


def exported(assistant, tmp_path):
    return write_lines(tmp_path / "all.jsonl", msgspec.to_builtins(assistant.memory.export()))


def said(text, conversation="c", **fields):
    return Message(text=text, at=now(), conversation=conversation, role="user", **fields)


def public_pages(records, folder):
    write_markdown(records, str(folder))
    return "".join(text for path in folder.rglob("*.md") if not split_off(text := path.read_text())[0].private)


def test_markdown_that_is_read_back_keeps_private_what_was(assistant, second, tmp_path):
    assistant.memory.remember("I am in debt.", private=True)
    imported(assistant, write(tmp_path / "a.md", "The debt is large."), private=True)
    imported(assistant, write(tmp_path / "b.md", "I keep hens."))
    write_markdown(assistant.memory.export(), str(tmp_path / "out"))
    imported(second, tmp_path / "out")
    assert [note.text for note in second.memory.browse() if not note.private] == ["I keep hens."]


def test_every_page_that_could_give_a_private_record_away_is_private(tmp_path):
    secret, hens, other = said("I am in debt.", private=True), said("I keep hens."), said("It rains.", "d")
    made = {"text": "In debt.", "at": now(), "sources": (secret.id,)}
    records = [
        *(secret, hens, other),
        # The fact links to a page that is named after the secret.
        Fact(text="I keep hens.", subject="me", at=now(), sources=(hens.id,)),
        Insight(**made, topic="money"),
        Summary(**made, level="conversation", scope="c"),
        Note(**made, list="worries"),
        said("Hello.", "e"),
        Title(**made, conversation="e"),
    ]
    public = public_pages(records, tmp_path / "out")
    assert ("debt" in public, "It rains." in public) == (False, True)


def test_the_marks_of_folders_survive_an_export(assistant, second, tmp_path):
    imported(assistant, folder := write(tmp_path / "n/a.md", "I have gout.").parent, private=True)
    imported(second, own := write(tmp_path / "m/a.md", "I have asthma.").parent, private=True)
    path = exported(assistant, tmp_path)
    list(second.imports.add(ImportRequest(path, dry_run=True)))
    imported(second, write(folder / "before.md", "The dry run marked nothing."))
    imported(second, path)
    write(folder / "b.md", "Quite other words.")
    imported(second, folder)
    assert [note.text for note in second.memory.browse() if not note.private] == ["The dry run marked nothing."]
    assert [source.name for source in second.imports.private_sources()] == [str(own), str(folder)]


def test_an_export_whose_marks_are_damaged_is_refused(assistant, tmp_path):
    line = {"kind": "checkpoint", "text": "private sources", "at": "2025-01-01T10:00:00", "state": "[1"}
    with pytest.raises(InputError, match="private sources"):
        imported(assistant, write_lines(tmp_path / "all.jsonl", [line]))
