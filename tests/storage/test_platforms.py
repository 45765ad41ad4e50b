"""What macOS and Windows need, tried through seams. Neither system is run."""

import errno
import os
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from storage import files
from storage.archive import unpack_archive, write_archive
from storage.errors import WriteFailed
from storage.founding import create_vault, is_vault
from storage.salvage import salvage
from storage.table import Table
from tests.storage.support import entry, fill, opened, purge, stored
from tests.support import PASSPHRASE

APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        " + bytes(100)


@pytest.fixture
def full_sync(monkeypatch):
    monkeypatch.setattr(files, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=Mock()))
    monkeypatch.setattr(files, "IS_MACOS", True)
    return files.fcntl.fcntl


def test_the_drive_is_flushed_between_lancedbs_writes_and_the_heads_that_list_them(folder, full_sync, monkeypatch):
    calls = []
    full_sync.side_effect = lambda descriptor, command: calls.append(command)
    with opened(folder) as vault:
        vault.commit([entry("a")])
        append, rename = Table.append, files.rename
        monkeypatch.setattr(Table, "append", lambda *given: append(*given) or calls.append("rows"))
        monkeypatch.setattr(files, "rename", lambda *given: rename(*given) or calls.append("head"))
        monkeypatch.setattr(os, "fsync", lambda descriptor: calls.append("plain"))
        calls.clear()
        vault.commit([entry("b")])
    assert calls == ["rows", 51, 51, "head", "head", 51]


def test_a_share_that_cannot_flush_gets_a_plain_sync_and_a_failing_drive_fails_the_save(folder, full_sync, monkeypatch):
    monkeypatch.setattr(os, "fsync", plain := Mock())
    full_sync.side_effect = OSError(errno.ENOTSUP, "Operation not supported")
    fill(folder, "a")
    assert plain.call_count == full_sync.call_count > 0
    full_sync.side_effect = OSError(errno.EIO, "Input/output error")
    with pytest.raises(WriteFailed):
        fill(folder, "b")


@pytest.mark.parametrize(("is_windows", "refusals", "tries"), [(True, 3, 4), (True, 99, 10), (False, 3, 1)])
def test_windows_tries_a_refused_rename_again_but_not_for_ever(monkeypatch, is_windows, refusals, tries):
    monkeypatch.setattr(files, "IS_WINDOWS", is_windows)
    monkeypatch.setattr(files.time, "sleep", pause := Mock())
    source = Mock(**{"replace.side_effect": [*[PermissionError()] * refusals, None]})
    if tries > refusals:
        files.rename(source, Path("head.a"))
    else:
        with pytest.raises(PermissionError):
            files.rename(source, Path("head.a"))
    assert source.replace.call_count == tries
    assert sum(call.args[0] for call in pause.call_args_list) < 3


def litter(folder):
    for path in [path for path in folder.rglob("*") if not path.name.startswith("._")]:
        path.with_name(f"._{path.name}").write_bytes(APPLE_DOUBLE)


@pytest.fixture
def on_exfat(monkeypatch):
    """Gives each file of LanceDB's a companion, which goes when its file goes."""
    append, unlink = Table.append, os.unlink

    def unlink_both(path, *, dir_fd=None):
        unlink(path, dir_fd=dir_fd)
        if os.access(companion := Path(path).with_name(f"._{Path(path).name}"), os.F_OK, dir_fd=dir_fd):
            unlink(companion, dir_fd=dir_fd)

    monkeypatch.setattr(Table, "append", lambda table, frames: append(table, frames) or litter(table.folder.parents[1]))
    monkeypatch.setattr(os, "unlink", unlink_both)


def test_companion_files_disturb_nothing(folder, on_exfat, tmp_path, monkeypatch):
    monkeypatch.setattr("storage.log.COMMITS_BETWEEN_FOLDS", 3)
    monkeypatch.setattr("storage.log.ROWS_AT_ONCE", 2)
    litter(folder)
    fill(folder, *"abcde")
    with opened(folder) as vault:
        for data in (b"old", b"new"):
            vault.put_blob("state", data)
        vault.erase(["b"])
        purge(vault)
        write_archive(vault, tmp_path / "copy")
    assert not [name for name in zipfile.ZipFile(tmp_path / "copy").namelist() if "._" in name]
    for companion in folder.rglob("._*"):
        companion.write_bytes(b"changed by the Finder")
    with opened(folder) as vault:
        assert (list(vault.entries), vault.get_blob("state"), vault.check()) == (list("acde"), b"new", [])
    found = salvage(folder, PASSPHRASE)
    assert (list(found.contents.entries), found.gaps) == (list("acde"), [])


def test_a_backup_with_companions_unpacks_without_them(folder, tmp_path):
    fill(folder, "a")
    with opened(folder) as vault:
        write_archive(vault, tmp_path / "copy")
    with zipfile.ZipFile(tmp_path / "copy", "a") as archive:
        for name in ("._vault", "vault/._keys.a", "__MACOSX/vault/._keys.b"):
            archive.writestr(name, APPLE_DOUBLE, zipfile.ZIP_DEFLATED)
    unpack_archive(tmp_path / "copy", tmp_path / "out" / "vault")
    assert (stored(tmp_path / "out" / "vault"), list((tmp_path / "out").rglob("._*"))) == (["a"], [])


def test_companions_alone_are_no_vault(folder):
    shutil.rmtree(folder)
    folder.mkdir()
    (folder / "._keys.a").write_bytes(APPLE_DOUBLE)
    assert not is_vault(folder)
    create_vault(folder, PASSPHRASE)
    assert stored(folder) == []
