"""What `repair` does when a lost row may have been a private mark, a revocation or a part of a forgetting."""

import pytest
from msgspec.structs import replace

from assistant import ForgetRequest, repair, restore
from assistant.memory.privacy import PRIVATE_SOURCES
from storage import keyfiles
from storage.head import read_head, write_head
from storage.keys import unwrap
from storage.log import folder_of
from storage.rows import Blob, Entry, Erasure, Tombstone
from tests.assistant.vault.test_carrying_over import fact_from, forget, said, shared, unlocked, works
from tests.storage.support import flip_byte, ruin_rows, texts_on_disk
from tests.support import PASSPHRASE, imported, line, write_lines

pytestmark = pytest.mark.usefixtures("vault", "engine")
HENS, LEEKS, CHESS = "I keep hens.", "I grow leeks.", "I play chess."


def repaired():
    report = repair(PASSPHRASE)
    restore(report.home, PASSPHRASE, replace=True)
    return report.precautions


def is_mark(content):
    return isinstance(content, Entry) and getattr(content.record, "private", False)


def as_an_earlier_release_wrote_it(folder):
    keys = unwrap(keyfiles.read(folder), PASSPHRASE)
    write_head(folder_of(folder, keys), keys, replace(read_head(folder_of(folder, keys), keys), safeguards=None))


@pytest.fixture
def token():
    """The hens and the leeks are marked private after the chess is stored."""
    with unlocked() as assistant:
        for fact in [assistant.memory.remember(text) for text in (HENS, LEEKS, CHESS)][:2]:
            assistant.memory.mark_private([fact.id])
        return assistant.clients.add("editor")


@pytest.mark.parametrize(
    ("is_lost", "left", "marked"),
    [
        (lambda content: is_mark(content) and content.record.text == HENS, {CHESS}, 1),
        (is_mark, set(), 6),
        (lambda content: isinstance(content, Blob), {CHESS}, 0),
    ],
)
def test_a_lost_mark_is_put_back_or_else_everything_is_marked(token, home, is_lost, left, marked):
    ruin_rows(home / "vault", is_lost)
    taken = repaired()
    with unlocked() as assistant:
        assert (shared(assistant), len(taken.marked_private), taken.all_marked) == (left, marked, not left)
        assert works(assistant, token) == bool(left)


@pytest.mark.parametrize("harm", ["old head", "no head"])
def test_without_the_heads_notes_everything_is_in_doubt(token, home, harm):
    as_an_earlier_release_wrote_it(home / "vault")
    ruin_rows(home / "vault", is_mark, most=1)
    for head in home.rglob("head.?") if harm == "no head" else ():
        head.unlink()
    taken = repaired()
    with unlocked() as assistant:
        assert (shared(assistant), works(assistant, token), taken.revoked) == (set(), False, ("editor",))


def test_what_was_withheld_through_a_lost_record_stays_so(home):
    secret = said("I have asthma.", private=True)
    fact = fact_from(secret, text="Has asthma.")
    reply = said("Take your inhaler.", role="assistant", conversation="other", sources=(fact.id,))
    with unlocked() as assistant:
        assistant.core.memory.save([secret, fact, reply, said(CHESS, conversation="third")])
    ruin_rows(home / "vault", lambda content: content.record.id == fact.id)
    assert repaired().marked_private == (reply.id,)
    with unlocked() as assistant:
        assert shared(assistant) == {CHESS}


def test_a_lost_revocation_revives_no_token_and_costs_no_other(token, home):
    with unlocked() as assistant:
        other = assistant.clients.add("other")
        assistant.clients.revoke("editor")
    ruin_rows(home / "vault", lambda content: isinstance(content, Blob))
    assert not repaired().all_revoked
    with unlocked() as assistant:
        assert (works(assistant, token), works(assistant, other)) == (False, True)


def test_lost_marks_on_folders_shut_every_client_out(token, home):
    with unlocked() as assistant, assistant.core.memory.vault() as vault:
        vault.put_blob(PRIVATE_SOURCES, b'["a"]')
        file = vault.blobs[PRIVATE_SOURCES].file
    flip_byte(home / "vault" / "blobs" / file)
    taken = repaired()
    with unlocked() as assistant:
        assert (taken.private_sources_lost, shared(assistant), works(assistant, token)) == (True, set(), False)


@pytest.mark.parametrize("is_old", [False, True])
def test_a_lost_erasure_is_carried_out_again(home, is_old):
    with unlocked() as assistant:
        for text in (HENS, LEEKS):
            assistant.memory.remember(text)
        assistant.forgetting.erase(ForgetRequest(matching="hens"))
        assistant.core.memory.close()  # before the purge
    if is_old:
        as_an_earlier_release_wrote_it(home / "vault")
    ruin_rows(home / "vault", lambda content: isinstance(content, Erasure))
    assert repaired().forgotten == 2
    assert texts_on_disk(home / "repaired-1" / "vault") == texts_on_disk(home / "vault") == {LEEKS}


def test_a_tombstone_has_a_twin_and_the_loss_of_both_is_told(home, tmp_path):
    path = write_lines(tmp_path / "t.jsonl", [line(HENS), line(LEEKS)])
    with unlocked() as assistant:
        imported(assistant, path)
        forget(assistant, "hens")
    ruin_rows(home / "vault", lambda content: isinstance(content, Tombstone), most=2)
    assert not repaired().tombstones_lost
    with unlocked() as assistant:
        assert imported(assistant, path).forgotten == 1
    ruin_rows(home / "vault", lambda content: isinstance(content, Tombstone))
    assert repair(PASSPHRASE).precautions.tombstones_lost


def test_the_next_repair_clears_away_one_that_was_killed(home):
    (home / "repaired-1" / "vault.new" / "vault").mkdir(parents=True)
    assert repair(PASSPHRASE).home == str(home / "repaired-1")
    assert not (home / "repaired-1" / "vault.new").exists()
