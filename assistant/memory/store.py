"""Keeps the vault and its search index in step, for any thread to use."""

import heapq
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from threading import RLock
from typing import TypeVar, cast

import msgspec
from msgspec.structs import replace

from assistant.language.terms import forget_stems
from assistant.memory.index import Index
from assistant.memory.provenance import Successors, bequeathed, without
from assistant.memory.vectors import embed, needs_vectors, vectors_of
from models.encoders import Embedder, Vectors
from models.progress import Progress
from storage.errors import VaultDamaged
from storage.records import Disclosure, Fact, Insight, Message, Note, R, Record, Reminder, Summary, of_kind
from storage.rows import Entry, Removal
from storage.vault import Vault

T = TypeVar("T")
# A lock goes to whoever asks first. Without a pause, that is the thread that has just released the lock.
HANDOVER_SECONDS = 0.02


@dataclass
class Transaction:
    """The changes that `Memory.transaction` commits at its end. Until then, reads do not see the changes."""

    records: list[Record] = field(default_factory=list)
    removed: dict[str, str | None] = field(default_factory=dict)

    def save(self, records: Iterable[Record], removed: Successors | None = None) -> None:
        self.records += records
        self.removed |= removed or {}


class Memory:
    """The records of an open vault. Use `transaction` or `snapshot` when several calls must agree."""

    def __init__(self, vault: Vault, embedder: Embedder) -> None:
        self._vault = vault
        self._embedder = embedder
        self._lock = RLock()
        self._index: Index | None = None
        self._unindexed: str | None = None
        self._cached: dict[Callable[[Memory], object], object] = {}
        self.revision = 0
        self._reload()

    def get(self, record_id: str | None) -> Record | None:
        with self._lock:
            entry = self._vault.entries.get(record_id or "")
        return entry.record if entry else None

    def records(self) -> list[Record]:
        with self._lock:
            return [entry.record for entry in self._vault.entries.values()]

    def all(self, kind: type[R]) -> list[R]:
        """Returns the records of one kind, oldest first."""
        with self._lock:
            return sorted(of_kind(self._by_kind[kind].values(), kind), key=lambda record: record.at)

    def live(self, kind: type[R]) -> list[R]:
        return list(filter(self.is_live, self.all(kind)))

    def is_live(self, record: Record | None) -> bool:
        """Whether a record still counts.

        False for what an edit or a retry has replaced, for past or faded facts, and for what rests on such records.
        """
        match record:
            case Message():
                return not (record.replaced_in or record.id in self._replaced or record.parent in self._replaced)
            case Fact():
                return record.status == "current"
            case Note(done=True) | Note(replaced_in=str()) | Reminder(status="done" | "cancelled"):
                return False
            case Note() | Reminder():
                return self._replaced.isdisjoint(record.sources[:1])
            case Insight(verdict="rejected") | None:
                return False
            case Summary() | Insight():
                return all(self.is_live(self.get(source)) for source in record.sources)
        return True

    def once_held(self, fact: Fact) -> bool:
        """Whether a fact was ever true. False for a past fact that the user rejected, took back or put right."""
        if (later := self.get(fact.replaced_by)) and later.sources[:1] == fact.sources[:1]:
            return False
        tellings = (*fact.sources[:1], *fact.sources[fact.wording_sources :])
        return fact.verdict != "rejected" and any(self.is_live(self.get(source)) for source in tellings)

    def facts_of(self, message: Message | Note) -> list[Fact]:
        with self._lock:
            return of_kind(filter(None, map(self.get, self._built_index().facts_of(message.id))), Fact)

    def moment(self, said: Message | Fact) -> tuple[datetime, int]:
        """Returns a key that sorts by when things were said.

        Where a transcript gives a whole sitting the same time, the order of its messages decides.
        """
        with self._lock:
            index = self._built_index()
            sources = filter(None, map(self.get, said.sources)) if isinstance(said, Fact) else [said]
            rows = [row for message in sources if message.at == said.at for row in index.rows_of(message.id)[:1]]
            return said.at, max(rows, default=len(index.passages))

    def conversation(self, name: str) -> list[Message]:
        with self._lock:
            messages = of_kind(filter(None, map(self.get, self._said_in.get(name, ()))), Message)
        return sorted(filter(self.is_live, messages), key=lambda message: message.at)

    def latest(self, count: int, skipping: Collection[str] = ()) -> list[Message]:
        """Returns the `count` live messages that were stored last, the last first, without the ids `skipping`."""
        with self._lock:
            messages = (said for said in reversed(self._by_kind[Message].values()) if said.id not in skipping)
            return of_kind(itertools.islice(filter(self.is_live, messages), count), Message)

    def nearest(self, text: str, among: Sequence[R], limit: int) -> list[R]:
        """Returns the `limit` records of `among` that are closest to `text`, by meaning alone."""
        vector = self._embedder.query(text)
        with self._lock:
            index = self._built_index()
            similarity = index.vectors.similarities(vector, len(index.passages))
            return heapq.nlargest(limit, among, lambda record: similarity[index.rows_of(record.id)].max(initial=0))

    def vector_of(self, record: Record) -> Vectors:
        """Returns the vector of the record's first passage."""
        with self._lock:
            entry = self._vault.entries.get(record.id)
        if not (entry and entry.embedding and entry.embedding.embedder == self._embedder.name):
            [entry] = embed([record], self._embedder)
        assert entry.embedding
        vector: Vectors = vectors_of(entry.embedding)[0]
        return vector

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Lets the caller read and then write as one step. The changes are committed at the end, or not at all.

        Other threads wait meanwhile, so no model may run inside. Work that needs a model uses `save_derived`.
        """
        with self._lock:
            yield (transaction := Transaction())
            self.save(transaction.records, transaction.removed)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Keeps other threads from changing anything, so that several reads agree. No model may run inside."""
        with self._lock:
            yield

    @contextmanager
    def index(self) -> Iterator[Index]:
        """Lends the search index for the length of a snapshot. The first use builds the index."""
        with self._lock:
            yield self._built_index()

    def cached(self, compute: Callable[["Memory"], T]) -> T:
        """Returns `compute(self)`, which runs in a snapshot, and only once until the records or the index change.

        A new entry in the clients' log is no change, since every call by a client writes one.
        """
        with self._lock:
            if compute not in self._cached:
                self._cached[compute] = compute(self)
            return cast(T, self._cached[compute])

    def load_index(self) -> None:
        self._built_index()

    @contextmanager
    def not_yet_indexed(self, record_id: str) -> Iterator[None]:
        """Keeps a record out of the index during the block, so that it can be saved without swaying a search."""
        self._unindexed = record_id
        try:
            yield
        finally:
            with self._lock:
                self._unindexed = None
                self._cached.clear()
                if self._index and (entry := self._vault.entries.get(record_id)):
                    self._index.put(entry)

    def save(self, records: Sequence[Record], removed: Successors | None = None) -> None:
        """Commits the records without waiting for the embedder. Until `add_vectors` runs, only keywords find them."""
        with self._lock:
            self._commit([self._entry_for(record) for record in records], removed)

    def save_derived(
        self, records: Sequence[Record], basis: Collection[Record], removed: Successors | None = None
    ) -> bool:
        """Commits `records` with their vectors, and returns True.

        Commits nothing, and returns False, if any record of `basis` was changed or forgotten meanwhile.
        """
        with self._lock:
            entries = {record.id: self._entry_for(record) for record in records}
        bare = [entry.record for entry in entries.values() if not entry.embedding]
        entries |= {entry.record.id: entry for entry in embed(bare, self._embedder)}
        with self._lock:
            unchanged = all(self.get(record.id) == record and record.id not in self._replaced for record in basis)
            if unchanged:
                self._commit(list(entries.values()), removed)
        return unchanged

    def lacking_vectors(self, among: Iterable[Record] | None = None) -> list[Record]:
        with self._lock:
            entries = self._vault.entries
            return [
                entry.record
                for entry in (
                    entries.values() if among is None else filter(None, (entries.get(one.id) for one in among))
                )
                if needs_vectors(entry.record)
                and not (entry.embedding and entry.embedding.embedder == self._embedder.name)
            ]

    def add_vectors(self, records: Sequence[Record]) -> None:
        entries = embed(records, self._embedder)
        with self._lock:
            self._commit([entry for entry in entries if self.get(entry.record.id) == entry.record])

    def erase(
        self,
        ids: Collection[str],
        revised: Sequence[Record],
        banned: Iterable[Record],
        *,
        mark: bool,
        reindex: bool = False,
    ) -> None:
        """Erases the records `ids` from memory at once, and from the disk at the next `purge`.

        Also saves `revised`, and bans the wording of `banned`. With `mark`, the erased records leave tombstones.
        `reindex` drops the index, which holds the names of conversations and paths.
        """
        with self._lock:
            entries = [self._entry_for(record) for record in revised]
            self._vault.erase(ids, entries, banned, mark=mark)
            # If more than half of the records go, building the index again is quicker.
            index = self._index if len(ids) < len(self._vault.entries) and not reindex else None
            self._reload()
            if index:
                index.erase(ids)
                for entry in entries:
                    index.put(entry)
                self._index = index
            forget_stems()

    def purge(self) -> Iterator[Progress]:
        """Takes erased records off the disk, in steps between which other threads can use the memory."""
        while True:
            with self._lock:
                if not (self._vault.is_open and self._vault.awaits_purge):
                    return
                done, total = self._vault.purge_some()
            yield Progress("Erasing from the disk", done, total)
            time.sleep(HANDOVER_SECONDS)

    def is_banned(self, record: Record) -> bool:
        """Whether the user had Dormouse forget something in the record's very words, such as a summary sleep wrote."""
        with self._lock:
            return self._vault.is_banned(record)

    def blob_if_intact(self, name: str) -> bytes | None:
        """Returns a blob, or None if it is missing or damaged.

        Meant for dispensable blobs, whose damage must not stop the user. `dormouse check` reports the damage.
        """
        with self._lock, suppress(VaultDamaged):
            return self._vault.get_blob(name)
        return None

    def decoded_blob(self, name: str, kind: type[T]) -> T | None:
        """Returns a JSON blob decoded as `kind`, and caches the result. Meant for small blobs that are read often."""
        with self._lock:
            if not (blob := self._vault.blobs.get(name)):
                return None
            if blob.file not in self._decoded:
                self._decoded[blob.file] = msgspec.json.decode(self._vault.get_blob(name) or b"", type=kind)
            return cast(T, self._decoded[blob.file])

    def proof(self) -> bytes:
        """Returns the bytes by which another process shows that it can open the vault.

        Never waits for a transaction or a snapshot, since a key press in an attached app waits for this call.
        """
        return self._vault.keys.proof

    @contextmanager
    def vault(self) -> Iterator[Vault]:
        """Lends the vault, for work on the vault as a whole. Records must be changed through the other methods."""
        with self._lock:
            yield self._vault

    def close(self) -> None:
        with self._lock:
            self._vault.close()
            self._reload()
            forget_stems()

    def _built_index(self) -> Index:
        with self._lock:
            if self._index is None:
                indexed = (entry for id_, entry in self._vault.entries.items() if id_ != self._unindexed)
                self._index = Index(self._embedder.name, indexed)
            return self._index

    def _entry_for(self, record: Record) -> Entry:
        """Wraps a record in an entry, with the record's stored vectors if its text is unchanged."""
        known = self._vault.entries.get(record.id)
        return Entry(record, known.embedding if known and known.record.text == record.text else None)

    def _commit(self, entries: Sequence[Entry], removed: Successors | None = None) -> None:
        removals: list[Removal] = []
        if removed:
            given = {entry.record.id: entry for entry in entries}
            everything = {record.id: record for record in (*self.records(), *(entry.record for entry in entries))}
            revised, gone = without(everything.values(), removed)
            if heirs := {
                reply.id: reply for reply in bequeathed(everything, {id_ for id_ in gone if not removed.get(id_)})
            }:
                revised, gone = without((everything | heirs).values(), removed)
            for record in revised:
                given[record.id] = replace(given.get(record.id) or self._entry_for(record), record=record)
            entries = [entry for id_, entry in given.items() if id_ not in gone]
            removals = [Removal(id_) for id_ in gone]
        if not entries and not removals:
            return
        self._vault.commit([*entries, *removals])
        if removals or not all(isinstance(entry.record, Disclosure) for entry in entries):
            self._cached.clear()
        self._note(entries)
        for removal in removals:
            for records in self._by_kind.values():
                records.pop(removal.id, None)
            if self._index:
                self._index.remove(removal.id)

    def _reload(self) -> None:
        self._index = None
        self._cached.clear()
        self._decoded: dict[str, object] = {}
        self._by_kind: defaultdict[type, dict[str, Record]] = defaultdict(dict)
        self._replaced: set[str] = set()
        self._said_in: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._note(self._vault.entries.values())

    def _note(self, entries: Iterable[Entry]) -> None:
        self.revision += 1
        for entry in entries:
            record = entry.record
            self._by_kind[type(record)][record.id] = record
            if isinstance(record, Message):
                self._said_in[record.conversation][record.id] = None
                self._replaced.update(filter(None, [record.replaces]))
            if self._index and record.id != self._unindexed:
                self._index.put(entry)
