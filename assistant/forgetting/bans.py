"""Keeps a forgotten note from being imported again.

The note's file may be edited and cut into other sections, so the note is recognised by its sentences.
"""

from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from msgspec.structs import replace

from assistant.base.text import one_line
from assistant.language.sentences import sentence_spans, sentences
from storage.records import Note, Record

# A sentence too short to be telling, such as "Peanuts.", is banned only from files of the same name.
# Anything below `SHORTEST` is a list marker.
TELLING_CHARACTERS, SHORTEST = 30, 4


def bans_on(note: Note) -> Iterator[Note]:
    """Yields a stand-in note for each of the note's sentences, whose wording the vault is to ban."""
    return (
        _ban(note, sentence) for sentence in sentences(note.text) if len(sentence) >= SHORTEST or sentence == note.text
    )


def without_the_banned(note: Note, is_banned: Callable[[Record], bool]) -> Note | None:
    """Returns the note without its banned sentences, or None if nothing worth keeping is left."""
    parts = [note.text[start:end] for start, end in sentence_spans(note.text)]
    kept = [part for part in parts if not is_banned(_ban(note, part))]
    if len(kept) == len(parts):
        return note
    return replace(note, text="".join(kept).strip()) if any(len(part.strip()) >= SHORTEST for part in kept) else None


def _ban(note: Note, sentence: str) -> Note:
    words = one_line(sentence)
    name = PurePosixPath(note.place.file).name if note.place and len(words) < TELLING_CHARACTERS else ""
    return replace(note, text=f"{name}\n{words}")
