"""Imports, attaches and indexes what comes from files. Implements `ImportsPart` in assistant/app/interface.py."""

import time
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from threading import Lock
from typing import TypeVar, cast

from assistant.forgetting.aliases import comparable
from assistant.importing.attachment import Attachment, attachment_of
from assistant.importing.document import Document
from assistant.importing.files import SourceFile, storable
from assistant.importing.importer import Importer
from assistant.importing.kinship import PrivateFiles
from assistant.importing.private_sources import PrivateSource, PrivateSources
from assistant.importing.reports import Import, ImportReport, ImportRequest
from assistant.language.reader import Reader
from assistant.memory.receipts import Receipt, holdings
from assistant.memory.store import Memory
from assistant.memory.vectors import batches
from models.progress import Progress
from models.senses import Senses
from storage.records import Experience, Message, Note, Record, of_kind

T = TypeVar("T")
R = TypeVar("R")
PAUSE_SECONDS = 0.2


class Imports:
    def __init__(
        self, memory: Memory, is_replying: Callable[[], bool], reader: Reader, senses: Callable[[], Senses]
    ) -> None:
        self._memory = memory
        self._is_replying = is_replying
        self._reader = reader
        self.senses = senses
        self._importing, self._indexing = Lock(), Lock()
        self.progress: Progress | None = None

    def add(self, request: ImportRequest) -> Iterator[Progress | ImportReport]:
        with self._importing:
            yield from self.shown(Importer(self._memory, request, self.senses()).run())

    def alone(self) -> Lock:
        """Keeps other imports out while it is held."""
        return self._importing

    def listed(self) -> list[Import]:
        records = {record.id: record for record in self._memory.records()}
        held = holdings(records.values())
        found = [
            _summary(batch, receipt, [record for id_ in receipt.added if (record := records.get(id_))])
            for batch, receipt in held.items()
        ]
        removing = {
            record.replaced_in: record
            for record in records.values()
            if isinstance(record, Message | Note) and record.replaced_in not in held and not record.origin.client
        }
        return [
            *sorted(filter(None, found), key=lambda one: one.first_at),
            *(Import(batch, one.origin.file, 0, one.at, one.at) for batch, one in removing.items() if batch),
        ]

    def private_sources(self) -> list[PrivateSource]:
        return PrivateSources(self._memory).listed()

    def attachment(self, path: str, request: str) -> Attachment:
        def is_private(file: SourceFile, document: Document) -> bool:
            notes, marks = self._memory.all(Note), PrivateSources(self._memory)
            paths = {note.place.path for note in notes if note.private and note.place and not note.replaced_in}
            return bool(
                comparable(file.path) in map(comparable, paths)
                or any(map(marks.covering, (file.path, storable(Path(path).parent.resolve()))))
                or PrivateFiles(notes).forerunner_of(file.path, document)
            )

        return attachment_of(Path(path), request, self.senses(), is_private, self._reader.wants_the_whole(request))

    def index(self) -> Generator[Progress, None, None]:
        yield from self.shown(self._index())

    def _index(self) -> Generator[Progress, None, None]:
        """Embeds the records that lack vectors, a batch at a time. Sleep does the same."""
        waiting, done = self._memory.lacking_vectors(), 0
        for batch in batches(waiting):
            yield Progress("Indexing", done, len(waiting))
            while self._is_replying():
                time.sleep(PAUSE_SECONDS)
            with self._indexing:  # or two runs at once would do all the work twice
                self._memory.add_vectors(self._memory.lacking_vectors(among=batch))
            done += len(batch)

    def shown(self, events: Generator[T, None, R]) -> Generator[T, None, R]:
        """Passes the events and the result on, and keeps `progress` up to date for the status line."""
        try:
            while True:
                event = next(events)
                self.progress = event if isinstance(event, Progress) else None
                yield event
        except StopIteration as end:
            return cast(R, end.value)
        finally:
            events.close()
            self.progress = None


def _summary(batch: str, receipt: Receipt, added: list[Record]) -> Import | None:
    times = [record.at for record in added if isinstance(record, Message | Note | Experience)]
    if not (times := times or ([receipt.origin.at] if receipt.shared and receipt.origin.at else [])):
        return None
    return Import(
        batch=batch,
        file=receipt.origin.file,
        first_at=min(times),
        last_at=max(times),
        messages=len(of_kind(added, Message)),
        tasks=len(of_kind(added, Experience)),
        notes=len(of_kind(added, Note)),
        shared=len(receipt.shared),
    )
