"""Puts a backup, or a repaired vault, in the vault's place."""

import itertools
import shutil
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from msgspec import Struct

from assistant.base import paths
from assistant.base.clock import modified_at, now
from assistant.base.errors import InputError
from assistant.vault.carrying_over import CarriedOver, carry_over
from storage import files
from storage.archive import unpack_archive
from storage.copies import note_copy
from storage.errors import VaultDamaged, VaultError, WrongPassphrase
from storage.founding import building, is_vault
from storage.lock import VaultLock
from storage.remains import Remains
from storage.salvage import salvage
from storage.vault import Vault


class RestoreReport(Struct, frozen=True, tag="restored"):
    records: int
    set_aside_in: str | None  # the home of the vault that was there before
    carried_over: CarriedOver


def restore(source: str, secret: str, *, replace: bool = False, other_secrets: Iterable[str] = ()) -> RestoreReport:
    """Restores the vault from `source`, which is a backup or a folder that has a vault.

    Nothing is replaced until all of `source` has been verified. The vault that is replaced hands on its revocations,
    private marks and forgetting. If `secret` does not open that vault, `other_secrets` are drawn until one does.
    """
    folder, origin = paths.vault_folder(), origin_of(source)
    aside = paths.unused_home("replaced") if replace and is_vault(folder) else None
    with building(folder, aside) as draft:
        _fetch(origin, draft)
        try:
            with closing(Vault.open(draft, secret)) as vault:
                present = _opened(folder, itertools.chain([secret], other_secrets)) if aside else None
                carried_over = carry_over(vault, present, was_there=bool(aside))
                # A backup cannot know of later backups, but the vault that is being replaced does.
                known = {copy.path for copy in vault.copies}
                for later in (copy for copy in (present.copies if present else ()) if copy.path not in known):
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
    return RestoreReport(records, str(aside) if aside else None, carried_over)


def origin_of(source: str) -> Path:
    """Returns the path of the backup or vault that `source` names, and raises InputError if there is neither."""
    path = paths.for_a_copy(source)
    path = paths.for_a_copy(str(path / "vault")) if (path / "vault").is_dir() else path
    if not (path.is_file() or any(path.glob("keys.?"))):
        raise InputError(f"{path} is neither a backup nor a folder that has a vault.")
    return path


def _opened(folder: Path, secrets: Iterable[str]) -> Remains | None:
    """Reads what is readable of the vault in `folder`, without changing a file. Returns None if no secret fits."""
    for secret in secrets:
        try:
            with suppress(WrongPassphrase):
                return Remains(folder, salvage(folder, secret))
        except VaultError:  # its key files are lost, or of a newer format
            break
    return None


def _fetch(origin: Path, draft: Path) -> None:
    if origin.is_file():
        unpack_archive(origin, draft)
        return
    with VaultLock(origin):
        shutil.copytree(origin, draft, ignore=shutil.ignore_patterns(f"{files.COMPANION_PREFIX}*"))
    files.sync_tree(draft)
