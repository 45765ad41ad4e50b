"""One process at a time. It is the operating system's lock, so it ends with its process, however that ends."""

import os
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from storage import files
from storage.errors import VaultError, VaultInUse


class VaultLock:
    def __init__(self, vault_folder: Path) -> None:
        files.make_folder(vault_folder.parent)
        self._path = vault_folder.with_name(f"{vault_folder.name}.lock")
        self._lock = FileLock(self._path, mode=0o600, blocking=False, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout as error:
            raise VaultInUse from error
        self._file = self._path.stat()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def release(self) -> None:
        self._lock.release()

    def require_held(self) -> None:
        """Once someone deletes the file, a second process can lock a new one, and the two must not both write."""
        if not (self._path.exists() and os.path.samestat(self._file, self._path.stat())):
            raise VaultError(f"{self._path} was deleted while in use, so nothing more is saved. Start Dormouse again.")
