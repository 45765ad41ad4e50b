"""What can lie inside one sealed row."""

from msgspec import Struct

from storage.records import Record


class Embedding(Struct, frozen=True):
    """One vector for each passage of a record's text, as little-endian 16-bit floats."""

    embedder: str
    passages: tuple[tuple[int, int], ...]
    vectors: bytes


class Entry(Struct, frozen=True, tag="entry"):
    """A record, and its vectors once it has any. A later entry with the same record id supersedes it."""

    record: Record
    embedding: Embedding | None = None


class Tombstone(Struct, frozen=True, tag="tombstone"):
    """A keyed hash by which a forgotten record is recognised when it is imported again."""

    mark: bytes


class Blob(Struct, frozen=True, tag="blob"):
    """A large object in a file beside the table. A later blob with the same name supersedes it."""

    name: str
    file: str
    key: bytes
    sources: tuple[str, ...]


class Removal(Struct, frozen=True, tag="removal"):
    """Drops a derived record. Unlike erasing, it leaves the old row until the next compaction."""

    id: str


Content = Entry | Removal | Tombstone | Blob


class Row(Struct, frozen=True):
    position: int
    commit: int
    content: Content
