"""Turns a file of notes into records."""

from assistant.base.clock import YEARS, now
from assistant.importing.document import Document
from assistant.importing.files import SourceFile
from assistant.importing.versions import Placed
from storage.records import Note, Origin, Place


def notes_of(file: SourceFile, document: Document, origin: Origin, own: bool, private: bool) -> list[Placed]:
    """Returns a note and its place for each section. The document's own `own` property overrides the argument."""
    own = own if document.own is None else document.own
    at = document.at or (file.modified if file.modified.year in YEARS else now())
    placed = []
    for section in document.sections:
        place = Place(file.path, file.name, section.heading, section.page, section.links, own)
        note = Note(
            text=section.text,
            at=section.at or at,
            origin=origin,
            place=place,
            original=section.original,
            private=private or document.private,
        )
        placed.append((note, place))
    return placed
