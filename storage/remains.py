"""Salvaged contents, behind the methods by which an open vault is read."""

from collections.abc import Collection
from pathlib import Path

from storage.blobs import BlobFolder
from storage.keys import Keys
from storage.rows import Tombstone
from storage.salvage import Salvage
from storage.vault import Vault


class Remains(Vault):
    """What is readable of a vault that may be damaged. Holds no lock, and refuses writes as a closed vault does."""

    def __init__(self, folder: Path, salvaged: Salvage) -> None:
        self.folder = folder
        self.salvaged = salvaged
        self._contents = salvaged.contents
        self._blob_folder = BlobFolder(folder)
        self._open_log = None

    @property
    def keys(self) -> Keys:
        return self.salvaged.keys

    @property
    def tombstones(self) -> Collection[Tombstone]:
        return self._contents.tombstones
