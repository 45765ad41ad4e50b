"""What the head notes of the rows that protect something, so that salvage can tell whether a lost row was one."""

import hashlib
from collections.abc import Sequence

from msgspec import Struct

from storage.rows import Blob, BlobRemoval, Content, Entry, Erasure, Tombstone

SUM_BYTES = 6  # every reader of JSON keeps such a number exactly
SUM_LIMIT = 256**SUM_BYTES


class Safeguards(Struct, frozen=True):
    marks: int = 0  # the sum of `_weight` over the entries that are marked private
    tombstones: int = 0  # how many different ones there are
    erasures: int = 0
    blobs: dict[str, Blob] = {}  # those without sources, such as the list of clients

    def after(self, contents: Sequence[Content], new_tombstones: int) -> "Safeguards":
        marks, erasures, blobs = self.marks, self.erasures, dict(self.blobs)
        for content in contents:
            match content:
                case Entry(record=record) if getattr(record, "private", False):
                    marks += _weight(record.id)
                case Erasure():
                    erasures += 1
                case Blob(sources=()):
                    blobs[content.name] = content
                case Blob() | BlobRemoval():
                    blobs.pop(content.name, None)
        return Safeguards(marks % SUM_LIMIT, self.tombstones + new_tombstones, erasures, blobs)


class Doubts(Struct, frozen=True):
    """What the lost rows may have protected."""

    unmarked: str | None = None  # the id of the one record whose private mark was lost
    marks: bool = False  # private marks were lost, or may have been, and nothing tells whose
    tombstones: bool = False
    erasure: bool = False
    blobs: bool = False


def doubts_about(surviving: Sequence[Content], expected: Safeguards | None) -> Doubts:
    """Compares the rows that are left with what the head expects. Without `expected`, everything is in doubt."""
    if not expected:
        return Doubts(marks=True, tombstones=True, erasure=True, blobs=True)
    found = Safeguards().after(surviving, len({content for content in surviving if isinstance(content, Tombstone)}))
    missing = (expected.marks - found.marks) % SUM_LIMIT
    ids = (content.record.id for content in surviving if missing and isinstance(content, Entry))
    unmarked = next((id_ for id_ in ids if _weight(id_) == missing), None)
    return Doubts(
        unmarked,
        marks=bool(missing) and not unmarked,
        tombstones=found.tombstones < expected.tombstones,
        erasure=found.erasures < expected.erasures,
    )


def _weight(record_id: str) -> int:
    return int.from_bytes(hashlib.sha256(record_id.encode()).digest()[:SUM_BYTES])
