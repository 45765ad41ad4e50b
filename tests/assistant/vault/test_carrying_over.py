"""What `restore` takes on from the vault that it replaces."""

import errno
import json
import shutil
from unittest.mock import Mock

import pytest
from msgspec.structs import replace

from assistant import ForgetRequest, InputError, LocalAssistant, create_vault, load_settings, new_recovery_code, restore
from assistant.base.clock import now
from assistant.forgetting.bans import ban_on_label, without_the_banned
from assistant.memory.curation import statement
from assistant.memory.privacy import PRIVATE_SOURCES, withheld_in
from assistant.sharing.clients import bearer_of
from storage.errors import WriteFailed
from storage.records import Message, Note, Origin, Place, Summary, Title
from storage.rows import Entry
from tests.assistant.importing.samples import write
from tests.storage.support import contents, ruin_rows, texts_on_disk
from tests.support import NEW_PASSPHRASE, PASSPHRASE, imported, line, texts, write_lines

pytestmark = pytest.mark.usefixtures("vault", "engine")


def unlocked(secret=PASSPHRASE):
    return LocalAssistant.open(load_settings(), secret)


def forget(assistant, text):
    assistant.forgetting.erase(ForgetRequest(matching=text))
    list(assistant.forgetting.purge())


def shared(assistant):
    """Returns the texts that a client may be handed."""
    memory = assistant.core.memory
    return {record.text for record in memory.records() if record.id not in withheld_in(memory)}


def works(assistant, token):
    try:
        return bool(bearer_of(assistant.core.memory, token))
    except InputError:
        return False


def said(text, **fields):
    return Message(**{"text": text, "at": now(), "conversation": "c", "role": "user"} | fields)


def fact_from(*messages, text):
    return replace(statement(text)[1], origin=Origin("derived"), sources=tuple(one.id for one in messages))


@pytest.fixture
def transcript(tmp_path):
    return write_lines(tmp_path / "t.jsonl", [line("My PIN is 4821."), line("I keep hens.", conversation="c2")])


@pytest.fixture
def tokens():
    return {}


@pytest.fixture
def backup(transcript, tokens):
    """Since this backup, the user has revoked `old`, added `new`, marked the leeks and forgotten the PIN."""
    with unlocked() as assistant:
        imported(assistant, transcript)
        leeks = assistant.memory.remember("I grow leeks.")
        tokens |= {name: assistant.clients.add(name) for name in ("old", "kept")}
        path = assistant.vault.back_up().path
        assistant.clients.revoke("old")
        tokens["new"] = assistant.clients.add("new")
        assistant.memory.mark_private([leeks.id])
        assistant.memory.remember("I play chess.")
        forget(assistant, "4821")
    return path


def working(tokens, secret=PASSPHRASE):
    with unlocked(secret) as assistant:
        return {name for name, token in tokens.items() if works(assistant, token)}


@pytest.mark.parametrize("present_secret", [PASSPHRASE, NEW_PASSPHRASE])
def test_revocations_marks_and_forgetting_outlast_a_restore(backup, tokens, transcript, home, present_secret):
    with unlocked() as assistant:
        assistant.vault.change_passphrase(present_secret, new_recovery_code())
    before = list(contents(home / "vault").values())
    report = restore(backup, PASSPHRASE, replace=True, other_secrets=["a typo", NEW_PASSPHRASE])
    carried = report.carried_over
    assert (carried.predecessor, carried.revoked, carried.clients_left_behind) == ("read", ("old",), ("new",))
    assert (report.records, carried.forgotten, carried.marked_private) == (3, 1, 1)
    assert sorted(contents(home / "replaced-1" / "vault").values()) == sorted(before)
    assert texts_on_disk(home / "vault") == {"I keep hens.", "I grow leeks."}
    assert working(tokens) == {"kept"}
    with unlocked() as assistant:
        assert shared(assistant) == {"I keep hens."}
        assert imported(assistant, transcript).forgotten == 1


def lose_the_vault(home):
    shutil.rmtree(home / "vault")


def start_afresh(home):
    lose_the_vault(home)
    create_vault(PASSPHRASE)


def change_the_passphrase(home):
    with unlocked() as assistant:
        assistant.vault.change_passphrase(NEW_PASSPHRASE, new_recovery_code())


def lose_the_keys(home):
    for path in (home / "vault").glob("keys.?"):
        path.unlink()


def lose_the_rows(home):
    ruin_rows(home / "vault", lambda content: isinstance(content, Entry))


@pytest.mark.parametrize(
    ("mishap", "predecessor"),
    [
        (lose_the_vault, "none"),
        (start_afresh, "unrelated"),
        (change_the_passphrase, "unopened"),
        (lose_the_keys, "unopened"),
        (lose_the_rows, "damaged"),
    ],
)
def test_every_token_is_revoked_when_nothing_vouches_for_it(backup, tokens, home, mishap, predecessor):
    mishap(home)
    carried = restore(backup, PASSPHRASE, replace=True).carried_over
    assert (carried.predecessor, carried.revoked, working(tokens)) == (predecessor, ("old", "kept"), set())


def test_a_damaged_vault_still_hands_on_what_it_can_tell(backup, tokens, home):
    ruin_rows(home / "vault", lambda content: isinstance(content, Entry) and "chess" in content.record.text)
    assert restore(backup, PASSPHRASE, replace=True).carried_over.predecessor == "read"
    assert working(tokens) == {"kept"}
    with unlocked() as assistant:
        assert shared(assistant) == {"I keep hens."}


def test_an_unrelated_vault_still_tells_what_is_forgotten_or_private(backup, transcript, home):
    start_afresh(home)
    with unlocked() as assistant:
        imported(assistant, transcript, private=True)
        forget(assistant, "4821")
    restore(backup, PASSPHRASE, replace=True)
    with unlocked() as assistant:
        assert (shared(assistant), imported(assistant, transcript).forgotten) == ({"I grow leeks."}, 1)


def test_the_way_back_loses_nothing(backup, tokens, transcript):
    with unlocked() as assistant:
        imported(assistant, transcript, include_forgotten=True)
        forget(assistant, "hens")
        second = assistant.vault.back_up().path
        imported(assistant, transcript, include_forgotten=True)
        before = assistant.memory.export()
    for source in (backup, second):
        restore(restore(source, PASSPHRASE, replace=True).set_aside_in, PASSPHRASE, replace=True)
        assert working(tokens) == {"kept", "new"}
        with unlocked() as assistant:
            assert assistant.memory.export() == before


def test_the_way_back_keeps_what_was_revoked_marked_and_forgotten_meanwhile(backup, tokens):
    aside = restore(backup, PASSPHRASE, replace=True).set_aside_in
    with unlocked() as assistant:
        for name in ("kept", "new"):
            assistant.clients.revoke(name)
        assistant.memory.mark_private([one.id for one in assistant.memory.export() if "hens" in one.text])
        forget(assistant, "leeks")
    restore(aside, PASSPHRASE, replace=True)
    assert working(tokens) == set()
    with unlocked() as assistant:
        assert (shared(assistant), len(assistant.memory.export())) == ({"I play chess."}, 3)


def restored_after(records, since):
    """Backs up `records`, lets `since` change the memory, restores, and returns the report and the records."""
    with unlocked() as assistant:
        assistant.core.memory.save(records)
        path = assistant.vault.back_up().path
        since(assistant.core.memory)
        list(assistant.forgetting.purge())
    carried = restore(path, PASSPHRASE, replace=True).carried_over
    with unlocked() as assistant:
        return carried, {record.id: record for record in assistant.core.memory.records()}, shared(assistant)


def test_a_message_stays_withheld_that_a_later_fact_made_private():
    message = said("I have asthma, you know.")
    fact = replace(fact_from(message, text="I have asthma."), private=True)
    assert restored_after([message, said("Hello.")], lambda memory: memory.save([fact]))[2] == {"Hello."}


def test_an_earlier_version_of_a_private_section_is_private():
    old = Note(text="I owe 100.", at=now(), place=Place("/notes/money.md", "money.md", "Debts"))
    new = replace(old, id="new", text="I owe 200.", private=True)
    assert restored_after([old], lambda memory: memory.save([replace(old, replaced_in="later"), new]))[2] == set()


def test_what_rests_on_a_forgotten_record_goes_and_what_the_user_kept_stays():
    doomed, repeated = said("My PIN is 4821, and I keep hens and bees."), said("Bees, as I said.")
    hens, bees = fact_from(doomed, text="I keep hens."), fact_from(doomed, repeated, text="I keep bees.")
    summary = Summary(text="A PIN, 4821.", at=now(), scope="c", sources=(doomed.id,))

    def since(memory):
        memory.save([], {summary.id: None})  # as sleep does, which leaves no tombstone
        own = said("I keep hens.")
        memory.erase([doomed.id, bees.id], [own, replace(hens, sources=(own.id,))], [], mark=True)

    carried, records, _ = restored_after([doomed, repeated, hens, bees, summary], since)
    assert sorted(texts(records.values())) == ["Bees, as I said.", "I keep hens.", "I keep hens."]
    assert (carried.forgotten, records[hens.id].sources[0] in records) == (3, True)


def test_a_list_item_outlives_the_message_that_made_it():
    message = said("Add eggs and arsenic to the list.")
    eggs, arsenic = (Note(text=text, at=now(), sources=(message.id,)) for text in ("eggs", "arsenic"))

    def since(memory):
        memory.erase([message.id, arsenic.id], [replace(eggs, sources=())], [], mark=True)

    assert restored_after([message, eggs, arsenic], since)[1] == {eggs.id: replace(eggs, sources=())}


@pytest.mark.parametrize("keeps_its_id", [True, False])
def test_a_note_loses_only_the_part_that_was_forgotten(home, keeps_its_id):
    note = Note(text="The bins go out on Monday. The alarm code is 4821.", at=now(), place=Place("/a.md", "a.md"))
    bins, code = (fact_from(note, text=text) for text in ("Bins go out on Monday.", "The code is 4821."))
    rest = replace(note, id=note.id if keeps_its_id else "rest", text="The bins go out on Monday.")
    moved, bans = replace(bins, sources=(rest.id,)), []
    without_the_banned(replace(note, text="The alarm code is 4821."), bans.append)

    def since(memory):
        memory.erase({code.id, note.id} - {rest.id}, [rest, moved], bans, mark=True)

    carried, records, _ = restored_after([note, bins, code], since)
    assert (carried.forgotten, carried.shortened, records) == (1, 1, {rest.id: rest, bins.id: moved})
    assert not any("4821" in text for text in texts_on_disk(home / "vault"))


def test_a_forgotten_tag_stays_off_its_note():
    note = Note(text="Bins on Monday.", at=now(), place=Place("/a.md", "a.md", links=("maren", "house")))
    left = replace(note, place=replace(note.place, links=("house",)))

    def since(memory):
        memory.erase([], [left], [ban_on_label("maren")], mark=True)

    assert restored_after([note], since)[1] == {note.id: left}


def test_a_forgotten_name_stays_out_of_conversation_ids_and_import_names():
    fields = {"conversation": "Maren", "origin": Origin("imported", "batch", "Maren.txt")}
    doomed, kept = said("Maren rang.", **fields), said("Hello.", **fields)
    title = Title(text="A call", at=now(), **fields)
    renamed = {"conversation": "c7", "origin": Origin("imported", "batch", "c7.txt")}

    def since(memory):
        memory.erase([doomed.id], [replace(one, **renamed) for one in (kept, title)], [], mark=True)

    records = restored_after([doomed, kept, title], since)[1]
    assert list(records.values()) == [replace(one, **renamed) for one in (kept, title)]


def test_a_forgotten_name_stays_out_of_ids_refs_and_paths():
    message = said("Hello.", id="maren-1", ref="maren-1")
    fact, note = fact_from(message, text="Greets."), Note(text="Tea.", at=now(), place=Place("/maren/a.md", "a.md"))
    renamed = [
        replace(message, id="x", ref="x"),
        replace(fact, sources=("x",)),
        replace(note, place=Place("/x/a.md", "a.md")),
    ]
    records = restored_after([message, fact, note], lambda memory: memory.erase([message.id], renamed, [], mark=True))[
        1
    ]
    assert records == {record.id: record for record in renamed}


def test_the_rest_of_a_note_keeps_a_later_mark():
    note = Note(text="Buy tea.\n\nThe code is 4821.", at=now())
    rest = replace(note, id="rest", text="Buy tea.", private=True)
    assert restored_after([note], lambda memory: memory.erase([note.id], [rest], [], mark=True))[1] == {"rest": rest}


def test_a_restore_that_cannot_tidy_its_draft_does_not_claim_to_have_taken_effect(backup, home, monkeypatch):
    monkeypatch.setattr("storage.files.remove_tree", Mock(side_effect=OSError(errno.EIO, "Input/output error")))
    with pytest.raises(WriteFailed):
        restore(backup, PASSPHRASE, replace=True)
    assert "I play chess." in texts_on_disk(home / "vault")


def test_marks_on_folders_files_and_conversations_are_united():
    with unlocked() as assistant, assistant.core.memory.vault() as vault:
        vault.put_blob(PRIVATE_SOURCES, b'["a", "b"]')
        path = assistant.vault.back_up().path
        vault.put_blob(PRIVATE_SOURCES, b'["b", "c"]')
    assert restore(path, PASSPHRASE, replace=True).carried_over.private_sources == 1
    with unlocked() as assistant, assistant.core.memory.vault() as vault:
        assert json.loads(vault.get_blob(PRIVATE_SOURCES)) == ["a", "b", "c"]


@pytest.mark.parametrize("new_name", ["Archive/f.md", "g.md", "2024-05-01.md"])
def test_a_note_that_was_moved_and_then_shortened_loses_only_those_parts(tmp_path, new_name):
    path = write(tmp_path / "n" / "f.md", "Boiler serviced.\n\nGate code: 7391\n\nPassport found.\n\nSafe: 5520")
    with unlocked() as assistant:
        imported(assistant, tmp_path / "n")
        backup = assistant.vault.back_up().path
        path.replace(write(tmp_path / "n" / new_name, ""))
        imported(assistant, tmp_path / "n")
        forget(assistant, "7391")
        forget(assistant, "5520")
    carried = restore(backup, PASSPHRASE, replace=True).carried_over
    with unlocked() as assistant:
        assert texts(assistant.core.memory.all(Note)) == ["Boiler serviced.\n\nPassport found."]
    assert (carried.forgotten, carried.shortened) == (0, 1)
