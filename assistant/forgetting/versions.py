"""Finds the older versions of a file's sections, which go when a section is forgotten."""

from collections.abc import Collection, Hashable

from assistant.memory.provenance import Records
from storage.records import Note, of_kind


def earlier_versions(records: Records, ids: Collection[str]) -> set[str]:
    """Returns the ids of the replaced versions of the notes among `ids`.

    The user no longer sees those versions, and they say much the same.
    """
    spots = {spot(note) for note in of_kind(map(records.__getitem__, ids), Note) if note.place}
    return {note.id for note in of_kind(records.values(), Note) if note.replaced_in and spot(note) in spots}


def spot(note: Note) -> Hashable:
    """Returns what the versions of one section have in common."""
    return note.place and (note.place.path, note.place.heading, note.place.page)
