import errno
import zipfile
from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock

import pytest

from assistant import (
    ForgetRequest,
    InputError,
    LocalAssistant,
    WrongPassphrase,
    load_settings,
    new_recovery_code,
    repair,
    restore,
)
from assistant.base.clock import now
from storage.errors import VaultError, VaultInUse
from tests.storage.support import contents, flip_byte
from tests.support import NEW_PASSPHRASE, PASSPHRASE, files_holding, imported, line, texts, write_lines


def unlocked(secret=PASSPHRASE):
    return LocalAssistant.open(load_settings(), secret)


@pytest.fixture
def backup(vault, tmp_path):
    with unlocked() as assistant:
        assistant.memory.remember("I keep hens.")
        assert assistant.vault.lacks_a_backup()
        path = assistant.vault.back_up(str(tmp_path / "stick" / "copy")).path
        assert not assistant.vault.lacks_a_backup()
        assistant.memory.remember("I grow leeks.")
    return path


def test_a_backup_is_one_sealed_file_that_restores_on_another_machine(backup, tmp_path, monkeypatch):
    assert list(Path(backup).parent.iterdir()) == [Path(backup)]
    assert files_holding(Path(backup).parent, "hens") == []
    monkeypatch.setenv("DORMOUSE_HOME", str(tmp_path / "elsewhere"))
    assert restore(backup, PASSPHRASE).set_aside_in is None
    with unlocked() as assistant:
        assert texts(assistant.memory.export()) == ["I keep hens."] * 2
        assert [copy.path for copy in assistant.forgetting.plan(ForgetRequest(matching="hens")).copies] == [backup]


def test_restoring_replaces_a_vault_only_when_asked_and_can_be_undone(backup, home):
    with pytest.raises(VaultError, match="left alone"):
        restore(backup, PASSPHRASE)
    aside = restore(backup, PASSPHRASE, replace=True).set_aside_in
    with unlocked() as assistant:
        assert "I grow leeks." not in texts(assistant.memory.export())
        assert f"{aside}/vault" in [
            copy.path for copy in assistant.forgetting.plan(ForgetRequest(matching="hens")).copies
        ]
        with pytest.raises(VaultInUse):
            restore(aside, PASSPHRASE, replace=True)
    restore(aside, PASSPHRASE, replace=True)
    with unlocked() as assistant:
        assert "I grow leeks." in texts(assistant.memory.export())


def test_a_backup_opens_with_the_passphrase_of_its_day(backup):
    with unlocked() as assistant:
        assistant.vault.change_passphrase(NEW_PASSPHRASE, new_recovery_code())
    with pytest.raises(WrongPassphrase):
        restore(backup, NEW_PASSPHRASE, replace=True)
    assert restore(backup, PASSPHRASE, replace=True).records == 2


def compressed(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("vault/keys.a", bytes(10**6))


def another_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("vault/notes.md", "Mine")


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: flip_byte(path, 100),
        lambda path: path.write_bytes(path.read_bytes()[:-300]),
        Path.unlink,
        compressed,
        another_zip,
    ],
)
def test_a_bad_backup_changes_nothing(backup, home, harm):
    harm(Path(backup))
    before = contents(home)
    with pytest.raises((VaultError, InputError), match=r"damaged|backup"):
        restore(backup, PASSPHRASE, replace=True)
    assert contents(home) == before


def test_a_backup_goes_neither_over_a_file_nor_into_the_vault(backup, home):
    before = Path(backup).read_bytes()
    with unlocked() as assistant:
        with pytest.raises(VaultError, match="exists already"):
            assistant.vault.back_up(backup)
        with pytest.raises(InputError, match="lies in the vault"):
            assistant.vault.back_up(str(home / "vault/blobs/"))
    assert Path(backup).read_bytes() == before


def test_one_that_does_not_read_back_is_not_kept(vault, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.copyfileobj", lambda source, target: target.write(source.read()[1:]))
    with unlocked() as assistant:
        with pytest.raises(VaultError, match="did not read back"):
            assistant.vault.back_up()
        assert assistant.vault.backups() == []
    assert list((tmp_path / "backups").iterdir()) == []


def test_forgetting_names_the_backups_that_hold_it_and_no_others(backup):
    with unlocked() as assistant:

        def holding(text):
            return [copy.path for copy in assistant.forgetting.plan(ForgetRequest(matching=text)).copies]

        assert holding("leeks") == []
        assistant.memory.remember("Something else.")
        assistant.forgetting.erase(ForgetRequest(matching="else"))
        second = assistant.vault.back_up().path
        assistant.memory.act(assistant.memory.export()[1].id, "unpin")
        assert (holding("hens"), holding("leeks")) == ([backup, second], [second])


def test_the_schedule_keeps_the_last_few_and_all_that_the_user_made(backup, configure, home, monkeypatch):
    configure('[backup]\nevery_days = 7\nkeep = 2\nfolder = "copies"')
    made = []
    with unlocked() as assistant:
        for days in (6, 7, 13, 14, 21):
            monkeypatch.setattr("assistant.vault.backups.now", lambda days=days: now() + timedelta(days))
            made.append(assistant.vault.back_up_if_due())
        assert [bool(copy) for copy in made] == [False, True, False, True, True]
        assert [copy.path for copy in assistant.vault.backups()] == [backup, made[3].path, made[4].path]
    assert sorted(map(str, (home / "copies").iterdir())) == [made[3].path, made[4].path]
    assert Path(backup).exists()


def test_a_scheduled_backup_that_fails_shows_in_the_status(vault, configure):
    configure('[backup]\nevery_days = 1\nfolder = "config.toml/copies"')
    with unlocked() as assistant:
        assistant.memory.remember("I keep hens.")
        assert assistant.vault.back_up_if_due() is None
        assert "Could not write the backup" in assistant.status().backup_failure


def test_forgetting_names_later_backups_after_a_restore_and_a_repaired_vault(backup):
    with unlocked() as assistant:
        later = assistant.vault.back_up().path
    restore(backup, PASSPHRASE, replace=True)
    repaired = repair(PASSPHRASE).home
    with unlocked() as assistant:
        named = {copy.path for copy in assistant.forgetting.plan(ForgetRequest(matching="hens")).copies}
    assert named > {backup, later, f"{repaired}/vault"}


def test_and_a_backup_from_before_it_was_forgotten_and_imported_again(vault, tmp_path):
    path, request = write_lines(tmp_path / "t.jsonl", [line("I keep hens.")]), ForgetRequest(matching="hens")
    with unlocked() as assistant:
        imported(assistant, path)
        made = assistant.vault.back_up()
        assistant.forgetting.erase(request)
        imported(assistant, path, include_forgotten=True)
        assert assistant.forgetting.plan(request).copies == (made,)


def test_a_vault_on_a_full_disk_can_still_be_backed_up(backup, tmp_path, monkeypatch):
    with unlocked() as assistant, monkeypatch.context() as patch:
        patch.setattr("storage.files.write", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
        with pytest.raises(VaultError, match="written and verified"):
            assistant.vault.back_up(str(tmp_path / "rescue"))
    assert restore(str(tmp_path / "rescue"), PASSPHRASE, replace=True).records == 4


@pytest.mark.parametrize("path", ["~no-such-user/copy", "not\udcffutf-8", "nul\0", "{home}/vault.new", "{home}"])
def test_a_path_that_cannot_be_used_is_named(vault, home, path):
    for use in (lambda text: restore(text, PASSPHRASE, replace=True), lambda text: repair(PASSPHRASE, text)):
        with pytest.raises(InputError, match=r"cannot be used|lies in the vault"):
            use(path.format(home=home))
