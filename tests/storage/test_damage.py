import errno
import shutil
from pathlib import Path

import pytest

from storage.archive import write_archive
from storage.errors import VaultDamaged
from storage.log import LARGE_COMMIT
from storage.salvage import salvage
from storage.vault import Vault
from tests.storage.support import entry, fill, flip_byte, opened, raw_table, stored
from tests.support import PASSPHRASE

TWINS = ["keys.a", "keys.b", "generation-1/head.a", "generation-1/head.b"]


@pytest.fixture(autouse=True)
def three_rows(folder):
    fill(folder, "a", "b", "c")


def assert_damage(folder, naming):
    with pytest.raises(VaultDamaged, match=naming):
        Vault.open(folder, PASSPHRASE)


@pytest.mark.parametrize("name", TWINS)
@pytest.mark.parametrize("harm", [flip_byte, lambda path: path.unlink(), lambda path: path.write_bytes(b"")])
def test_either_copy_suffices_and_the_next_save_mends_the_other(folder, name, harm):
    harm(folder / name)
    with opened(folder) as vault:
        assert list(vault.entries) == ["a", "b", "c"]
        [problem] = vault.check()
        assert name in problem
        vault.commit([entry("d")])
        assert vault.check() == []


@pytest.mark.parametrize("pair", [TWINS[:2], TWINS[2:]])
def test_losing_both_copies_is_damage_and_not_a_wrong_passphrase(folder, pair):
    for name in pair:
        flip_byte(folder / name)
    assert_damage(folder, "neither")


def test_a_dropped_row(folder):
    table = raw_table(folder)
    table.delete(f"id = X'{table.to_arrow()['id'][1].as_py().hex()}'")
    assert_damage(folder, "1 of its 3 rows are missing")


def test_a_replayed_row(folder):
    table = raw_table(folder)
    table.add(table.to_arrow().slice(0, 1))
    assert_damage(folder, "appears twice")


def test_swapped_boxes(folder):
    table = raw_table(folder)
    rows = table.to_arrow()
    table.add(rows.set_column(1, "box", rows["box"].take([1, 0, 2])), mode="overwrite")
    assert_damage(folder, "was altered")


def test_a_row_from_a_copy_of_the_vault_that_went_another_way(folder, tmp_path):
    fork = shutil.copytree(folder, tmp_path / "fork")
    fill(folder, "ours")
    fill(fork, "theirs")
    raw_table(folder).add(raw_table(fork).to_arrow(), mode="overwrite")
    assert_damage(folder, "not the ones that were committed")


def test_each_damaged_file_is_named(folder):
    first, second, _ = folder.rglob("data/*")
    flip_byte(first)
    second.unlink()
    with pytest.raises(VaultDamaged, match="1 more") as raised:
        Vault.open(folder, PASSPHRASE)
    named = {fault.rpartition("/")[2] for fault in raised.value.damage}
    assert named == {f"{first.name} was altered or cut short", f"{second.name} is missing or unreadable"}


def test_heads_that_were_rolled_back(folder):
    old = {name: (folder / name).read_bytes() for name in TWINS[2:]}
    fill(folder, "d")
    for name, data in old.items():
        (folder / name).write_bytes(data)
    assert_damage(folder, "manifest is missing")
    assert list(salvage(folder, PASSPHRASE).contents.entries) == list("abcd")


def test_a_file_that_rots_while_the_vault_is_open_is_not_folded_or_backed_up(folder, tmp_path):
    with opened(folder) as vault:
        flip_byte(next(folder.rglob("data/*")))
        with pytest.raises(VaultDamaged):
            vault.commit([entry("d")] * LARGE_COMMIT)
        with pytest.raises(VaultDamaged):
            write_archive(vault, tmp_path / "backup")
    assert not (tmp_path / "backup").exists()


def test_the_empty_manifest_that_a_power_cut_leaves(folder):
    newest = min(folder.rglob("recent-*/*/*.manifest"))  # their names count down
    newest.with_stem(str(int(newest.stem) - 1)).touch()
    fill(folder, "d")
    assert stored(folder) == ["a", "b", "c", "d"]


def test_a_later_save_does_not_hide_a_file_that_has_vanished(folder):
    with opened(folder) as vault:
        (vanished := next(folder.rglob("data/*"))).unlink()
        vault.commit([entry("d")])
        assert vanished.name in vault.check()[0]


def test_bad_sectors_cost_only_what_lies_on_them(folder, monkeypatch):
    def read_bytes(path, real=Path.read_bytes):
        if path.name in ("keys.a", "head.a") or path.parent.name == "data":
            raise OSError(errno.EIO, "Input/output error")
        return real(path)

    monkeypatch.setattr(Path, "read_bytes", read_bytes)
    with opened(folder) as vault:
        assert len(vault.check()) == 2
    assert list(salvage(folder, PASSPHRASE).contents.entries) == list("abc")


def test_a_stray_file_is_left_alone_and_what_a_killed_restore_left_is_not(folder):
    (stray := folder / "generation-1.zip").touch()
    left = shutil.copytree(folder, folder.with_name("vault.new") / "vault")
    fill(folder, "d")
    assert (stray.exists(), left.exists()) == (True, False)
