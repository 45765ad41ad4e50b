"""The vault and its index, kept in step, for any thread to use."""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence
from threading import Event, RLock

from assistant.recall.index import Index
from assistant.recall.ranking import Hit, rank
from assistant.recall.vectors import Recallable, embed
from assistant.terms import forget_stems
from models.encoders import Embedder
from storage.records import Fact, Message, R, Record, Summary, of_kind
from storage.rows import Entry
from storage.vault import Vault


class Memory:
    def __init__(self, vault: Vault, embedder: Embedder) -> None:
        self._vault = vault
        self._embedder = embedder
        self._index: Index | None = None
        self._replaced = _replaced_by(vault.entries.values())
        self.lock = RLock()  # hold it to read and then write as one step
        self.revision = 0

    def get(self, record_id: str | None) -> Record | None:
        with self.lock:
            entry = self._vault.entries.get(record_id or "")
        return entry.record if entry else None

    def records(self) -> list[Record]:
        with self.lock:
            return [entry.record for entry in self._vault.entries.values()]

    def live(self, kind: type[R]) -> list[R]:
        """The live records of one kind, oldest first."""
        return sorted(filter(self.is_live, of_kind(self.records(), kind)), key=lambda record: record.at)

    def is_live(self, record: Record) -> bool:
        """False for what an edit or a retry has replaced, what rests on that, and facts that no longer hold."""
        match record:
            case Message():
                return record.id not in self._replaced and record.parent not in self._replaced
            case Fact():
                return record.status == "current"
            case Summary():
                return self._replaced.isdisjoint(record.sources)
        return True

    def search(self, text: str, limit: int, accept: Callable[[Record], bool]) -> list[Hit]:
        vector = self._embedder.query(text)
        with self.lock:
            ranked = rank(self.build_index(), text, vector)
            hits = (Hit(self._vault.entries[id_].record, passage, score) for id_, passage, score in ranked)
            return list(
                itertools.islice((hit for hit in hits if self.is_live(hit.record) and accept(hit.record)), limit)
            )

    def build_index(self) -> Index:
        with self.lock:
            if self._index is None:
                self._index = Index(self._embedder.name, self._vault.entries.values())
            return self._index

    def save(self, records: Sequence[Record]) -> None:
        """Commits at once, without waiting for the embedder. Keywords find the records until `add_vectors` runs."""
        with self.lock:
            self._commit([self._entry_for(record) for record in records])

    def save_derived(self, records: Sequence[Record], basis: Collection[Record]) -> bool:
        """Commits `records` with their vectors, unless any of `basis` was changed or forgotten meanwhile."""
        entries = embed(records, self._embedder)
        with self.lock:
            unchanged = all(self.get(record.id) == record and record.id not in self._replaced for record in basis)
            if unchanged:
                self._commit(entries)
        return unchanged

    def lacking_vectors(self) -> list[Record]:
        with self.lock:
            return [
                entry.record
                for entry in self._vault.entries.values()
                if isinstance(entry.record, Recallable)
                and not (entry.embedding and entry.embedding.embedder == self._embedder.name)
            ]

    def add_vectors(self, records: Sequence[Record], stop: Event | None = None) -> None:
        entries = embed(records, self._embedder, stop)
        with self.lock:
            self._commit([entry for entry in entries if self.get(entry.record.id) == entry.record])

    def erase(self, ids: Collection[str], revised: Sequence[Record]) -> None:
        with self.lock:
            try:
                self._vault.erase(ids, [self._entry_for(record) for record in revised])
            finally:  # it may have taken effect, and failed only while tidying up
                self._index = None
                self._replaced = _replaced_by(self._vault.entries.values())
                self.revision += 1
                forget_stems()

    def was_erased(self, record: Record) -> bool:
        return self._vault.was_erased(record)

    def check(self) -> list[str]:
        with self.lock:
            return self._vault.check()

    def close(self) -> None:
        with self.lock:
            self._vault.close()

    def _entry_for(self, record: Record) -> Entry:
        """A revision that leaves the text alone keeps its vectors."""
        known = self._vault.entries.get(record.id)
        return Entry(record, known.embedding if known and known.record.text == record.text else None)

    def _commit(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        self._vault.commit(entries)
        self._replaced |= _replaced_by(entries)
        self.revision += 1
        if self._index:
            for entry in entries:
                self._index.put(entry)


def _replaced_by(entries: Iterable[Entry]) -> set[str]:
    records = (entry.record for entry in entries)
    return {record.replaces for record in records if isinstance(record, Message) and record.replaces}
