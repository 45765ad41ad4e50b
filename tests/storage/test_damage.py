import shutil

import pytest

from storage.errors import VaultDamaged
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


def test_a_flipped_byte_in_a_row(folder):
    box = raw_table(folder).to_arrow()["box"][0].as_py()
    [file] = [file for file in folder.rglob("data/*") if box in file.read_bytes()]
    flip_byte(file, file.read_bytes().index(box) + 20)
    assert_damage(folder, "was altered")


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:50])])
def test_a_missing_or_truncated_data_file(folder, harm):
    harm(next(folder.rglob("data/*")))
    assert_damage(folder, "cannot read its table")


def test_heads_that_were_rolled_back(folder):
    old = {name: (folder / name).read_bytes() for name in TWINS[2:]}
    fill(folder, "d", "e")
    for name, data in old.items():
        (folder / name).write_bytes(data)
    assert_damage(folder, "older than its rows")


def test_the_empty_manifest_that_a_power_cut_leaves(folder):
    newest = min(folder.rglob("recent-*/*/*.manifest"))  # their names count down
    newest.with_stem(str(int(newest.stem) - 1)).touch()
    fill(folder, "d")
    assert stored(folder) == ["a", "b", "c", "d"]
