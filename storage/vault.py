"""An open vault: all its records in memory, and every change to them durable before it is acknowledged."""

import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from storage import files, inventory, keyfiles
from storage.blobs import BlobFolder
from storage.contents import Contents
from storage.errors import NotTidied, VaultDamaged, VaultError, WriteFailed
from storage.founding import clear_building_site, require_vault
from storage.keys import Keys, Secret, unwrap
from storage.lock import VaultLock
from storage.log import FOLDER_PREFIX, LARGE_COMMIT, Log
from storage.records import Record
from storage.rewrite import Rewrite
from storage.rows import Blob, BlobRemoval, Content, Copies, Copy, Entry, Erasure, Removal, Tombstone

# The vault is compacted only once it is well past these, so that the cost for each commit stays flat.
MOST_ROWS_FOR_EACH_KEPT, MOST_SMALL_FOLDS = 3, 64
SPARE_BYTES = 2**20


class Vault:
    """Not thread-safe. One process at a time may have a vault open."""

    def __init__(self, folder: Path, lock: VaultLock, log: Log, rows: Iterable[Content]) -> None:
        self.folder = folder
        self._lock = lock
        self._open_log: Log | None = log
        self._contents = Contents(rows)
        self._blob_folder = BlobFolder(folder)
        self._rewrite: Rewrite | None = None
        self._settled = False

    @classmethod
    def open(cls, folder: Path, secret: Secret) -> Self:
        """Finishes an erasure that was interrupted."""
        require_vault(folder)
        lock = VaultLock(folder)
        try:
            vault = cls(folder, lock, *Log.open(folder, unwrap(keyfiles.read(folder), secret)))
            clear_building_site(folder)
            with suppress(WriteFailed, NotTidied):  # a full disk must not shut the user out. `check` tells
                while vault.awaits_purge:
                    vault.purge_some()
        except BaseException:
            lock.release()
            raise
        return vault

    def close(self) -> None:
        """Lets go of the keys, and of all that they opened."""
        self._open_log, self._rewrite, self._contents = None, None, Contents()
        self._lock.release()

    @property
    def is_open(self) -> bool:
        return self._open_log is not None

    @property
    def keys(self) -> Keys:
        return self._log.keys

    @property
    def entries(self) -> Mapping[str, Entry]:
        """By record id, in the order of first commit."""
        return self._contents.entries

    @property
    def blobs(self) -> Mapping[str, Blob]:
        return self._contents.blobs

    @property
    def copies(self) -> Sequence[Copy]:
        return self._contents.copies

    @property
    def awaits_purge(self) -> bool:
        """Whether erased records, or the keys of an earlier generation, may still be on the disk."""
        return self._contents.awaits_purge or keyfiles.is_switching(self.folder) or bool(self._stale_generations())

    def commit(self, changes: Sequence[Entry | Removal | Copies]) -> None:
        """Stores all of `changes` or none. An entry with a known record id supersedes the old one."""
        if self._is_due_to_compact() and self._has_room_to_rewrite():
            with suppress(NotTidied):
                self._rewrite_at_once(self.keys.next_generation())
        self._commit(changes)

    def erase(
        self, ids: Collection[str], revised: Sequence[Entry] = (), banned: Iterable[Record] = (), *, mark: bool = True
    ) -> None:
        """In one atomic step, stores `revised` and drops `ids`. Their rows are on the disk while `awaits_purge`.

        The wording of `banned` is recognised from now on, whatever its time. Without `mark`, `ids` leave no tombstones.
        """
        if not self._has_room_to_rewrite():
            raise VaultError("Forgetting rewrites the vault, and the disk has no room for that. Nothing was erased.")
        self._drop_rewrite()  # it may have copied them already
        tombstones = {stone for id_ in ids if mark for stone in self.keys.tombstones_of(self.entries[id_].record)}
        tombstones.update(map(self.keys.ban_on, banned))
        # What is left of an erased record is in the same copies as that record.
        oldest = min((self.entries[id_].copies_before for id_ in ids), default=None)
        self._commit([*revised, *tombstones, Erasure(tuple(ids))], oldest)

    def purge_some(self) -> tuple[int, int]:
        """One step of moving the survivors under a new data key. Returns how many rows are done, and of how many."""
        if self._contents.awaits_purge:
            return self._rewrite_some(self.keys.next_generation())
        with self._writing():
            return 0, 0

    def change_secrets(self, passphrase: str, recovery_code: str) -> None:
        """Replaces the master key and the data key too, so that no old key file opens anything written later."""
        if not self._has_room_to_rewrite():
            raise VaultError("A new passphrase rewrites the vault, and the disk has no room for that.")
        self._rewrite_at_once(self.keys.with_secrets(passphrase, recovery_code))

    @property
    def has_tombstones(self) -> bool:
        return bool(self._contents.tombstones)

    def was_erased(self, record: Record) -> bool:
        tombstones = self._contents.tombstones
        return bool(tombstones) and not tombstones.isdisjoint(self.keys.tombstones_of(record))

    def is_banned(self, record: Record) -> bool:
        tombstones = self._contents.tombstones
        return bool(tombstones) and self.keys.ban_on(record) in tombstones

    def add_tombstones(self, tombstones: Iterable[Tombstone]) -> int:
        """Takes on the tombstones of a vault with the same permanent key, and returns how many were new."""
        if new := set(tombstones) - self._contents.tombstones:
            self._commit([*new, *new])  # twice, as a rewrite keeps them
        return len(new)

    def put_blob(self, name: str, data: bytes, sources: Iterable[str] = ()) -> None:
        with self._writing():
            blob = self._blob_folder.write(name, data, tuple(sources))
        self._change_blobs([blob])

    def drop_blobs(self, names: Iterable[str]) -> None:
        if removals := [BlobRemoval(name) for name in names if name in self.blobs]:
            self._change_blobs(removals)

    def get_blob(self, name: str) -> bytes | None:
        return self._blob_folder.read(blob) if (blob := self._contents.blobs.get(name)) else None

    def check(self) -> list[str]:
        """What is wrong on the disk now. Opening the vault has verified every row."""
        twins = keyfiles.faulty_copies(self.folder, self.keys.wrapped)
        twins += [f"{self._log.folder.name}/{name}" for name in self._log.faulty_heads()]
        problems = [f"{name} is missing or altered. The next save mends it" for name in twins]
        problems += inventory.discrepancies(self._log.folder, self._log.head.files)
        for blob in self._contents.blobs.values():
            try:
                self._blob_folder.read(blob)
            except VaultDamaged as error:
                problems += error.damage
        unfinished = ["Forgotten records or old keys are still on the disk, which could not be written to"]
        return problems + unfinished * self.awaits_purge

    def own_files(self) -> list[Path]:
        """All that a copy needs, each made to agree with its twin if the disk has room for that."""
        with suppress(WriteFailed), self._writing():
            self._settle()
            self._log.tidy()
        twins = [*(self.folder / name for name in keyfiles.COPIES), *self._log.folder.glob("head.?")]
        tables = [self._log.folder / name for name in self._log.head.files]
        return [*twins, *tables, *map(self._blob_folder.path_of, self._contents.blobs.values())]

    @property
    def _log(self) -> Log:
        if not self._open_log:
            raise VaultError("The vault is closed.")
        return self._open_log

    def _commit(self, changes: Sequence[Content], inherited: int | None = None) -> None:
        stamped = [self._stamped(change, inherited) if isinstance(change, Entry) else change for change in changes]
        with self._writing():
            self._log.commit(stamped)
        self._contents.take_in(stamped)
        if self._rewrite:
            self._rewrite.add(stamped)

    def _change_blobs(self, changes: Sequence[Blob | BlobRemoval]) -> None:
        self._commit(changes)
        with self._writing():
            self._blob_folder.keep_only(self._contents.blobs.values())

    def _stamped(self, entry: Entry, inherited: int | None) -> Entry:
        known = self.entries.get(entry.record.id)
        if known and known.record.text == entry.record.text:
            return replace(entry, copies_before=known.copies_before)
        if inherited is not None:
            return replace(entry, copies_before=inherited)
        # What was forgotten and is now imported again may be in any copy.
        is_new = self.copies and not self.was_erased(entry.record)
        return replace(entry, copies_before=self.copies[-1].number if is_new else 0)

    def _is_due_to_compact(self) -> bool:
        if not self._log.is_due_to_fold or self._rewrite:
            return False
        kept = len(self._contents)
        mostly_superseded = self._log.head.rows > MOST_ROWS_FOR_EACH_KEPT * kept
        return mostly_superseded or self._log.folds >= MOST_SMALL_FOLDS + kept // LARGE_COMMIT

    def _rewrite_at_once(self, keys: Keys) -> None:
        self._drop_rewrite()
        try:
            while self.keys != keys:
                self._rewrite_some(keys)
        finally:
            self._drop_rewrite()  # a later purge must not finish a change that was given up

    def _rewrite_some(self, keys: Keys) -> tuple[int, int]:
        """`keys` are for a rewrite that has yet to begin."""
        with self._writing():
            rewrite = self._rewrite = self._rewrite or Rewrite(self.folder, keys, self._contents.as_rows())
            rewrite.step()
            if rewrite.done < rewrite.total:
                return rewrite.done, rewrite.total
            keyfiles.switch(self.folder, rewrite.log.keys.wrapped)
            self._open_log, self._rewrite, self._contents.awaits_purge = rewrite.log, None, False
        try:
            self._settled = False
            self._settle()
        except OSError as error:
            raise NotTidied(error) from error
        return rewrite.done, rewrite.total

    def _drop_rewrite(self) -> None:
        if self._rewrite:
            self._rewrite, self._settled = None, False

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A failed write may leave anything half done, so the disk is made to agree with memory before the next."""
        self._log  # noqa: B018 (it refuses once the vault is closed)
        self._lock.require_held()
        try:
            if not self._settled:
                self._settle()
            yield
        except BaseException as error:
            self._rewrite, self._settled = None, False
            with suppress(OSError):
                self._settle()
            if isinstance(error, OSError):
                raise WriteFailed(error) from error
            raise

    def _settle(self) -> None:
        keyfiles.settle(self.folder, self.keys.wrapped)
        for folder in self._stale_generations():
            files.remove_tree(folder)
        self._blob_folder.keep_only(self._contents.blobs.values())
        self._settled = True

    def _stale_generations(self) -> list[Path]:
        in_use = (self._log.folder, self._rewrite and self._rewrite.log.folder)
        numbered = (path for path in self.folder.iterdir() if re.fullmatch(rf"{FOLDER_PREFIX}\d+", path.name))
        return [folder for folder in numbered if folder not in in_use]

    def _has_room_to_rewrite(self) -> bool:
        size = sum(file.stat().st_size for file in self._log.folder.glob("*/data/*"))
        return shutil.disk_usage(self.folder).free > size + SPARE_BYTES
