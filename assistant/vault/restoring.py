"""Puts a backup, or a repaired vault, in the vault's place."""

import shutil
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from assistant.base import paths
from assistant.base.clock import modified_at, now
from assistant.base.errors import InputError
from storage import files
from storage.archive import unpack_archive
from storage.copies import note_copy
from storage.errors import VaultDamaged, VaultError
from storage.founding import building, is_vault
from storage.lock import VaultLock
from storage.rows import Copy
from storage.salvage import salvage
from storage.vault import Vault


class RestoreReport(Struct, frozen=True, tag="restored"):
    records: int
    set_aside_in: str | None  # the home of the vault that was there before


def restore(source: str, secret: str, *, replace: bool = False) -> RestoreReport:
    """Restores the vault from `source`, which is a backup or a folder that has a vault.

    Nothing is replaced until all of `source` has been verified.
    """
    folder, origin = paths.vault_folder(), origin_of(source)
    aside = paths.unused_home("replaced") if replace and is_vault(folder) else None
    with building(folder, aside) as draft:
        _fetch(origin, draft)
        try:
            with closing(Vault.open(draft, secret)) as vault:
                known = {copy.path for copy in vault.copies}
                for later in (copy for copy in _copies_known_to(folder, secret) if copy.path not in known):
                    note_copy(vault, Path(later.path), later.at, is_backup=later.is_backup, scheduled=later.scheduled)
                itself = [copy for copy in vault.copies if copy.path == str(folder)]
                note_copy(vault, origin, modified_at(origin), is_backup=origin.is_file(), gone=itself)
                if aside:
                    note_copy(vault, aside / folder.name, now(), is_backup=False)
                if damage := vault.check():
                    raise VaultDamaged(*damage)
                records = len(vault.entries)
        except VaultDamaged as error:
            raise InputError(f"{origin} is damaged: {error.damage[0]}. Nothing was restored.") from error
    return RestoreReport(records, str(aside) if aside else None)


def origin_of(source: str) -> Path:
    """Returns the path of the backup or vault that `source` names, and raises InputError if there is neither."""
    path = paths.for_a_copy(source)
    path = paths.for_a_copy(str(path / "vault")) if (path / "vault").is_dir() else path
    if not (path.is_file() or any(path.glob("keys.?"))):
        raise InputError(f"{path} is neither a backup nor a folder that has a vault.")
    return path


def _copies_known_to(folder: Path, secret: str) -> Sequence[Copy]:
    """Returns the copies that the vault in `folder` knows of, if that vault opens with `secret`.

    A backup cannot know of later backups, but the vault that is being replaced does.
    """
    try:
        return salvage(folder, secret).contents.copies
    except VaultError:
        return ()


def _fetch(origin: Path, draft: Path) -> None:
    if origin.is_file():
        unpack_archive(origin, draft)
        return
    with VaultLock(origin):
        shutil.copytree(origin, draft)
    files.sync_tree(draft)
