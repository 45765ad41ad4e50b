"""The copies of a vault that it knows of, and which of them hold a record."""

from collections.abc import Collection, Iterable
from datetime import datetime
from pathlib import Path

from storage.rows import Copies, Copy
from storage.vault import Vault


def note_copy(
    vault: Vault, path: Path, at: datetime, *, is_backup: bool, scheduled: bool = False, gone: Collection[Copy] = ()
) -> Copy:
    """Says that `path` holds all that the vault holds now."""
    copy = Copy(vault.copies[-1].number + 1 if vault.copies else 1, str(path), at, is_backup, scheduled)
    others = (known for known in vault.copies if known.path != copy.path and known not in gone)
    vault.commit([Copies((*others, copy))])
    return copy


def copies_holding(vault: Vault, ids: Iterable[str]) -> list[Copy]:
    made_before = [vault.entries[id_].copies_before for id_ in ids if id_ in vault.entries]
    return [copy for copy in vault.copies if made_before and copy.number > min(made_before)]
