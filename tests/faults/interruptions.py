"""Crashes and fails an operation at each call that it makes, and demands the old state or the new."""

import errno
import itertools
import os
import shutil
from collections import Counter
from contextlib import closing, suppress
from zipfile import ZipFile

from assistant import WrongPassphrase
from storage.errors import VaultError
from tests.faults.disk import Disk, write_image
from tests.faults.intercept import intercepting
from tests.faults.operations import SECRET, open_in
from tests.storage.support import texts_on_disk
from tests.support import NEW_PASSPHRASE, PASSPHRASE

LATER = "I was saved afterwards."


class Trials:
    def __init__(self, operation, original, scratch):
        self._operation = operation
        self._original = original
        self._home = scratch / "home"
        self._old = self._state_after(lambda assistant, home: None)
        self._new = self._state_after(operation)
        assert self._old != self._new
        self.counts = Counter()

    def crash_everywhere(self, stride=1):
        images = {}

        def keep(kind, image, states):
            key = frozenset(image.items())
            images[key] = kind, [state for state in states if state in images.get(key, (kind, states))[1]]

        def on_call(call, path, data):
            self.counts["calls"] += 1
            if self._crashes_at(self.counts["calls"], path, stride):
                for kind, image in disk.images():
                    keep(kind, image, [self._old, self._new])
                if call == "write":
                    keep("torn write", disk.torn_write(path, data), [self._old, self._new])
            if call == "sync":
                disk.sync(path)

        with self._opened() as assistant, closing(Disk(self._home)) as disk:
            with intercepting(self._home, on_call):
                self._operation(assistant, self._home)
            for kind, image in disk.images():  # it has been acknowledged
                keep(kind, image, [self._new])
        for image, (kind, states) in images.items():
            shutil.rmtree(self._home)
            write_image(dict(image), self._home)
            assert (state := self._recovered_state()) in states, (kind, state)
            self.counts["crashes"] += 1

    def fail_everywhere(self, stride=1):
        for step in range(0, self.counts["calls"], stride):
            self._fail(step, lambda call, is_first: is_first and errno.EIO, carry_on=True)
            # A full disk stays full.
            self._fail(step, lambda call, is_first: (is_first or call in ("write", "mkdir")) and errno.ENOSPC)

    def _crashes_at(self, number, path, stride):
        return True

    def _fail(self, step, error_for, carry_on=False):
        calls, states = itertools.count(), [self._old, self._new]

        def on_call(call, path, data):
            number = next(calls)
            return number >= step and error_for(call, number == step)

        with self._opened() as assistant:
            with intercepting(self._home, on_call):
                with suppress(VaultError):
                    self._operation(assistant, self._home)
                    states = [self._new]
                if not carry_on:
                    assistant.close()
                    self._open_either().close()
            if carry_on:
                believed = self._state_of(assistant)
                assistant.memory.remember(LATER)
                states = [state for state in states if state[:2] == believed[:2]]
        assert (state := self._recovered_state(saved_later=carry_on)) in states, (step, state)
        self.counts["I/O errors" if carry_on else "full disks"] += 1

    def _opened(self):
        shutil.rmtree(self._home, ignore_errors=True)
        return open_in(shutil.copytree(self._original, self._home))

    def _open_either(self):
        try:
            self._secret = PASSPHRASE
            return open_in(self._home)
        except WrongPassphrase:
            self._secret = NEW_PASSPHRASE
            return open_in(self._home, NEW_PASSPHRASE)

    def _state_after(self, run):
        with self._opened() as assistant:
            run(assistant, self._home)
        return self._recovered_state()

    def _recovered_state(self, saved_later=False):
        with self._open_either() as assistant:
            assert assistant.vault.check() == []
            assert any(record.text == LATER for record in assistant.memory.export()) == saved_later
            state = self._state_of(assistant)
            assistant.memory.remember(LATER)
        stored = texts_on_disk(self._home / "vault", self._secret)
        assert LATER in stored
        assert (SECRET in stored) == any(text == SECRET for _, text, _ in state[0])
        if os.path.lexists(backup := self._home / "copy.dormouse"):
            with ZipFile(backup) as archive:
                assert archive.testzip() is None
        else:
            assert not state[1]
        return *state, self._secret

    @staticmethod
    def _state_of(assistant):
        records = [
            (one.kind, one.text, getattr(one, "status", "")) for one in assistant.memory.export() if one.text != LATER
        ]
        with assistant.core.memory.vault() as vault:
            assert vault.get_blob("state") == b"bytes"
        return sorted(records), len(assistant.vault.backups())
