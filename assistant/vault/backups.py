"""Makes backups, on request and on a schedule."""

import os
from datetime import timedelta
from pathlib import Path

from assistant.base import paths
from assistant.base.clock import now
from assistant.base.settings import BackupSettings
from storage.archive import write_archive
from storage.copies import note_copy
from storage.errors import VaultError, WriteFailed
from storage.rows import Copy
from storage.vault import Vault

SUFFIX = ".dormouse"


def usual_folder(settings: BackupSettings) -> Path:
    """Returns the folder into which backups go unless another is named.

    A relative path starts at the configuration file's folder, since a schedule has no working folder to speak of.
    """
    return paths.for_a_copy(settings.folder or str(paths.backups_folder()), paths.config_file().parent)


def back_up(vault: Vault, settings: BackupSettings, target: str | None, *, scheduled: bool = False) -> Copy:
    """Writes and verifies a backup. A scheduled backup also deletes older scheduled backups beyond `settings.keep`.

    `target` names the file or, if `target` is a folder already or ends in a slash, the folder for the file.
    """
    path = paths.for_a_copy(target) if target else usual_folder(settings)
    if not target or path.is_dir() or target.endswith(("/", os.sep)):
        number = vault.copies[-1].number + 1 if vault.copies else 1
        path /= f"{now():%Y-%m-%d-%H%M%S}-{number}{SUFFIX}"
    while vault.awaits_purge:
        vault.purge_some()
    write_archive(vault, path)
    automatic = [copy for copy in vault.copies if copy.scheduled] if scheduled else []
    surplus = [copy for copy in automatic[: max(len(automatic) + 1 - settings.keep, 0)] if Path(copy.path).is_file()]
    for copy in surplus:
        Path(copy.path).unlink()
    try:
        return note_copy(vault, path, now(), is_backup=True, scheduled=scheduled, gone=surplus)
    except WriteFailed as error:
        raise VaultError(f"The backup {path} is written and verified, but could not be noted. {error}") from error


def is_due(vault: Vault, settings: BackupSettings) -> bool:
    if not (settings.every_days and vault.entries):
        return False
    ages = (now() - copy.at for copy in vault.copies if copy.is_backup)
    return not any(timedelta(0) <= age < timedelta(days=settings.every_days) for age in ages)
