"""The sealed head, kept twice, which says exactly which rows and files are committed."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from storage import files
from storage.errors import VaultDamaged
from storage.keys import Keys
from storage.safeguards import Safeguards
from storage.sealing import seal, unseal

COPIES = ("head.a", "head.b")


class Head(Struct, frozen=True):
    commits: int = 0
    rows: int = 0
    digest: bytes = bytes(32)
    folded: int = 0  # the rows of so many commits lie in the main table, and later ones in the recent one
    files: dict[str, str] = {}  # the SHA-256 of each file that the tables need
    safeguards: Safeguards | None = None  # None in a vault that was last written by an earlier release

    def after(self, row_ids: Sequence[bytes]) -> "Head":
        digest = self.digest
        for row_id in row_ids:
            digest = hashlib.sha256(digest + row_id).digest()
        return replace(self, commits=self.commits + 1, rows=self.rows + len(row_ids), digest=digest)

    def after_folding(self) -> "Head":
        return replace(self, folded=self.commits)


def read_copies(folder: Path, keys: Keys) -> dict[str, Head | None]:
    opened = {name: unseal(keys.data, files.read(folder / name) or b"", keys.label("head")) for name in COPIES}
    return {name: msgspec.json.decode(data, type=Head) if data else None for name, data in opened.items()}


def read_head(folder: Path, keys: Keys) -> Head:
    intact = [head for head in read_copies(folder, keys).values() if head]
    if not intact:
        raise VaultDamaged(f"neither {' nor '.join(COPIES)} in {folder.name} can be read")
    head = max(intact, key=lambda head: head.commits)
    # Earlier releases listed `._*` files too.
    return replace(head, files={name: digest for name, digest in head.files.items() if not files.is_companion(name)})


def write_head(folder: Path, keys: Keys, head: Head) -> None:
    box = seal(keys.data, msgspec.json.encode(head), keys.label("head"))
    # Both are written before either counts, so that a full disk fails the commit as a whole.
    for name in COPIES:
        files.write(folder / f"{name}.tmp", [box])
    for name in COPIES:
        files.rename(folder / f"{name}.tmp", folder / name)
    files.sync_folder(folder)
