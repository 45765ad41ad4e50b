"""Runs one import of a file, a folder or a zip, whatever formats it holds."""

import re
from collections import defaultdict
from collections.abc import Container, Generator, Iterator, Sequence
from pathlib import Path, PurePath

from msgspec.structs import replace

from assistant.base.errors import InputError
from assistant.forgetting.bans import banned_labels
from assistant.forgetting.labels import shown
from assistant.importing.chat_import import ChatImport
from assistant.importing.conversation import ExportedChat
from assistant.importing.document import Document
from assistant.importing.files import SourceFile, files_in, storable
from assistant.importing.formats.interface import Context, Transcript
from assistant.importing.formats.registry import READABLE, format_of
from assistant.importing.intake import Intake
from assistant.importing.job import Job
from assistant.importing.note_import import NoteImport
from assistant.importing.private_sources import PrivateSources, with_parents
from assistant.importing.reports import KNOWN, ImportReport, ImportRequest, Tally
from assistant.importing.transcript import Transcripts
from assistant.memory.store import Memory
from models.progress import Progress
from models.senses import Senses
from storage.records import Message, Note

OTHER_FILES, UNREADABLE_FILES = "files of other kinds", "unreadable files"
INNER_ZIP = "It holds a zip, which can be imported once it is taken out"
MANIFEST = (
    "Claude's manifest only links to the export. Open it in a text editor, download the zips that it links to with "
    "your browser, and import those"
)
_MANIFEST_NAME = re.compile(r"(?:.*/)?manifest-[^/]*\.json", re.IGNORECASE)


class Importer:
    def __init__(self, memory: Memory, request: ImportRequest, senses: Senses, batch: str | None = None) -> None:
        """`batch` is that of an earlier import, if this one continues it."""
        self._request = request
        self._path = Path(request.path).expanduser()
        self._tally, self._marks = Tally(), PrivateSources(memory)
        is_hidden = banned_labels(lambda ban: not request.include_forgotten and memory.is_banned(ban))
        given = storable(self._path.absolute())
        name = shown(PurePath(given).name, is_hidden)
        self._intake = Intake(memory, given, name, request.dry_run, self._marks, self._tally, batch)
        path = storable(self._path.resolve())
        self._job = job = Job(memory, request, path, self._intake, self._marks, self._tally, is_hidden)
        self._chats, self._notes, self._transcripts = ChatImport(job), NoteImport(job), Transcripts(job)
        self._senses = senses
        # By the name of each file that was read.
        self.messages_of: defaultdict[str, list[str]] = defaultdict(list)
        self.unreadable: dict[str, InputError] = {}

    def run(self) -> Generator[Progress | ImportReport, None, None]:
        try:
            if self._request.not_private and not self._path.exists() and self._marks.covering(self._job.path):
                self._take_marks_off([])
                self._tally.remark(self._job.path, "it is gone. Its mark is taken off, and its notes stay private")
            else:
                yield from self.read()
        except InputError as error:
            raise InputError(f"Nothing was imported from {self._request.path}: {str(error).rstrip('.')}.") from error
        yield self.finish()

    def read(self, only: Container[str] | None = None) -> Iterator[Progress]:
        """Reads all that is imported or, of a folder, `only` the files so named."""
        with files_in(self._path, only) as found:
            if self._request.not_private:
                self._take_marks_off(found.files)
            elif self._request.private and all(file.rereadable for file in found.files):
                self._marks.put("path", self._job.path)
            for reason, name in found.passed_over:
                self._tally.pass_over(reason, name)
            for name, error in found.broken:
                self._note_unreadable(name, error)
            yield from self._read_all(found.files, named=not found.is_collection)
            if not self._request.may_be_empty:
                self._require_something(found.files)
        if only is not None:  # what has moved must not look deleted
            self._intake.flush()

    def retire(self, gone: Sequence[Message | Note], back: Sequence[Message]) -> None:
        """Takes out of recall what a watched folder no longer holds, and brings back what it holds again."""
        self._intake.take([], gone, [replace(said, replaced_in=None) for said in back])

    def finish(self) -> ImportReport:
        self._notes.finish()
        self._intake.finish()
        if self._request.me and self._tally.speakers and not self._tally.has_met_the_user:
            names = ", ".join(name for name, _ in self._tally.speakers.most_common(5))
            self._tally.remark(
                self._path.name, f"nobody in it is called {' or '.join(self._request.me)}. It has {names}"
            )
        return self._tally.report(storable(self._request.path), self._intake.batch)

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
                self._note_unreadable(file.name, error)
            done += file.size

    def _require_something(self, files: Sequence[SourceFile]) -> None:
        if self._tally.skipped[OTHER_FILES] == len(files) and not self._tally.problems:
            raise InputError(f"it has nothing that Dormouse can read. {_advice_on(files)}")
        if not (self._tally.added or self._tally.skipped[KNOWN]) and self._tally.problems:
            self._tally.complete = False

    def _note_unreadable(self, name: str, error: InputError) -> None:
        self.unreadable[_on_disk(name)] = error
        self._tally.problem(UNREADABLE_FILES, name, error)

    def _read(self, file: SourceFile, named: bool) -> Iterator[int]:
        """Imports one file, and yields how many of its bytes have been read."""
        format_ = None if _MANIFEST_NAME.fullmatch(file.name) else format_of(file, named=named)
        if format_ is None:
            self._tally.pass_over(OTHER_FILES, file.name)
            return
        if format_.needs and (lack := self._senses.lack_of(format_.needs)):
            if named:
                raise InputError(f"to read it, first {lack}")
            self._tally.pass_over(f"files for which you must first {lack}", file.name)
            return
        if not named:
            yield 0
        context = Context(self._request, self._senses, self._intake.origin, named, self._tally, self._notes.read_before)
        messages, position = self.messages_of[_on_disk(file.name)], 0
        for content in format_.read(file, context):
            match content:
                case Document():
                    self._tally.note(file.name, content)
                    self._notes.add(file, content, may_be_own=named or not content.is_attachment)
                case ExportedChat():
                    messages += self._chats.add(content, file)
                case Transcript():
                    if not named:
                        self._intake.flush()
                    messages += self._transcripts.add(file, content.lines)
                case _ if content > position:
                    yield (position := content)


def _on_disk(name: str) -> str:
    """Returns the name of a file or, if that lies in a zip, the name of the zip."""
    return re.sub(r"(?i)(?<=\.zip)/.*", "", name)


def _advice_on(unread: Sequence[SourceFile]) -> str:
    if any(_MANIFEST_NAME.fullmatch(file.name) for file in unread):
        return MANIFEST
    return f"{READABLE}. {INNER_ZIP}" if any(file.suffix == ".zip" for file in unread) else READABLE
