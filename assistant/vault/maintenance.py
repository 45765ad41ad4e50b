"""Looks after an open vault as a whole. `VaultPart` in assistant/app/interface.py documents the public methods."""

import time

from assistant.base.errors import EXPECTED_ERRORS, InputError
from assistant.base.settings import BackupSettings, load_settings
from assistant.memory.store import Memory
from assistant.vault import backups, passphrases
from storage.errors import NotTidied
from storage.keys import unwrap
from storage.rows import Copy

SECONDS_BEFORE_A_RETRY = 3600


class VaultMaintenance:
    """The work behind `Assistant.vault`: checks, passphrase changes and backups."""

    def __init__(self, memory: Memory, settings: BackupSettings) -> None:
        self._memory = memory
        self._settings = settings
        self._retry_at = 0.0
        self.backup_failure: str | None = None

    def check(self) -> list[str]:
        with self._memory.vault() as vault:
            return vault.check()

    def verify(self, secret: str) -> None:
        with self._memory.vault() as vault:
            wrapped = vault.keys.wrapped
        unwrap(wrapped, secret)

    def change_passphrase(self, passphrase: str, recovery_code: str) -> list[str]:
        warnings = []
        try:
            with self._memory.vault() as vault:
                vault.change_secrets(passphrases.usable(passphrase), recovery_code)
        except NotTidied as error:
            warnings.append(str(error))
        try:
            if load_settings().keyring:
                passphrases.keep_in_keyring(passphrase)
        except InputError as error:
            warnings.append(f"The keyring still has the old passphrase. {error}")
        return warnings

    def keep_in_keyring(self, passphrase: str) -> None:
        self.verify(passphrase)
        passphrases.keep_in_keyring(passphrase)

    def backups(self) -> list[Copy]:
        with self._memory.vault() as vault:
            return [copy for copy in vault.copies if copy.is_backup]

    def lacks_a_backup(self) -> bool:
        with self._memory.vault() as vault:
            return bool(vault.entries) and not self.backups()

    def backup_folder(self) -> str:
        return str(backups.usual_folder(self._settings))

    def back_up(self, target: str | None = None) -> Copy:
        with self._memory.vault() as vault:
            return backups.back_up(vault, self._settings, target)

    def back_up_if_due(self) -> Copy | None:
        """Makes the scheduled backup if it is due. A failure is left in `backup_failure`, and retried an hour later."""
        with self._memory.vault() as vault:
            if time.monotonic() < self._retry_at or not backups.is_due(vault, self._settings):
                return None
            try:
                self.backup_failure = None
                return backups.back_up(vault, self._settings, None, scheduled=True)
            except EXPECTED_ERRORS as error:
                self.backup_failure, self._retry_at = str(error), time.monotonic() + SECONDS_BEFORE_A_RETRY
                return None
