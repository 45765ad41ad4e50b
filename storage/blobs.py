"""Large objects, as files of sealed chunks. Each file has its own key, which only its row holds."""

import secrets
from collections.abc import Collection, Iterator
from pathlib import Path

from storage import files
from storage.errors import VaultDamaged
from storage.rows import Blob
from storage.sealing import OVERHEAD_BYTES, new_key, seal, unseal

CHUNK_BYTES = 2**20


class BlobFolder:
    def __init__(self, vault_folder: Path) -> None:
        self._folder = vault_folder / "blobs"

    def path_of(self, blob: Blob) -> Path:
        return self._folder / blob.file

    def write(self, name: str, data: bytes, sources: tuple[str, ...]) -> Blob:
        blob = Blob(name, secrets.token_hex(16), new_key(), sources)
        files.make_folder(self._folder)
        files.write(self.path_of(blob), _sealed_chunks(blob, data))
        files.sync_folder(self._folder)
        files.sync_folder(self._folder.parent)
        return blob

    def read(self, blob: Blob) -> bytes:
        sealed = files.read(self.path_of(blob)) or b""
        starts = range(0, len(sealed) or 1, CHUNK_BYTES + OVERHEAD_BYTES)
        data = bytearray()
        for index, start in enumerate(starts):
            chunk = unseal(blob.key, sealed[start : start + starts.step], _label(blob, index, len(starts)))
            if chunk is None:
                raise VaultDamaged(f"{self._folder.name}/{blob.file} ({blob.name}) is missing, cut short or altered")
            data += chunk
        return bytes(data)

    def keep_only(self, blobs: Collection[Blob]) -> None:
        wanted = {blob.file for blob in blobs}
        for name in files.names_in(self._folder):
            if name not in wanted:
                (self._folder / name).unlink()


def _sealed_chunks(blob: Blob, data: bytes) -> Iterator[bytes]:
    starts = range(0, len(data) or 1, CHUNK_BYTES)
    for index, start in enumerate(starts):
        yield seal(blob.key, data[start : start + CHUNK_BYTES], _label(blob, index, len(starts)))


def _label(blob: Blob, index: int, count: int) -> str:
    """Binds a chunk to its place and to the file's length, so none can be moved or dropped."""
    return f"dormouse/blob/{blob.file}/{index}/{count}"
