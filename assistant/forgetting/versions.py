"""Works out what forgetting, or undoing an import, does to the older versions of a file's sections."""

from collections.abc import Collection, Hashable, Iterator

from msgspec.structs import replace

from assistant.memory.provenance import Records
from storage.records import Fact, Note, Record, of_kind


def earlier_versions(records: Records, ids: Collection[str]) -> set[str]:
    """Returns the ids of the replaced versions of the notes among `ids`.

    The user no longer sees those versions, and they say much the same.
    """
    spots = {_spot(note) for note in of_kind(map(records.__getitem__, ids), Note) if note.place}
    return {note.id for note in of_kind(records.values(), Note) if note.replaced_in and _spot(note) in spots}


def restored(records: Records, batch: str) -> Iterator[Record]:
    """Yields the notes that the import `batch` replaced, and their facts, as they are once the import is undone.

    A note stays replaced if a later import has replaced its successor in turn.
    """
    notes = of_kind(records.values(), Note)
    own = [note for note in notes if note.origin.batch == batch and note.place]
    by_spot = {_spot(note): note.replaced_in for note in own}
    by_file = {note.place.path: note.replaced_in for note in own if note.place and note.replaced_in}
    back = {
        note.id: replace(note, replaced_in=by_spot.get(_spot(note), by_file.get(note.place.path)))
        for note in notes
        if note.place and note.replaced_in == batch
    }
    yield from back.values()
    for fact in of_kind(records.values(), Fact):
        source = back.get(fact.sources[0]) if fact.sources else None
        if source and not source.replaced_in and fact.until == fact.at and not (fact.replaced_by or fact.verdict):
            yield replace(fact, status="current", until=None, stage="new")


def _spot(note: Note) -> Hashable:
    return note.place and (note.place.path, note.place.heading, note.place.page)
