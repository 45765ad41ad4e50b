"""Imports, attaches and indexes what comes from files. Implements `ImportsPart` in assistant/app/interface.py."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Lock
from typing import TypeVar

from assistant.importing.attachment import Attachment, attachment_of
from assistant.importing.importer import Importer
from assistant.importing.reports import Import, ImportReport, ImportRequest
from assistant.memory.store import Memory
from assistant.memory.vectors import batches
from models.progress import Progress
from storage.records import Experience, Message, Note, Record, of_kind

T = TypeVar("T")
PAUSE_SECONDS = 0.2


class Imports:
    def __init__(self, memory: Memory, is_replying: Callable[[], bool]) -> None:
        self._memory = memory
        self._is_replying = is_replying
        self._importing, self._indexing = Lock(), Lock()
        self.progress: Progress | None = None

    def add(self, request: ImportRequest) -> Iterator[Progress | ImportReport]:
        with self._importing:
            yield from self._shown(Importer(self._memory, request).run())

    def listed(self) -> list[Import]:
        batches: defaultdict[str, list[Record]] = defaultdict(list)
        brought: list[Record] = [*self._memory.all(Message), *self._memory.all(Note), *self._memory.all(Experience)]
        for record in sorted(brought, key=lambda record: record.at):
            if record.origin.batch:
                batches[record.origin.batch].append(record)
        removing = {note.replaced_in: note for note in self._memory.all(Note) if note.replaced_in not in batches}
        return [
            *(
                Import(
                    batch=batch,
                    file=own[0].origin.file,
                    first_at=own[0].at,
                    last_at=own[-1].at,
                    messages=len(of_kind(own, Message)),
                    tasks=len(of_kind(own, Experience)),
                    notes=len(of_kind(own, Note)),
                )
                for batch, own in batches.items()
            ),
            *(Import(batch, note.origin.file, 0, note.at, note.at) for batch, note in removing.items() if batch),
        ]

    def attachment(self, path: str, request: str) -> Attachment:
        private = {note.place.path for note in self._memory.all(Note) if note.place and note.private}
        return attachment_of(Path(path), request, private)

    def index(self) -> Iterator[Progress]:
        yield from self._shown(self._index())

    def _index(self) -> Iterator[Progress]:
        """Embeds the records that lack vectors, a batch at a time. Sleep does the same."""
        waiting, done = self._memory.lacking_vectors(), 0
        for batch in batches(waiting):
            yield Progress("Indexing", done, len(waiting))
            while self._is_replying():
                time.sleep(PAUSE_SECONDS)
            with self._indexing:  # or two runs at once would do all the work twice
                self._memory.add_vectors(self._memory.lacking_vectors(among=batch))
            done += len(batch)

    def _shown(self, events: Iterator[T]) -> Iterator[T]:
        """Passes the events on, and keeps `progress` up to date for the status line."""
        try:
            for event in events:
                self.progress = event if isinstance(event, Progress) else None
                yield event
        finally:
            self.progress = None
