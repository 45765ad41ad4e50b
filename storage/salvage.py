"""Reads all that is still readable from a damaged vault. It needs a key file, but no head and no LanceDB."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from storage import files, keyfiles
from storage.blobs import BlobFolder
from storage.contents import Contents
from storage.errors import VaultDamaged
from storage.frames import frames_in, unframed
from storage.head import Head, read_copies
from storage.keys import Keys, unwrap
from storage.log import folder_of
from storage.records import Record
from storage.rows import Entry, Row, Tombstone
from storage.safeguards import Doubts, Safeguards, doubts_about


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
    doubts: Doubts


def salvage(vault_folder: Path, secret: str) -> Salvage:
    keys = unwrap(keyfiles.read(vault_folder), secret)
    folder = folder_of(vault_folder, keys)
    found = {
        frame.id: row
        for file in folder.glob("*/data/*")
        if not files.is_companion(file.name)
        for frame in frames_in(files.read_around_bad_sectors(file))
        if (row := unframed(frame, keys))
    }
    rows = sorted(found.values(), key=lambda row: row.position)
    head = max(filter(None, read_copies(folder, keys).values()), key=lambda head: head.commits, default=None)
    contents = Contents(row.content for row in rows)
    gaps = list(_gaps(rows, head.rows if head else 0, contents))
    doubts = Doubts()
    if gaps or not head:
        safeguards = _safeguards_of(head, rows)
        doubts = doubts_about([row.content for row in rows if head and row.position < head.rows], safeguards)
        # The rows of a forgetting are there until its purge, and any of them may be the lost one.
        unfinished = contents.awaits_purge or (doubts.erasure and bool(safeguards or _may_lack_an_erasure(rows, head)))
        doubts = replace(doubts, erasure=unfinished)
        if head and safeguards:
            # Blobs without sources are in the head too. Only a commit that never finished can be newer.
            contents.blobs = {name: blob for name, blob in contents.blobs.items() if blob.sources}
            contents.take_in([*safeguards.blobs.values(), *(row.content for row in rows if row.position >= head.rows)])
    lost_blobs = [name for name in contents.blobs if not _has_blob(vault_folder, contents, name)]
    for name in lost_blobs:
        del contents.blobs[name]
    return Salvage(keys, contents, gaps, bool(head), lost_blobs, doubts)


def _safeguards_of(head: Head | None, rows: Sequence[Row]) -> Safeguards | None:
    """Returns what the head expects, or None if rows are lost that the head is too old to know of."""
    if not head:
        return None
    later = {row.position for row in rows if row.position >= head.rows}
    return head.safeguards if later == set(range(head.rows, head.rows + len(later))) else None


def _may_lack_an_erasure(rows: Sequence[Row], head: Head | None) -> bool:
    """Whether a row may be lost right after a tombstone, which is where an erasure lies."""
    known = {*(row.position for row in rows), head.rows if head else -1}
    return any(isinstance(row.content, Tombstone) and row.position + 1 not in known for row in rows)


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
