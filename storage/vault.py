"""An open vault: all its records in memory, and every change to them durable before it is acknowledged."""

import hmac
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path
from typing import Self

import msgspec
from filelock import BaseFileLock, FileLock, Timeout

from storage import files, keyfiles
from storage.blobs import BlobFolder
from storage.errors import VaultDamaged, VaultError, VaultInUse, WriteFailed
from storage.keys import create_keys, new_recovery_code, unwrap
from storage.log import FOLDER_PREFIX, Log
from storage.records import Record
from storage.rows import Blob, Content, Entry, Removal, Tombstone

# Superseded rows are dropped only once they are most of the log, so that the cost for each commit stays flat.
MOST_ROWS_FOR_EACH_KEPT = 3
SPARE_BYTES = 2**20


class Vault:
    """Not thread-safe. One process at a time may have a vault open."""

    def __init__(self, folder: Path, lock: BaseFileLock, log: Log, contents: Iterable[Content]) -> None:
        self.folder = folder
        self._lock = lock
        self._log = log
        self._blob_folder = BlobFolder(folder / "blobs")
        self._settled = False
        self._entries: dict[str, Entry] = {}
        self._tombstones: set[Tombstone] = set()
        self._blobs: dict[str, Blob] = {}
        self._take_in(contents)

    @staticmethod
    def exists(folder: Path) -> bool:
        return folder.is_dir() and any(folder.iterdir())

    @classmethod
    def require(cls, folder: Path) -> None:
        if not cls.exists(folder):
            raise VaultError(f"There is no vault in {folder} yet. Run `dormouse` or `dormouse init`.")

    @classmethod
    def create(cls, folder: Path, passphrase: str, recovery_code: str | None = None) -> str:
        """Makes an empty vault, and returns its recovery code."""
        recovery_code = recovery_code or new_recovery_code()
        files.make_folder(folder.parent)
        lock = _acquire_lock(folder)
        try:
            if cls.exists(folder):
                raise VaultError(f"There is a vault in {folder} already.")
            keys = create_keys(passphrase, recovery_code)
            draft = folder.with_name(f"{folder.name}.new")
            shutil.rmtree(draft, ignore_errors=True)
            files.make_folder(draft)
            Log.create(draft, keys, [])
            keyfiles.settle(draft, keys.wrapped)
            files.rename(draft, folder)
            files.sync_folder(folder.parent)
        except OSError as error:
            raise WriteFailed(error) from error
        finally:
            lock.release()
        return recovery_code

    @classmethod
    def open(cls, folder: Path, secret: str) -> Self:
        """`secret` is the passphrase or the recovery code."""
        cls.require(folder)
        lock = _acquire_lock(folder)
        try:
            vault = cls(folder, lock, *Log.open(folder, unwrap(keyfiles.read(folder), secret)))
            if keyfiles.is_switching(folder) or vault._stale_generations():
                with vault._writing():
                    pass  # finishes, or undoes, an interrupted erase
        except BaseException:
            lock.release()
            raise
        return vault

    def close(self) -> None:
        self._lock.release()

    @property
    def entries(self) -> Mapping[str, Entry]:
        """By record id, in the order of first commit."""
        return self._entries

    def commit(self, entries: Sequence[Entry | Removal]) -> None:
        """Stores all of `entries` or none. One with a known record id supersedes the old one."""
        kept = len(self._entries) + len(self._tombstones) + len(self._blobs)
        mostly_superseded = self._log.head.rows > MOST_ROWS_FOR_EACH_KEPT * kept
        if self._log.is_due_to_fold and mostly_superseded and self._has_room_to_reseal():
            self._reseal([*self._entries.values(), *self._tombstones, *self._blobs.values()])
        with self._writing():
            self._log.commit(entries)
        self._take_in(entries)

    def erase(self, ids: Collection[str], revised: Sequence[Entry] = ()) -> None:
        """In one atomic step, stores `revised` and makes `ids`, and the blobs made from them, unrecoverable."""
        doomed = set(ids)
        entries = {id_: entry for id_, entry in self._entries.items() if id_ not in doomed}
        entries |= {entry.record.id: entry for entry in revised}
        tombstones = self._tombstones | {self._tombstone(self._entries[id_].record) for id_ in doomed}
        blobs = [blob for blob in self._blobs.values() if doomed.isdisjoint(blob.sources)]
        if not self._has_room_to_reseal():
            raise VaultError("Forgetting rewrites the vault, and the disk has no room for that. Nothing was erased.")
        self._reseal([*entries.values(), *tombstones, *blobs])

    def was_erased(self, record: Record) -> bool:
        return self._tombstone(record) in self._tombstones

    def put_blob(self, name: str, data: bytes, sources: Iterable[str] = ()) -> None:
        with self._writing():
            blob = self._blob_folder.write(name, data, tuple(sources))
            self._log.commit([blob])
            self._take_in([blob])
            self._blob_folder.keep_only(self._blobs.values())

    def get_blob(self, name: str) -> bytes | None:
        return self._blob_folder.read(self._blobs[name]) if name in self._blobs else None

    def check(self) -> list[str]:
        """Damage that does not stop the vault from opening. Opening it has verified every row."""
        copies = keyfiles.faulty_copies(self.folder, self._log.keys.wrapped)
        copies += [f"{self._log.folder.name}/{name}" for name in self._log.faulty_heads()]
        problems = [f"{name} is missing or altered. Its twin is intact, and the next save mends it." for name in copies]
        for blob in self._blobs.values():
            try:
                self._blob_folder.read(blob)
            except VaultDamaged as error:
                problems.append(f"{error.damage}.")
        return problems

    def _reseal(self, contents: Sequence[Content]) -> None:
        """Moves `contents` to a new table under a new data key, and destroys the old key and table."""
        with self._writing():
            log = Log.create(self.folder, self._log.keys.next_generation(), contents)
            keyfiles.switch(self.folder, log.keys.wrapped)
            self._log, self._entries, self._tombstones, self._blobs = log, {}, set(), {}
            self._take_in(contents)
            self._settle()

    def _take_in(self, contents: Iterable[Content]) -> None:
        for content in contents:
            match content:
                case Entry():
                    self._entries[content.record.id] = content
                case Removal():
                    self._entries.pop(content.id, None)
                case Tombstone():
                    self._tombstones.add(content)
                case Blob():
                    self._blobs[content.name] = content

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A failed write may leave anything half done, so the next one first makes the disk agree with memory."""
        if not self._lock.is_locked:
            raise VaultError("The vault is closed.")
        try:
            if not self._settled:
                self._settle()
            self._settled = False
            yield
            self._settled = True
        except OSError as error:
            raise WriteFailed(error) from error

    def _settle(self) -> None:
        keyfiles.settle(self.folder, self._log.keys.wrapped)
        for folder in self._stale_generations():
            shutil.rmtree(folder)
        self._blob_folder.keep_only(self._blobs.values())

    def _stale_generations(self) -> list[Path]:
        return [folder for folder in self.folder.glob(f"{FOLDER_PREFIX}*") if folder != self._log.folder]

    def _has_room_to_reseal(self) -> bool:
        size = sum(file.stat().st_size for file in self._log.folder.glob("*/data/*"))
        return shutil.disk_usage(self.folder).free > size + SPARE_BYTES

    def _tombstone(self, record: Record) -> Tombstone:
        identity = msgspec.json.encode([record.kind, record.at.astimezone(UTC), record.text])
        return Tombstone(hmac.digest(self._log.keys.tombstone, identity, "sha256"))


def _acquire_lock(folder: Path) -> BaseFileLock:
    """An operating-system lock, which ends with its process."""
    lock = FileLock(folder.with_name(f"{folder.name}.lock"), mode=0o600, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise VaultInUse from error
    return lock
