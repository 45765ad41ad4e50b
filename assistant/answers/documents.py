"""Finds the imported document that a message names."""

import re
from collections import defaultdict
from pathlib import PurePath

from assistant.language.folding import folded
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from storage.records import Note

READ_CHARACTERS = 500


def document_named(text: str, memory: Memory, audience: Audience, by_title: bool = False) -> list[Note]:
    """Returns the sections of the file whose name stands in `text`, in order. `by_title`, its ending may be missing.

    Of two files with one name, the one that was imported last is meant.
    """
    words = _words(text[:READ_CHARACTERS])
    files = memory.cached(_by_path)
    for ending in (True, False)[: 1 + by_title]:
        named = [notes for (name, title, _), notes in files.items() if (name if ending else title) in words]
        for notes in sorted(named, key=lambda notes: notes[0].origin.at or notes[0].at, reverse=True):
            if allowed := audience.allowed(notes, memory):
                return allowed
    return []


def _by_path(memory: Memory) -> dict[tuple[str, str, str], list[Note]]:
    by_path = defaultdict(list)
    for note in memory.live(Note):
        if note.place:
            by_path[note.place.path].append(note)
    named = ((PurePath(path), notes) for path, notes in by_path.items())
    return {(_words(path.name), _words(path.stem), str(path)): notes for path, notes in named if path.suffix}


def _words(text: str) -> str:
    words = re.findall(r"[^\W_]+", folded(text))
    return f" {' '.join(words)} "
