"""Runs one import of a file, a folder or a zip, whatever formats it holds."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from assistant.base.errors import InputError
from assistant.forgetting.bans import without_the_banned
from assistant.importing import notes
from assistant.importing.chats import chats_in
from assistant.importing.conversation import ExportedChat, records_of
from assistant.importing.document import Document
from assistant.importing.files import SourceFile, files_in, storable
from assistant.importing.formats import format_of
from assistant.importing.intake import Intake
from assistant.importing.reports import FORGOTTEN, KNOWN, ImportReport, ImportRequest, Tally
from assistant.importing.transcript import Transcripts
from assistant.importing.versions import KnownFiles, compared
from assistant.memory.store import Memory
from models.progress import Progress
from storage.records import Message, Note, Origin, Record, Title

READABLE = "It reads ChatGPT and Claude exports, JSON Lines, Markdown, text and PDF"
OTHER_FILES, UNREADABLE_FILES = "files of other kinds", "unreadable files"


class Importer:
    def __init__(self, memory: Memory, request: ImportRequest) -> None:
        self._memory = memory
        self._request = request
        self._path = Path(request.path).expanduser()
        self._intake = Intake(memory, storable(self._path.absolute()), request.dry_run)
        self._origin = Origin("imported", self._intake.batch, storable(self._path.absolute().name))
        self._tally = Tally()
        self._taken: set[str] = set()

    def run(self) -> Iterator[Progress | ImportReport]:
        try:
            with files_in(self._path) as found:
                self._tally.skipped.update(found.passed_over)
                yield from self._read_all(found.files, named=not found.is_collection)
        except InputError as error:
            raise InputError(f"Nothing was imported from {self._request.path}: {str(error).rstrip('.')}.") from error
        self._intake.finish()
        yield self._tally.report(storable(self._request.path), self._intake.batch)

    def _read_all(self, files: Sequence[SourceFile], *, named: bool) -> Iterator[Progress]:
        label = "Looking through it" if self._request.dry_run else "Importing"
        done, total = 0, sum(file.size for file in files)
        for file in files:
            try:
                for position in self._read(file, named):
                    yield Progress(label, done + position, total, "bytes")
            except InputError as error:
                if named and not (self._tally.added or self._tally.skipped[KNOWN]):
                    raise
                self._tally.problem(UNREADABLE_FILES, file.name, error)
            done += file.size
        if self._tally.skipped[OTHER_FILES] == len(files):
            inner_zip = ". It holds a zip, which can be imported once it is taken out" * any(
                file.suffix == ".zip" for file in files
            )
            raise InputError(f"it has nothing that Dormouse can read. {READABLE}{inner_zip}")
        if not (self._tally.added or self._tally.skipped[KNOWN]) and self._tally.problems:
            self._tally.complete = False

    def _read(self, file: SourceFile, named: bool) -> Iterator[int]:
        """Imports one file, and yields how many of its bytes have been read."""
        format_ = format_of(file, named=named)
        if format_ is None:
            self._tally.skipped[OTHER_FILES] += 1
            return
        if not named:
            yield 0
        if format_ == "transcript":
            if not named:
                self._intake.flush()
            self._transcripts.add(file)
        elif format_ == "chats":
            complete, self._tally.complete = self._tally.complete, False
            with file.opened() as stream:
                position = 0
                for chat in chats_in(file, stream, self._tally):
                    self._add_chat(chat, file)
                    if position < (position := stream.tell()):
                        yield position
            self._tally.complete = complete
        else:
            # A PDF among a journal's files is an attachment, and has no front matter in which to say so.
            self._add_document(file, notes.READERS[format_](file), may_be_own=named or format_ != "pdf")

    def _add_chat(self, chat: ExportedChat, file: SourceFile) -> None:
        """Queues the messages of an exported chat that are neither known nor forgotten, and its title."""
        messages, title = records_of(chat, self._origin, file.modified)
        fresh: list[Record] = []
        marked: list[Message] = []
        forgotten: set[str | None] = set()
        for message in messages:
            if (known := self._memory.get(message.id)) or message.id in self._taken:
                self._tally.skipped[KNOWN] += 1
                if self._request.private and isinstance(known, Message) and not known.private:
                    marked.append(replace(known, private=True))
            elif message.parent in forgotten or self._was_forgotten(message):
                forgotten.add(message.id)
            else:
                fresh.append(replace(message, private=self._request.private))
        # A title may give away any of the messages under it.
        if (
            title
            and fresh
            and not forgotten
            and title.conversation not in self._titled
            and not self._was_forgotten(title)
        ):
            self._titled.add(title.conversation)
            fresh.append(title)
        self._tally.skipped[FORGOTTEN] += len(forgotten)
        self._taken.update(record.id for record in fresh)
        self._tally.add(fresh)
        self._intake.take(fresh, revised=marked)

    def _add_document(self, file: SourceFile, document: Document, may_be_own: bool) -> None:
        """Queues the new and changed sections of a file of notes, and retires the sections that are gone."""
        self._tally.has_notes = True
        self._tally.skipped["empty files"] += not document.sections
        path, versions = self._known_files.take(file, document)
        file = dataclasses.replace(file, path=path)
        old = [(note, place) for note, place in versions if not note.replaced_in]
        own = (self._request.own and may_be_own) or any(place.own for _, place in old)
        read, known = notes.notes_of(file, document, self._origin, own, self._request.private), {n.text for n, _ in old}
        allowed = [
            (kept, kept.place or place)
            for note, place in read
            if (kept := note if note.text in known else self._allowed(note))
        ]
        fresh, gone, staying = compared(old, allowed, undated=file.modified)
        moved = [replace(note, place=replace(place, path=file.path)) for note, place in versions if note.replaced_in]
        self._tally.skipped.update({KNOWN: len(staying), FORGOTTEN: len(read) - len(allowed)})
        self._tally.replaced += len(gone)
        self._tally.add(fresh)
        gone = [replace(note, place=note.place and replace(note.place, path=file.path)) for note in gone]
        self._intake.take(fresh, gone, [note for note in (*staying, *moved) if note != self._memory.get(note.id)])

    def _allowed(self, note: Note) -> Note | None:
        """Returns the note without its forgotten sentences, or None if nothing worth keeping is left."""
        with self._memory.vault() as vault:
            return note if self._request.include_forgotten else without_the_banned(note, vault.is_banned)

    def _was_forgotten(self, record: Message | Title) -> bool:
        with self._memory.vault() as vault:
            return not self._request.include_forgotten and vault.was_erased(record)

    @cached_property
    def _known_files(self) -> KnownFiles:
        return KnownFiles(self._memory.all(Note))

    @cached_property
    def _transcripts(self) -> Transcripts:
        return Transcripts(self._memory, self._origin, self._request, self._tally)

    @cached_property
    def _titled(self) -> set[str]:
        return {title.conversation for title in self._memory.all(Title)}
