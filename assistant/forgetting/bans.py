"""Keeps a forgotten note away. Its file may be edited and cut anew, so it is known by its sentences."""

from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from msgspec.structs import replace

from assistant.base.text import one_line
from assistant.language.sentences import sentence_spans, sentences
from storage.records import Note, Record

# A shorter one, such as "Peanuts.", is kept out of files of the same name alone. The shortest are marks of lists.
TELLING_CHARACTERS, SHORTEST = 30, 4


def bans_on(note: Note) -> Iterator[Note]:
    return (
        _ban(note, sentence) for sentence in sentences(note.text) if len(sentence) >= SHORTEST or sentence == note.text
    )


def without_the_banned(note: Note, is_banned: Callable[[Record], bool]) -> Note | None:
    parts = [note.text[start:end] for start, end in sentence_spans(note.text)]
    kept = [part for part in parts if not is_banned(_ban(note, part))]
    if len(kept) == len(parts):
        return note
    return replace(note, text="".join(kept).strip()) if any(len(part.strip()) >= SHORTEST for part in kept) else None


def _ban(note: Note, sentence: str) -> Note:
    words = one_line(sentence)
    name = PurePosixPath(note.place.file).name if note.place and len(words) < TELLING_CHARACTERS else ""
    return replace(note, text=f"{name}\n{words}")
