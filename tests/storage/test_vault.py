import hashlib
import random
import shutil
import unicodedata

import pytest

from storage import keyfiles
from storage.blobs import CHUNK_BYTES
from storage.errors import VaultDamaged, VaultError, WrongPassphrase
from storage.founding import create_vault
from storage.keys import unwrap
from storage.rows import Embedding, Removal
from storage.sealing import OVERHEAD_BYTES
from storage.vault import Vault
from tests.storage.support import SAID_AT, contents, entry, fill, opened, purge, raw_table, stored, texts_on_disk
from tests.support import PASSPHRASE, files_holding


def test_entries_come_back_whole_and_in_order(folder):
    entries = [entry("zebra", Embedding("e5", ((0, 5),), b"\x01\x02")), entry("aardvark"), entry("mole")]
    with opened(folder) as vault:
        vault.commit(entries[:2])
        vault.commit(entries[2:])
    with opened(folder) as vault:
        assert list(vault.entries.values()) == entries
        assert vault.entries["mole"].record.at.isoformat() == SAID_AT


def test_a_later_entry_supersedes_an_earlier_one(folder):
    fill(folder, "a", "b")
    revised = entry("a", Embedding("e5", ((0, 1),), b"\x00\x01"))
    with opened(folder) as vault:
        vault.commit([revised])
    with opened(folder) as vault:
        assert list(vault.entries.values()) == [revised, entry("b")]


def test_no_file_holds_text_vectors_or_the_passphrase(folder):
    with opened(folder) as vault:
        vault.commit([entry("quixotic", Embedding("embedder-name", ((0, 8),), b"vector-bytes"))])
        vault.put_blob("blob-name", b"snapshot-bytes")
    secrets = ("quixotic", "embedder-name", "vector-bytes", "blob-name", "snapshot-bytes", PASSPHRASE)
    assert files_holding(folder.parent, *secrets) == []


def test_a_wrong_passphrase_changes_nothing_and_leaves_no_lock(folder):
    before = contents(folder)
    with pytest.raises(WrongPassphrase):
        Vault.open(folder, "not it")
    assert contents(folder) == before
    assert stored(folder) == []


def test_the_recovery_code_opens_it_however_it_is_typed(home):
    code = create_vault(home / "vault", PASSPHRASE)
    fill(home / "vault", "kept")
    for typed in (code, code.lower().replace("-", " "), code.replace("O", "0").replace("I", "1")):
        with opened(home / "vault", typed) as vault:
            assert list(vault.entries) == ["kept"]


def test_accents_may_be_composed_either_way(home):
    create_vault(home / "vault", unicodedata.normalize("NFD", "crème brûlée"))
    with opened(home / "vault", unicodedata.normalize("NFC", "crème brûlée")) as vault:
        assert vault.check() == []


def test_a_closed_vault_takes_no_writes(folder):
    with opened(folder) as vault:
        pass
    with pytest.raises(VaultError, match="closed"):
        vault.commit([entry("late")])


def test_creating_never_overwrites(folder):
    fill(folder, "precious")
    with pytest.raises(VaultError, match="already"):
        create_vault(folder, "another")
    assert stored(folder) == ["precious"]


def test_a_newer_format_is_refused_untouched(folder):
    for name in keyfiles.COPIES:
        body = b'{"format":2,"unheard_of":true}'
        (folder / name).write_bytes(body + b"\n" + hashlib.sha256(body).hexdigest().encode() + b"\n")
    before = contents(folder)
    with pytest.raises(VaultError, match="newer Dormouse"):
        Vault.open(folder, PASSPHRASE)
    assert contents(folder) == before


def test_erasing_destroys_the_old_key_and_rows(folder, tmp_path):
    fill(folder, "secret", "harmless")
    old_key = unwrap(keyfiles.read(folder), PASSPHRASE).data
    old_boxes = raw_table(folder).to_arrow()["box"].to_pylist()
    shutil.copytree(folder / "generation-1", tmp_path / "old")
    with opened(folder) as vault:
        vault.erase(["secret"])  # and no purge, as if it had been killed
    with opened(folder) as vault:
        assert list(vault.entries) == ["harmless"]
        assert vault.was_erased(entry("secret").record)
        assert not vault.was_erased(entry("harmless").record)
    assert unwrap(keyfiles.read(folder), PASSPHRASE).data != old_key
    assert not any(box in data for box in old_boxes for data in contents(folder).values())

    shutil.rmtree(folder / "generation-2")
    shutil.copytree(tmp_path / "old", folder / "generation-2")
    with pytest.raises(VaultDamaged):
        Vault.open(folder, PASSPHRASE)


def test_what_is_saved_or_erased_during_a_purge_counts(folder, monkeypatch):
    monkeypatch.setattr("storage.log.ROWS_AT_ONCE", 2)
    fill(folder, *"abcdefg")
    with opened(folder) as vault:
        vault.erase(["g"])
        assert vault.purge_some() == (2, 10)  # six entries, and two tombstones twice
        vault.erase(["a"])
        vault.purge_some()
        vault.commit([entry("h")])
        purge(vault)
        assert texts_on_disk(folder) == set("bcdefh")
    assert stored(folder) == list("bcdefh")


def test_a_new_passphrase_replaces_every_key_but_the_permanent_one(home):
    code = create_vault(folder := home / "vault", PASSPHRASE)
    fill(folder, "kept", "secret")
    with opened(folder) as vault:
        vault.erase(["secret"])
        old = vault.keys
        vault.change_secrets("another", "NEW-CODE")
        assert {old.master, old.data}.isdisjoint({vault.keys.master, vault.keys.data})
    for secret in (PASSPHRASE, code):
        with pytest.raises(WrongPassphrase):
            Vault.open(folder, secret)
    for secret in ("another", "NEW-CODE"):
        with opened(folder, secret) as vault:
            assert list(vault.entries) == ["kept"]
            assert vault.was_erased(entry("secret").record)


def test_a_forged_key_file_cannot_demand_all_memory(folder):
    body = (folder / "keys.a").read_bytes().splitlines()[0].replace(b'"memory_kib":64', b'"memory_kib":999999999')
    for name in keyfiles.COPIES:
        (folder / name).write_bytes(body + b"\n" + hashlib.sha256(body).hexdigest().encode() + b"\n")
    with pytest.raises(VaultDamaged, match="neither"):
        Vault.open(folder, PASSPHRASE)


def test_erasing_checks_for_room_first(folder, monkeypatch):
    fill(folder, "secret")
    usage = shutil.disk_usage(folder)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with opened(folder) as vault, pytest.raises(VaultError, match="no room"):
        vault.erase(["secret"])
    assert stored(folder) == ["secret"]


def test_compaction_leaves_few_files_and_rewrites_no_old_row(folder, monkeypatch):
    monkeypatch.setattr("storage.log.COMMITS_BETWEEN_FOLDS", 20)
    texts = [f"note {number}" for number in range(65)]
    fill(folder, *texts[:21])
    folded = set(folder.rglob("rows.lance/data/*"))
    fill(folder, *texts[21:])
    assert len(contents(folder)) < 40
    assert set() < folded < set(folder.rglob("rows.lance/data/*"))
    assert stored(folder) == texts


def test_the_number_of_files_stays_bounded(folder, monkeypatch):
    monkeypatch.setattr("storage.log.COMMITS_BETWEEN_FOLDS", 4)
    monkeypatch.setattr("storage.vault.MOST_SMALL_FOLDS", 3)
    with opened(folder) as vault:
        for number in range(60):
            vault.commit([entry(str(number))])
            assert len(contents(folder)) <= 4 + 2 + 4 + 3  # the twins, the manifests, and the data of each table
    assert stored(folder) == list(map(str, range(60)))


def test_superseded_rows_do_not_pile_up(folder, monkeypatch):
    monkeypatch.setattr("storage.log.COMMITS_BETWEEN_FOLDS", 5)
    fill(folder, *["revised again"] * 31)
    assert raw_table(folder, "rows").count_rows() + raw_table(folder).count_rows() <= 6
    assert stored(folder) == ["revised again"]


@pytest.mark.parametrize("size", [0, 10, CHUNK_BYTES, 2 * CHUNK_BYTES + 1])
def test_blobs_come_back_whole(folder, size):
    data = random.Random(size).randbytes(size)
    with opened(folder) as vault:
        vault.put_blob("state", b"superseded")
        vault.put_blob("state", data)
    with opened(folder) as vault:
        assert vault.get_blob("state") == data
        assert vault.get_blob("other") is None
    assert len(list((folder / "blobs").iterdir())) == 1


def test_a_blob_cut_at_a_chunk_boundary_is_noticed(folder):
    with opened(folder) as vault:
        vault.put_blob("state", bytes(2 * CHUNK_BYTES))
        [file] = (folder / "blobs").iterdir()
        file.write_bytes(file.read_bytes()[: CHUNK_BYTES + OVERHEAD_BYTES])
        assert file.name in vault.check()[0]


def test_a_blob_and_a_record_of_one_name_are_dropped_apart(folder):
    fill(folder, "clients", "checkpoint")
    with opened(folder) as vault:
        vault.put_blob("clients", b"1")
        vault.put_blob("checkpoint", b"2")
        vault.commit([Removal("clients")])
        vault.drop_blobs(["checkpoint"])
    with opened(folder) as vault:
        assert (list(vault.entries), list(vault.blobs)) == (["checkpoint"], ["clients"])


def test_a_blob_goes_with_its_sources(folder):
    fill(folder, "secret", "harmless")
    with opened(folder) as vault:
        vault.put_blob("tainted", b"1", sources=["secret"])
        vault.put_blob("clean", b"2", sources=["harmless"])
        vault.erase(["secret"])
        purge(vault)
        assert (vault.get_blob("tainted"), vault.get_blob("clean")) == (None, b"2")
    assert len(list((folder / "blobs").iterdir())) == 1
