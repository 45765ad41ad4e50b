"""Keeps one version of each event and contact, whichever files bring it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from assistant.forgetting.aliases import comparable
from storage.records import Note, Original


class Settled(NamedTuple):
    fresh: list[Note]
    outdated: list[Note]  # known notes that a fresh one replaces
    same: list[Note]  # known notes that came again, now at their new place
    older: int  # how many were passed over, since the vault has a later version


class KnownEvents:
    def __init__(self, notes: Sequence[Note]) -> None:
        self._notes: defaultdict[Hashable, dict[str, Note]] = defaultdict(dict)
        self._note(notes)

    def settle(self, fresh: Sequence[Note], gone: Sequence[Note]) -> Settled:
        """Sets a file's new notes against those of other files. `gone` are the notes that the file no longer has."""
        for note in gone:
            self._notes[_key(note.original)].pop(note.id, None)
        kept, outdated, same = [], [], []
        for note in fresh:
            known = self._notes[key] if (key := _key(note.original)) else {}
            old = next((each for each in known.values() if _file_of(each) != _file_of(note)), None)
            if not (old and old.original and note.original):
                kept.append(note)
            elif note.original.version >= old.original.version:
                del known[old.id]
                private = note.private or old.private
                if (old.text, undated(old.original)) == (note.text, undated(note.original)):
                    same.append(replace(old, place=note.place, original=note.original, private=private))
                else:
                    outdated.append(old)
                    kept.append(replace(note, private=private))
            elif old.text == note.text:
                same.append(replace(old, private=note.private or old.private))
        self._note([*kept, *same])
        return Settled(kept, outdated, same, len(fresh) - len(kept) - len(same))

    def _note(self, notes: Sequence[Note]) -> None:
        for note in notes:
            if key := _key(note.original):
                self._notes[key][note.id] = note


def is_matched_across_files(note: Note) -> bool:
    return _key(note.original) is not None


def undated(original: Original | None) -> Original | None:
    """Some programs stamp every event anew at each export."""
    return original and replace(original, version=(0, 0))


def _key(original: Original | None) -> Hashable:
    return (original.uid, original.instead_of) if original and original.kind in ("event", "contact") else None


def _file_of(note: Note) -> Hashable:
    return note.place and comparable(note.place.path)
