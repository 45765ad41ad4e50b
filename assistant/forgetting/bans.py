"""Keeps a forgotten note, or a part of one, from being imported again.

The note's file may be edited and cut into other sections, so the note is recognised by its sentences.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import PurePosixPath

from msgspec.structs import replace

from assistant.base.text import one_line
from assistant.language.paragraphs import is_layout
from assistant.language.sentences import sentence_spans, sentences
from storage.records import Note, Record, Span

# A sentence too short to be telling, such as "Peanuts.", is banned only from files of the same name.
TELLING_CHARACTERS = 30
_CUT = "\0"


def bans_on(erased: Iterable[Note], surviving: Iterable[Note], shortened: Collection[str]) -> Iterator[Note]:
    """Yields a stand-in note for each sentence of the `erased` sections, whose wording the vault is to ban.

    A sentence that survives in the same file is spared. The parts of `shortened` notes have their links banned too.
    """
    standing = defaultdict(list)
    for note in surviving:
        if note.place and not note.replaced_in:
            standing[note.place.path].append(note.text)
    spared: dict[str, set[str]] = {}
    for note in erased:
        if not note.place:
            continue
        if (path := note.place.path) not in spared:
            spared[path] = set(sentences("\n".join(standing[path])))
        said = [one for one in sentences(note.text) if one == note.text or not is_layout(one)]
        yield from (_ban(note, sentence) for sentence in said if sentence not in spared[path])
        yield from (_ban(note, f"[[{link}]]") for link in note.place.links if note.id in shortened)


def without_the_banned(note: Note, is_banned: Callable[[Record], bool]) -> Note | None:
    """Returns the note without its banned sentences and links, or None if nothing worth keeping is left."""
    banned = [span for span in sentence_spans(note.text) if is_banned(_ban(note, note.text[slice(*span)]))]
    if not banned:
        return note
    place = note.place and replace(
        note.place, links=tuple(link for link in note.place.links if not is_banned(_ban(note, f"[[{link}]]")))
    )
    return replace(note, text=left, place=place) if (left := text_without(note.text, banned)) else None


def text_without(text: str, spans: Iterable[Span]) -> str:
    """Returns `text` without `spans` and the lines that they empty, or "" if only layout is left.

    Forgetting and importing both cut in this way, so that an import knows what is left of a note.
    """
    marked = list(text)
    for start, end in spans:
        marked[start:end] = (character if character == "\n" else _CUT for character in text[start:end])
    lines: list[str] = []
    follows_a_cut = False
    for line in "".join(marked).split("\n"):
        left = line.replace(_CUT, "").rstrip() if _CUT in line else line
        if _CUT in line and is_layout(left):
            follows_a_cut = True
        elif left.strip() or not follows_a_cut or (lines and lines[-1].strip()):
            lines.append(left)
            follows_a_cut = False
    rest = "\n".join(lines).rstrip().lstrip("\n")
    return "" if is_layout(rest) else rest


def _ban(note: Note, sentence: str) -> Note:
    words = one_line(sentence)
    name = PurePosixPath(note.place.file).name if note.place and len(words) < TELLING_CHARACTERS else ""
    return replace(note, text=f"{name}\n{words}")
