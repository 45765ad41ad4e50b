"""From the results of a search to the few notes that a question needs."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from assistant.answers.glance import Glance
from assistant.answers.notes import Note
from assistant.language.cues import closest
from assistant.language.subjects import PERSON, may_be_one_person, relations_in
from assistant.language.text import sentences
from assistant.language.voice import FIRST_PERSON, in_third_person
from assistant.recall.query import Query
from models.finder import Finder
from storage.records import Fact, Message

READ_BY_THE_FINDER = 8
# What a point of the finder's confidence is worth on recall's scale, and the range in which it tells anything.
CONFIDENCE_WEIGHT, DOUBTFUL, CERTAIN = 0.04, -12.0, 10.0
TRIMMED_ABOVE = 200

_ASKS_ABOUT_A_TEXT = re.compile(r"\b(?:ask(?:ed)?|translat\w+|proof-?read|pasted?|wrote)\b", re.IGNORECASE)


def of_the_users_life(notes: Iterable[Note], query: Query, glance: Callable[[Message], Glance]) -> Iterator[Note]:
    """For a question about the user, only what they said of themselves is evidence."""
    about_the_user = FIRST_PERSON.search(query.text) and not _ASKS_ABOUT_A_TEXT.search(query.text)
    for note in notes:
        match note.record:
            case Message(role="assistant") if about_the_user:
                continue
            case Message(speaker=None) as said if about_the_user and not (said.pasted and relations_in(query.text)):
                note = replace(note, words=glance(said).without_others_lives(note.words))
        if not all(sentence.endswith("?") for sentence in sentences(note.words)) or note.speaker:
            yield note


def about_the_right_person(notes: Iterable[Note], query: Query) -> Iterator[Note]:
    """Asked for a brother's name, a small model gives the sister's."""
    wanted = relations_in(" ".join(found[0] for found in PERSON.finditer(query.text)))
    for note in notes:
        relation = note.record.relation if isinstance(note.record, Fact) else None
        named = relations_in(f"{note.words} {relation or ''}")
        if not (wanted and named) or any(may_be_one_person(one, other) for one in wanted for other in named):
            yield note


def distinct(notes: Iterable[Note]) -> list[Note]:
    kept: list[Note] = []
    for note in notes:
        if not any(note.repeats(earlier) for earlier in kept):
            kept.append(note)
    return kept


def answering_first(notes: Sequence[Note], query: Query, finder: Finder) -> list[Note]:
    """Has the finder look for the answer in each, and cuts a long one down to what surrounds that."""
    notes = notes[:READ_BY_THE_FINDER]
    passages = [in_third_person(note.text, note.speaker) if note.speaker else note.text for note in notes]
    findings = finder.find(query.text, passages)
    read = [_trimmed(replace(note, finding=finding), query) for note, finding in zip(notes, findings, strict=True)]
    return sorted(read, key=_promise, reverse=True)


def _promise(note: Note) -> float:
    return sum(note.why.values()) + CONFIDENCE_WEIGHT * min(max(note.confidence, DOUBTFUL), CERTAIN)


def _trimmed(note: Note, query: Query) -> Note:
    """Keeps the sentence with the answer, the one before it, and the one that is most like the question."""
    parts = sentences(note.words)
    if len(note.words) <= TRIMMED_ABOVE or not note.finding:
        return note
    answering = parts.index(closest(note.finding.text, parts))
    kept = {answering, max(answering - 1, 0), parts.index(closest(query.text, parts))}
    return replace(note, words=" ".join(parts[index] for index in sorted(kept)))
