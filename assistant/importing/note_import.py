"""Adds files of notes: their new and changed sections, in place of the sections that are gone."""

import dataclasses
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PurePath

from msgspec.structs import replace

from assistant.forgetting.aliases import comparable, with_aliases
from assistant.forgetting.bans import without_the_banned
from assistant.forgetting.labels import place_without
from assistant.importing.document import Document, Section
from assistant.importing.files import SourceFile
from assistant.importing.job import Job
from assistant.importing.kinship import PrivateFiles
from assistant.importing.known_events import KnownEvents, is_matched_across_files
from assistant.importing.notes import notes_of
from assistant.importing.reports import FORGOTTEN, FORGOTTEN_PARTS, KNOWN, OUTDATED
from assistant.importing.versions import KnownFiles, Placed, compared, on_disk
from assistant.language.sentences import sentences
from storage.records import Note


class NoteImport:
    """Adds the documents of one import."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._newly_marked = [job.path] * job.request.private

    def add(self, file: SourceFile, document: Document, may_be_own: bool) -> None:
        """Queues the new and changed sections of a file, and retires the sections that are gone."""
        job, request = self._job, self._job.request
        path, versions = self._versions_of(file, document)
        old = [(note, place) for note, place in versions if not note.replaced_in]
        is_new_here = not versions or comparable(versions[0][1].path) != comparable(file.path)
        is_kin = is_new_here and self._follow_a_private_file(file, document) and not versions
        marked = job.is_private(file) or bool(job.marks.covering(path))
        own = (request.own and may_be_own) or (any(place.own for _, place in old) and not request.not_own)
        private = document.private or request.private or is_kin or (marked and is_new_here)

        read = notes_of(dataclasses.replace(file, path=path), document, job.intake.origin, own, private)
        allowed = self._allowed(read, old)
        whole = {note.text for note, _ in read}
        shortened = sum(note.text not in whole for note, _ in allowed)
        if shortened or len(allowed) < len(read):
            job.tally.skipped_files[FORGOTTEN_PARTS].append(file.name)
        fresh, gone, staying = compared(old, allowed, undated=file.modified)
        earlier = [note for note, _ in versions if note.replaced_in]
        if request.not_private and not document.private:
            gone, staying, earlier = (list(map(job.as_asked, some)) for some in (gone, staying, earlier))
        elif marked or _passes_on_its_mark(versions, gone, fresh):
            fresh = [replace(note, private=True) for note in fresh]
        if gone or earlier:
            aliased = with_aliases(path, job.is_hidden)
            gone, earlier = (
                [replace(note, place=note.place and replace(note.place, path=aliased)) for note in some]
                for some in (gone, earlier)
            )
        if any(map(is_matched_across_files, fresh)):
            job.intake.flush()  # an earlier file of this import may have the older version
            fresh, outdated, same, older = self._known_events.settle(fresh, gone)
            gone, staying = [*gone, *outdated], [*staying, *same]
            job.tally.skipped[OUTDATED] += older
        job.tally.skipped.update({KNOWN: len(staying), FORGOTTEN: len(read) - len(allowed), FORGOTTEN_PARTS: shortened})
        job.intake.hold(staying)
        job.intake.take(fresh, gone, [*staying, *earlier])

    def read_before(self, uid: str) -> list[Section]:
        """Returns the sections that were made of the picture or recording with this digest."""
        notes = [] if self._job.request.include_forgotten else self._by_original.get(uid, [])
        return [
            Section(note.text, note.place.heading, note.place.page, at=note.at, original=note.original)
            for note in notes
            if note.place and notes[0].place and note.place.path == notes[0].place.path
        ]

    def finish(self) -> None:
        """Marks what else lies in the folders that became private, such as old versions and deleted files."""
        if folders := list(map(comparable, self._newly_marked)):
            self._job.intake.mark_where(
                lambda note: bool(note.place and any(map(comparable(note.place.path).is_relative_to, folders)))
            )

    def _follow_a_private_file(self, file: SourceFile, document: Document) -> bool:
        """Returns whether `file` comes from a private file. If its marked folder has moved too, marks the new one."""
        job = self._job
        if job.request.not_private or job.is_private(file):
            return False
        if not (old := self._private_files.forerunner_of(file.path, document)):
            return False
        if (marked := job.marks.covering(old)) == old:
            job.marks.put("path", file.path)
        elif marked:
            below = comparable(old).relative_to(comparable(marked)).parts
            if below != comparable(file.path).parts[-len(below) :]:
                return True
            folder = PurePath(file.path).parents[len(below) - 1]
            home = str(folder) if folder.is_relative_to(job.path) else job.path
            if not (on_disk(marked).is_dir() and Path(folder).is_dir()):  # or else only the file has moved
                job.marks.put("path", home)
                self._newly_marked.append(home)
        return True

    def _versions_of(self, file: SourceFile, document: Document) -> tuple[str, list[Placed]]:
        """Finds the known file by the texts as they are, or else by what forgetting has left of them."""
        path, versions = self._known_files.take(file, frozenset(section.text for section in document.sections))
        with self._job.memory.vault() as vault:
            if versions or not vault.has_tombstones:
                return path, versions
            read = notes_of(file, document, self._job.intake.origin, own=False, private=False)
            left = frozenset(rest.text for note, _ in read if (rest := without_the_banned(note, vault.is_banned)))
        return self._known_files.take(file, left)

    def _allowed(self, read: list[Placed], old: list[Placed]) -> list[Placed]:
        """Returns the sections without forgotten sentences and labels. What the vault still has of this file stays."""
        with self._job.memory.vault() as vault:
            if self._job.request.include_forgotten or not vault.has_tombstones:
                return read
            known = {note.text for note, _ in old}
            spared = {sentence for text in known for sentence in sentences(text)}
            left = [
                note if note.text in known else without_the_banned(note, vault.is_banned, spared) for note, _ in read
            ]
        placed = [(note, place_without(note.place, self._job.is_hidden)) for note in left if note and note.place]
        return [(replace(note, place=place), place) for note, place in placed]

    @cached_property
    def _by_original(self) -> dict[str, list[Note]]:
        found = defaultdict(list)
        for note in self._job.memory.live(Note):
            if note.original:
                found[note.original.uid].append(note)
        return found

    @cached_property
    def _known_files(self) -> KnownFiles:
        return KnownFiles(self._job.memory.all(Note))

    @cached_property
    def _known_events(self) -> KnownEvents:
        return KnownEvents(self._job.memory.live(Note))

    @cached_property
    def _private_files(self) -> PrivateFiles:
        return PrivateFiles(self._job.memory.all(Note))


def _passes_on_its_mark(versions: list[Placed], gone: list[Note], fresh: list[Note]) -> bool:
    """Whether a file's new sections are private: it was wholly so, or they replace or repeat a private section."""
    notes = [note for note, _ in versions]
    latest = [note for note in notes if not note.replaced_in] or notes
    once_private = {note.text for note in notes if note.private}
    return (
        (bool(latest) and all(note.private for note in latest))
        or any(note.private for note in gone)
        or any(note.text in once_private for note in fresh)
    )
