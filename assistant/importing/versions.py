"""Compares a file of notes with what was imported from it before.

Changed sections are replaced. The old sections stay, out of use, so that the import can be undone.
"""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from assistant.forgetting.aliases import alias_of, comparable, is_alias
from assistant.importing.files import SourceFile, storable
from assistant.importing.known_events import undated
from assistant.language.cues import closest
from assistant.language.sentences import sentences
from storage.records import Fact, Note, Place

Placed = tuple[Note, Place]


class KnownFiles:
    """The sections of each file that was imported before."""

    def __init__(self, notes: Sequence[Note]) -> None:
        self._by_path: defaultdict[str, list[Placed]] = defaultdict(list)
        for note in notes:
            if note.place:
                self._by_path[note.place.path].append((note, note.place))
        self._kept_as = {comparable(path): path for path in self._by_path}
        self._texts = {
            path: frozenset(note.text for note, _ in own if not note.replaced_in) for path, own in self._by_path.items()
        }
        self._paths: defaultdict[Hashable, list[str]] = defaultdict(list)  # by the file's name, and by its texts
        for path, texts in self._texts.items():
            self._paths[alias_of(Path(path).name)].append(path)
            self._paths[texts].append(path)

    def take(self, file: SourceFile, texts: frozenset[str]) -> tuple[str, list[Placed]]:
        """Returns the path under which `file` is kept, and its known sections, old versions included.

        A known file that is gone has moved here if it had the same text, or the same name and at least half its text is
        here. A copy, as when a folder is imported and then its zip, stands for its original.
        """
        if (path := self._kept_as.get(comparable(file.path), "")) in self._by_path:
            return path, self._by_path.pop(path)
        for path in (*self._paths[texts], *self._paths[alias_of(Path(file.path).name)]):
            shared, known = (sum(map(len, some)) for some in (self._texts[path] & texts, self._texts[path]))
            if shared and 2 * shared >= known and path in self._by_path and is_gone(path):
                return file.path, self._by_path.pop(path)
        for path in self._paths[texts]:
            if (versions := self._by_path.get(path)) and comparable(versions[-1][1].file) == comparable(file.name):
                return path, versions
        return file.path, []


def is_gone(path: str) -> bool:
    """Whether a file no longer exists. A file in a zip counts as there for as long as the zip is."""
    real = on_disk(path)
    return not (os.path.exists(real) or any(map(os.path.isfile, real.parents)))  # noqa: PTH110


def on_disk(path: str) -> Path:
    """Returns `path` with the real name of each part that has an alias and is still there."""
    found = Path()
    for part in Path(path).parts:
        folder, found = found, found / part
        if is_alias(part):
            with suppress(OSError):
                found = next((one for one in folder.iterdir() if alias_of(storable(one.name)) == part), found)
    return found


def compared(
    old: Sequence[Placed], new: Sequence[Placed], undated: datetime
) -> tuple[list[Note], list[Note], list[Note]]:
    """Returns the new sections, the old sections that are gone, and the sections that stay, at their new places."""
    waiting: defaultdict[Hashable, list[tuple[Note, Place]]] = defaultdict(list)
    for note, place in old:
        waiting[_identity(note, place)].append((note, place))
    fresh, staying = [], []
    for note, place in new:
        if twins := waiting[_identity(note, place)]:
            twin, _ = twins.pop(0)
            staying.append(
                replace(
                    twin,
                    at=min(twin.at, note.at) if note.at == undated else note.at,
                    place=place,
                    original=note.original,
                    private=twin.private or note.private,
                )
            )
        else:
            fresh.append(note)
    gone = [note for twins in waiting.values() for note, _ in twins]
    return fresh, gone, staying


def carried_over(facts: Sequence[Fact], gone: Sequence[Note], fresh: Sequence[Note]) -> Iterator[Fact]:
    """Yields the facts whose sentence outlives its section, with the new section added as a source.

    The user's rulings on these facts therefore stand.
    """
    said_in = {note.id: sentences(note.as_message().text) for note in gone}
    homes = {
        (note.place and note.place.path, line): note for note in fresh for line in sentences(note.as_message().text)
    }
    paths = {note.id: note.place and note.place.path for note in gone}
    for fact in facts:
        sources = (source for source in fact.sources if source in said_in)
        found = (homes.get((paths[source], closest(fact.text, said_in[source]))) for source in sources)
        if (home := next(filter(None, found), None)) and home.place and home.place.own:
            yield replace(fact, sources=(*fact.sources, home.id))


def _identity(note: Note, place: Place) -> Hashable:
    return note.text, place.heading, place.own, undated(note.original)
