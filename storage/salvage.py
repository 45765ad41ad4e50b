"""Reads all that is still readable from a damaged vault. It needs a key file, but no head and no LanceDB."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from storage import files, keyfiles
from storage.blobs import BlobFolder
from storage.contents import Contents
from storage.errors import VaultDamaged
from storage.frames import frames_in, unframed
from storage.head import read_copies
from storage.keys import Keys, unwrap
from storage.log import folder_of
from storage.records import Record
from storage.rows import Entry, Row


class Gap(Struct, frozen=True):
    """Consecutive rows that are lost, and the nearest records that were saved before and after them."""

    rows: int
    after: Record | None
    before: Record | None


class Salvage(NamedTuple):
    keys: Keys
    contents: Contents
    gaps: list[Gap]
    end_is_known: bool  # without a head, nothing tells whether rows are missing at the end
    lost_blobs: list[str]


def salvage(vault_folder: Path, secret: str) -> Salvage:
    keys = unwrap(keyfiles.read(vault_folder), secret)
    folder = folder_of(vault_folder, keys)
    found = {
        frame.id: row
        for file in folder.glob("*/data/*")
        for frame in frames_in(files.read_around_bad_sectors(file))
        if (row := unframed(frame, keys))
    }
    rows = sorted(found.values(), key=lambda row: row.position)
    committed = [head.rows for head in read_copies(folder, keys).values() if head]
    contents = Contents(row.content for row in rows)
    lost_blobs = [name for name in contents.blobs if not _has_blob(vault_folder, contents, name)]
    for name in lost_blobs:
        del contents.blobs[name]
    return Salvage(keys, contents, list(_gaps(rows, max(committed, default=0), contents)), bool(committed), lost_blobs)


def _has_blob(vault_folder: Path, contents: Contents, name: str) -> bool:
    try:
        BlobFolder(vault_folder).read(contents.blobs[name])
    except VaultDamaged:
        return False
    return True


def _gaps(rows: Sequence[Row], committed: int, contents: Contents) -> Iterator[Gap]:
    def nearest_record(places: range) -> Record | None:
        entries = (rows[place].content for place in places)
        shown = (entry.record for entry in entries if isinstance(entry, Entry) and entry.record.id in contents.entries)
        return next((record for record in shown if record.kind not in ("checkpoint", "change")), None)

    positions = [-1, *(row.position for row in rows), committed]
    for place, (last, following) in enumerate(itertools.pairwise(positions)):
        if following > last + 1:
            neighbours = map(nearest_record, (range(place - 1, -1, -1), range(place, len(rows))))
            yield Gap(following - last - 1, *neighbours)
