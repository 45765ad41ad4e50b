"""Keeps a forgotten note, a part of one, or a label from being imported again.

The note's file may be edited and cut into other sections, so the note is recognised by its sentences.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from pathlib import PurePosixPath

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.text import one_line
from assistant.forgetting.aliases import alias_of
from assistant.language.folding import folded
from assistant.language.paragraphs import is_layout
from assistant.language.sentences import sentence_spans, sentences
from storage.records import Note, Record, Span

IsBanned = Callable[[Record], bool]

# A shorter sentence, such as "Peanuts.", is known by its neighbours or by its file's name.
TELLING_CHARACTERS = 30
_ANYWHERE, _LINK, _LABEL, _ORIGINAL = "", "[[link]]", "[[label]]", "[[original]]"
_MARKER = re.compile(r"^[ >*+•-]*(?:\d+[.)] )?(?:\[\w\] )?")
_BETWEEN_WORDS = re.compile(r"[ -/:-@\[-`{-~•☐☑]+")
_CUT = "\0"
_TIME = now()  # a stand-in needs one, and a ban ignores it


def bans_on(erased: Iterable[Note], surviving: Iterable[Note], shortened: Collection[str]) -> Iterator[Note]:
    """Yields the stand-ins for the sentences of the `erased` sections, whose wording the vault is to ban.

    A sentence that survives in the same file is spared. The parts of `shortened` notes have their links banned too.
    """
    placed = [(note, note.place) for note in erased if note.place]
    going = {sentence for note, _ in placed for sentence in sentences(note.text)}
    standing_in = defaultdict(set)
    staying = set()
    for note in surviving if going else ():
        if note.place and not note.replaced_in:
            staying.add(note.original and note.original.uid)
            for sentence in going.intersection(sentences(note.text)):
                standing_in[sentence].add(note.place.path)
    for note, place in placed:
        for block in [one for one in note.text.split("\n\n") if not is_layout(one)] or [note.text]:
            for span, words, neighbours in _said_in(block):
                homes = standing_in[block[slice(*span)].strip()]
                if place.path in homes:
                    continue
                if len(words) >= TELLING_CHARACTERS or not (homes or neighbours):
                    yield _ban(_ANYWHERE, words)
                else:  # a line that other files have too may be a template's, and so may its neighbours
                    yield from (_ban(scope, words) for scope in (alias_of(_name(note)), *(() if homes else neighbours)))
        yield from (_ban(_LINK, link) for link in place.links if note.id in shortened)
    # An event that has moved, or a picture that is read again, would come back in other words.
    erased_whole = {note.original.uid for note, _ in placed if note.original and note.id not in shortened}
    yield from (_ban(_ORIGINAL, uid) for uid in erased_whole - staying)


def without_the_banned(note: Note, is_banned: IsBanned, spared: Collection[str] = ()) -> Note | None:
    """Returns the note without its banned sentences and their links, or None if nothing worth keeping is left."""
    if note.original and is_banned(_ban(_ORIGINAL, note.original.uid)):
        return None
    name, banned = _name(note), []
    scopes = (_ANYWHERE, alias_of(name))
    for span, words, neighbours in _said_in(note.text):
        if (sentence := note.text[slice(*span)].strip()) in spared:
            continue
        exact = one_line(sentence)  # as version 0.1.0 banned it
        old = _ban(name if len(exact) < TELLING_CHARACTERS else _ANYWHERE, exact)
        if is_banned(old) or any(is_banned(_ban(scope, words)) for scope in (*scopes, *neighbours)):
            banned.append(span)
    if not banned:
        return note
    place = note.place and replace(
        note.place, links=tuple(link for link in note.place.links if not is_banned(_ban(_LINK, link)))
    )
    return replace(note, text=left, place=place) if (left := text_without(note.text, banned)) else None


def ban_on_label(label: str) -> Note:
    return _ban(_LABEL, label)


def banned_labels(is_banned: IsBanned) -> Callable[[str], bool]:
    return cache(lambda label: is_banned(ban_on_label(label)))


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


def _said_in(text: str) -> Iterator[tuple[Span, str, list[str]]]:
    """Yields the span of each sentence, its bare words, and those of the sentences before and after it."""
    spans = [span for span in sentence_spans(text) if span == (0, len(text)) or not is_layout(text[slice(*span)])]
    said = [_bare(text[slice(*span)]) for span in spans]
    for number, span in enumerate(spans):
        yield span, said[number], said[max(number - 1, 0) : number] + said[number + 1 : number + 2]


def _bare(sentence: str) -> str:
    """Drops what changes when a line is only laid out anew: a list's marker, a tick, emphasis, punctuation, case."""
    return _BETWEEN_WORDS.sub(" ", _MARKER.sub("", folded(sentence))).strip() or one_line(sentence)


def _name(note: Note) -> str:
    return PurePosixPath(note.place.file).name if note.place else ""


def _ban(scope: str, words: str) -> Note:
    return Note(id="", text=f"{scope}\n{words}", at=_TIME)
