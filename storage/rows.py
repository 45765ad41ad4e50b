"""What can lie inside one sealed row."""

from msgspec import Struct

from storage.records import Record, Time


class Embedding(Struct, frozen=True):
    """One vector for each passage of a record's text, as little-endian 16-bit floats."""

    embedder: str
    passages: tuple[tuple[int, int], ...]
    vectors: bytes


class Entry(Struct, frozen=True, tag="entry"):
    """A record, and its vectors once it has any. A later entry with the same record id supersedes it."""

    record: Record
    embedding: Embedding | None = None
    copies_before: int = 0  # how many copies of the vault had been made when its text was stored


class Removal(Struct, frozen=True, tag="removal"):
    """Drops a derived record. Its old row stays until the vault is next rewritten."""

    id: str


class Erasure(Struct, frozen=True, tag="erasure"):
    """Drops records and the blobs made from them, and demands that the vault be rewritten under a new key."""

    ids: tuple[str, ...]


class Tombstone(Struct, frozen=True, tag="tombstone"):
    """A keyed hash by which a forgotten record is recognised when it is imported again."""

    mark: bytes


class Blob(Struct, frozen=True, tag="blob"):
    """A large object in a file beside the table. A later blob with the same name supersedes it."""

    name: str
    file: str
    key: bytes
    sources: tuple[str, ...]


class BlobRemoval(Struct, frozen=True, tag="blob_removal"):
    name: str


class Copy(Struct, frozen=True):
    """A backup, or another vault that was once this one. Forgetting cannot reach it."""

    number: int
    path: str
    at: Time
    is_backup: bool
    scheduled: bool = False


class Copies(Struct, frozen=True, tag="copies"):
    """All that are known, oldest first. A later list supersedes it."""

    known: tuple[Copy, ...]


Content = Entry | Removal | Erasure | Tombstone | Blob | BlobRemoval | Copies


class Row(Struct, frozen=True):
    position: int
    commit: int
    content: Content
