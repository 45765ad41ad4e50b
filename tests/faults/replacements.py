"""Interrupts restoring and repairing, which work on a closed vault, and build a second one beside it."""

import itertools
import os
import shutil
from contextlib import closing, nullcontext, suppress

from assistant import ForgetRequest, repair, restore
from assistant.vault.grants import grants_in, names_of
from storage.errors import VaultError
from storage.founding import is_vault
from storage.vault import Vault
from tests.faults.intercept import intercepting
from tests.faults.interruptions import Trials
from tests.faults.operations import SECRET, open_in
from tests.storage.support import contents, ruin_rows, texts_on_disk
from tests.support import PASSPHRASE

SAMPLED_FAILURES = 4


class ClosedTrials(Trials):
    def __init__(self, original, scratch):
        self._prepare(prepared := shutil.copytree(original, scratch / type(self).__name__))
        self._files = _files_of(prepared / "vault")
        super().__init__(lambda assistant, home: self._run(home), prepared, scratch)

    def _crashes_at(self, number, path, stride):
        """A sample skips most calls within the draft, which no start looks at."""
        return number % stride == 0 or "/vault.new/vault" not in str(path)

    def fail_everywhere(self, stride=1):
        super().fail_everywhere(stride if stride == 1 else max(stride, self.counts["calls"] // SAMPLED_FAILURES))

    def _fail(self, step, error_for, carry_on=False):
        calls, states = itertools.count(), [self._old, self._new]

        def on_call(call, path, data):
            number = next(calls)
            return number >= step and error_for(call, number == step)

        with self._opened(), intercepting(self._home, on_call), suppress(VaultError):
            self._run(self._home)
            states = [self._new]
        assert (state := self._recovered_state()) in states, (step, state)
        self.counts["I/O errors" if carry_on else "full disks"] += 1

    def _opened(self):
        shutil.rmtree(self._home, ignore_errors=True)
        os.environ["DORMOUSE_HOME"] = str(shutil.copytree(self._original, self._home))
        return nullcontext()


class Restore(ClosedTrials):
    """Since the backup, something was forgotten, something marked private and a token revoked."""

    def _prepare(self, home):
        with open_in(home) as assistant:
            assistant.clients.add("editor")
            assistant.vault.back_up(str(home / "copy.dormouse"))
            assistant.clients.revoke("editor")
            assistant.forgetting.erase(ForgetRequest(matching=SECRET))
            list(assistant.forgetting.purge())
            assistant.memory.mark_private([assistant.memory.export()[-1].id])
            assistant.memory.remember("I keep hens.")

    def _run(self, home):
        restore(str(home / "copy.dormouse"), PASSPHRASE, replace=True)

    def _recovered_state(self):
        folder = self._home / "vault"
        assert is_vault(folder)
        assert self._files in (_files_of(folder), _files_of(self._home / "replaced-1" / "vault"))
        records, clients = _state_in(folder)
        assert (sum(private for _, _, private in records), clients) == (1, ())
        assert SECRET not in texts_on_disk(folder)
        assert not (self._home / "vault.new").exists()
        return records


class Repair(ClosedTrials):
    """The lost row was a private mark."""

    def _prepare(self, home):
        with open_in(home) as assistant:
            assistant.memory.mark_private([assistant.memory.export()[-1].id])
        ruin_rows(home / "vault", lambda content: getattr(getattr(content, "record", None), "private", False))

    def _run(self, home):
        repair(PASSPHRASE)

    def _recovered_state(self):
        assert _files_of(self._home / "vault") == self._files
        if not is_vault(folder := self._home / "repaired-1" / "vault"):
            return None
        records, _ = _state_in(folder)
        assert sum(private for _, _, private in records) == 1
        return records


def _files_of(folder):
    return {path.relative_to(folder): data for path, data in contents(folder).items()}


def _state_in(folder):
    with closing(Vault.open(folder, PASSPHRASE)) as vault:
        assert (vault.check(), vault.get_blob("state")) == ([], b"bytes")
        records = (entry.record for entry in vault.entries.values())
        return sorted((one.kind, one.text, getattr(one, "private", False)) for one in records), names_of(
            grants_in(vault)
        )


REPLACEMENTS = {"restore": Restore, "repair": Repair}
