"""What a vault's rows come to, once each has been applied in order."""

from collections.abc import Iterable

from storage.rows import Blob, BlobRemoval, Content, Copies, Copy, Entry, Erasure, Removal, Tombstone


class Contents:
    def __init__(self, rows: Iterable[Content] = ()) -> None:
        self.entries: dict[str, Entry] = {}
        self.tombstones: set[Tombstone] = set()
        self.blobs: dict[str, Blob] = {}
        self.copies: tuple[Copy, ...] = ()
        self.awaits_purge = False  # whether the rows still hold something that was erased
        self.take_in(rows)

    def __len__(self) -> int:
        return len(self.entries) + 2 * len(self.tombstones) + len(self.blobs)

    def take_in(self, rows: Iterable[Content]) -> None:
        for content in rows:
            match content:
                case Entry():
                    self.entries[content.record.id] = content
                case Removal():
                    self.entries.pop(content.id, None)
                case Erasure():
                    self._erase(set(content.ids))
                case Tombstone():
                    self.tombstones.add(content)
                case Blob():
                    self.blobs[content.name] = content
                case BlobRemoval():
                    self.blobs.pop(content.name, None)
                case Copies():
                    self.copies = content.known

    def as_rows(self) -> list[Content]:
        """Returns the fewest rows that come to the same, except that each tombstone comes twice, far apart.

        Nothing else tells what a lost tombstone stood for.
        """
        copies = [Copies(self.copies)] if self.copies else []
        return [*self.tombstones, *self.entries.values(), *self.blobs.values(), *copies, *self.tombstones]

    def _erase(self, ids: set[str]) -> None:
        for id_ in ids:
            self.entries.pop(id_, None)
        # A source that was merely removed before can no longer be forgotten, so what was made from it goes now.
        self.blobs = {name: blob for name, blob in self.blobs.items() if self.entries.keys() >= set(blob.sources)}
        self.awaits_purge = True
