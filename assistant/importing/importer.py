"""Runs one import of a file, a folder or a zip, whatever formats it holds."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from assistant.base.errors import InputError
from assistant.forgetting.bans import banned_labels
from assistant.forgetting.labels import shown
from assistant.importing import notes
from assistant.importing.chat_import import ChatImport
from assistant.importing.chats import chats_in
from assistant.importing.files import Found, SourceFile, files_in, storable
from assistant.importing.formats import format_of
from assistant.importing.intake import Intake
from assistant.importing.job import Job
from assistant.importing.note_import import NoteImport
from assistant.importing.private_sources import PrivateSources, with_parents
from assistant.importing.reports import KNOWN, ImportReport, ImportRequest, Tally
from assistant.importing.transcript import Transcripts
from assistant.memory.store import Memory
from models.progress import Progress

READABLE = "It reads ChatGPT and Claude exports, JSON Lines, Markdown, text and PDF"
OTHER_FILES, UNREADABLE_FILES = "files of other kinds", "unreadable files"
INNER_ZIP = "It holds a zip, which can be imported once it is taken out"
MANIFEST = (
    "Claude's manifest only links to the export. Open it in a text editor, download the zips that it links to with "
    "your browser, and import those"
)
_MANIFEST_NAME = re.compile(r"(?:.*/)?manifest-[^/]*\.json", re.IGNORECASE)


class Importer:
    def __init__(self, memory: Memory, request: ImportRequest) -> None:
        self._request = request
        self._path = Path(request.path).expanduser()
        self._tally, self._marks = Tally(), PrivateSources(memory)
        is_hidden = banned_labels(lambda ban: not request.include_forgotten and memory.is_banned(ban))
        given = storable(self._path.absolute())
        name = shown(PurePath(given).name, is_hidden)
        self._intake = Intake(memory, given, name, request.dry_run, self._marks, self._tally)
        path = storable(self._path.resolve())
        self._job = job = Job(memory, request, path, self._intake, self._marks, self._tally, is_hidden)
        self._chats, self._notes, self._transcripts = ChatImport(job), NoteImport(job), Transcripts(job)

    def run(self) -> Iterator[Progress | ImportReport]:
        try:
            if self._request.not_private and not self._path.exists() and self._marks.covering(self._job.path):
                self._take_marks_off([])
                self._tally.remark(self._job.path, "it is gone. Its mark is taken off, and its notes stay private")
            else:
                with files_in(self._path) as found:
                    yield from self._import(found)
        except InputError as error:
            raise InputError(f"Nothing was imported from {self._request.path}: {str(error).rstrip('.')}.") from error
        self._notes.finish()
        self._intake.finish()
        yield self._tally.report(storable(self._request.path), self._intake.batch)

    def _import(self, found: Found) -> Iterator[Progress]:
        if self._request.not_private:
            self._take_marks_off(found.files)
        elif self._request.private and all(file.rereadable for file in found.files):
            self._marks.put("path", self._job.path)
        for reason, name in found.passed_over:
            self._tally.pass_over(reason, name)
        for name, error in found.broken:
            self._tally.problem(UNREADABLE_FILES, name, error)
        yield from self._read_all(found.files, named=not found.is_collection)

    def _take_marks_off(self, files: Sequence[SourceFile]) -> None:
        """Takes the marks off what is imported, and off all within it."""
        top = self._job.path
        if above := self._marks.covering(str(PurePath(top).parent)):
            raise InputError(
                f"it lies in {above}, which is private. Take the mark off that, or use `dormouse private --off`"
            )
        within = {path for file in files for path in with_parents(file.path) if PurePath(path).is_relative_to(top)}
        for path in {top, *within}:
            self._marks.take_off("path", path)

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
        if self._tally.skipped[OTHER_FILES] == len(files) and not self._tally.problems:
            raise InputError(f"it has nothing that Dormouse can read. {_advice_on(files)}")
        if not (self._tally.added or self._tally.skipped[KNOWN]) and self._tally.problems:
            self._tally.complete = False

    def _read(self, file: SourceFile, named: bool) -> Iterator[int]:
        """Imports one file, and yields how many of its bytes have been read."""
        format_ = None if _MANIFEST_NAME.fullmatch(file.name) else format_of(file, named=named)
        if format_ is None:
            self._tally.pass_over(OTHER_FILES, file.name)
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
                    self._chats.add(chat, file)
                    if position < (position := stream.tell()):
                        yield position
            self._tally.complete = complete
        else:
            document = notes.READERS[format_](file)
            self._tally.note(file.name, document)
            # A PDF among a journal's files is an attachment, and has no front matter in which to say so.
            self._notes.add(file, document, may_be_own=named or format_ != "pdf")


def _advice_on(unread: Sequence[SourceFile]) -> str:
    if any(_MANIFEST_NAME.fullmatch(file.name) for file in unread):
        return MANIFEST
    return f"{READABLE}. {INNER_ZIP}" if any(file.suffix == ".zip" for file in unread) else READABLE
