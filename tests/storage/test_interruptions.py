"""Fails the Nth write, rename or sync of an operation, for every N."""

import errno
import itertools
import shutil
from contextlib import contextmanager

import pytest

from storage import files
from storage.errors import WriteFailed
from storage.log import LARGE_COMMIT
from storage.table import Table
from storage.vault import Vault
from tests.storage.support import entry, fill, opened, stored
from tests.support import PASSPHRASE

WRITES = [(files, "write"), (files, "rename"), (files, "sync_folder"), (Table, "append"), (shutil, "rmtree")]
OPERATIONS = {
    "commit": (lambda vault: vault.commit([entry("c"), entry("d")]), ["a", "b", "c", "d"]),
    "erase": (lambda vault: vault.erase(["a"], [entry("c")]), ["b", "c"]),
    "fold": (lambda vault: vault.commit([entry("c")] * LARGE_COMMIT), ["a", "b", "c"]),
    "blob": (lambda vault: vault.put_blob("state", b"data"), ["a", "b"]),
}


@contextmanager
def disk_filling_at(step):
    calls = itertools.count()

    def guarded(real, name):
        def call(*arguments, **options):
            if next(calls) != step:
                return real(*arguments, **options)
            if name == "write":
                real(arguments[0], [b"".join(arguments[1])[:20]])
            raise OSError(errno.ENOSPC, "No space left on device")

        return call

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in WRITES:
            patch.setattr(owner, name, guarded(getattr(owner, name), name))
        yield


def failures_of(operation, folder, scratch):
    """A vault of two rows, still open, for each step at which `operation` can fail."""
    fill(folder, "a", "b")
    for step in itertools.count():
        with opened(shutil.copytree(folder, scratch / str(step))) as vault:
            with disk_filling_at(step):
                try:
                    operation(vault)
                except WriteFailed as error:
                    message = str(error)
                else:
                    assert step > 4
                    return
            assert "the disk is full" in message
            yield vault


@pytest.mark.parametrize("name", OPERATIONS)
def test_after_a_crash_the_vault_opens_in_the_old_state_or_the_new(folder, tmp_path, name):
    operation, new_state = OPERATIONS[name]
    for crashed in failures_of(operation, folder, tmp_path):
        crashed.close()
        with opened(crashed.folder) as vault:
            state = list(vault.entries)
            assert state in (["a", "b"], new_state)
            assert vault.check() == []
            assert len(list(vault.folder.glob("generation-*"))) == 1
            vault.commit([entry("later")])
        assert stored(crashed.folder) == [*state, "later"]


@pytest.mark.parametrize("name", OPERATIONS)
def test_after_a_failure_the_same_process_carries_on(folder, tmp_path, name):
    for vault in failures_of(OPERATIONS[name][0], folder, tmp_path):
        vault.commit([entry("later")])
        state = list(vault.entries)
        assert vault.check() == []
        vault.close()
        assert stored(vault.folder) == state


def test_a_failed_creation_can_be_repeated(home):
    for step in itertools.count():
        try:
            with disk_filling_at(step):
                Vault.create(home / str(step), PASSPHRASE)
            break
        except WriteFailed:
            if not Vault.exists(home / str(step)):
                Vault.create(home / str(step), PASSPHRASE)
        assert stored(home / str(step)) == []
    assert step > 4
