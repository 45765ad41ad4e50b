"""From the results of a search to the few notes that a question needs."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from assistant.answers.excerpts import Note
from assistant.answers.fit import LEAST_TOPIC_SHARE
from assistant.answers.quick_facts import Glance
from assistant.language.cues import ADDITION, closest, key_terms, numbers
from assistant.language.dates import without_dates
from assistant.language.questions import asking_which, asks, form_of
from assistant.language.sentences import sentences
from assistant.language.subjects import people_in, relations_in
from assistant.language.voice import FIRST_PERSON, in_third_person
from assistant.recall.query import Query
from models.finder import Finder
from storage import records
from storage.records import Message

READ_BY_THE_FINDER = 8
# What a point of the finder's confidence is worth on recall's scale, and the range in which it tells anything.
CONFIDENCE_WEIGHT, DOUBTFUL, CERTAIN = 0.04, -12.0, 10.0
LIKELY = -1.0
CLOSE_TOPIC, MOST_QUOTED = 0.5, 2
PAST_WHEN_ASKED_FOR = 0.8
TRIMMED_ABOVE = 200
# How far a note may fall short of the best: in promise, or on the finder's scale.
BEHIND_A_RIVAL, BEHIND_IN_A_LIST, LESS_SURE = 0.3, 0.9, 4.0

_ASKS_FOR_THE_EARLIER = re.compile(
    r"\b(?:before|previous\w*|former\w*|used? to|prior|original\w*|my (?:old|last))\b", re.IGNORECASE
)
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
            case records.Note() as section if about_the_user:
                note = replace(note, words=glance(section.as_message()).without_others_lives(note.words))
        if note.speaker or any(people_in(part) or not asks(part) for part in sentences(note.words)):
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
    counted = any(numbers(without_dates(note.words)) for note in notes[:2])
    findings = finder.find(query.text if counted else asking_which(query.text), passages)
    read = [_trimmed(replace(note, finding=finding), query) for note, finding in zip(notes, findings, strict=True)]
    return sorted((note for note in read if _may_answer(note, query)), key=lambda note: -_promise(note, query))


def worth_reading(notes: Sequence[Note], query: Query) -> list[Note]:
    """Each takes about a second on two cores, so only the rivals of the best are read, or further items of a list."""
    adds_to_another = any(ADDITION.search(note.words) for note in notes if not note.speaker)
    several = form_of(query.text) in ("list", "count") or query.order or adds_to_another

    def is_near_the_best(note: Note) -> bool:
        behind = _promise(notes[0], query) - _promise(note, query)
        if several:
            return behind < BEHIND_IN_A_LIST or note.confidence >= LIKELY or note.is_related
        return behind < BEHIND_A_RIVAL or note.confidence >= max(notes[0].confidence - LESS_SURE, LIKELY)

    return list(filter(is_near_the_best, notes))


def worth_quoting(notes: Sequence[Note]) -> list[Note]:
    """When the model could make no answer of them, the user may."""
    quoted: list[Note] = []
    for note in notes:
        close = note.is_related or (note.topic >= CLOSE_TOPIC and note.confidence > DOUBTFUL / 2)
        if close and not note.until and all(note.messages.isdisjoint(other.messages) for other in quoted):
            quoted.append(note)
    return quoted[:MOST_QUOTED]


def _may_answer(note: Note, query: Query) -> bool:
    return bool(
        note.speaker
        or note.topic >= LEAST_TOPIC_SHARE
        or note.confidence >= LIKELY
        or note.is_related
        or note.why.get("time")
        or key_terms(note.words) & query.terms
    )


def _promise(note: Note, query: Query) -> float:
    found = note.score + CONFIDENCE_WEIGHT * min(max(note.confidence, DOUBTFUL), CERTAIN)
    return found + PAST_WHEN_ASKED_FOR * bool(note.until and _ASKS_FOR_THE_EARLIER.search(query.text))


def _trimmed(note: Note, query: Query) -> Note:
    """Keeps the sentence with the answer, the one before it, and the one that is most like the question."""
    parts = sentences(note.words)
    if len(note.words) <= TRIMMED_ABOVE or not note.finding:
        return note
    answering = parts.index(closest(note.finding.text, parts))
    kept = {answering, max(answering - 1, 0), parts.index(closest(query.text, parts))}
    return replace(note, words=" ".join(parts[index] for index in sorted(kept)))
