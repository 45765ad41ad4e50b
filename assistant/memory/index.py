"""The search index: every passage of every record, with its words, vector, time and neighbours. It is only in RAM."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant.language.attributes import ATTRIBUTES
from assistant.language.questions import is_question
from assistant.language.sentences import passages, sentences
from assistant.language.terms import terms
from assistant.language.times.periods import Period, period_named, period_of
from assistant.memory.growing import with_room
from assistant.memory.keywords import KeywordIndex
from assistant.memory.vectors import VectorIndex, caption_of, is_recallable, vectors_of
from storage.records import KINDS, ME, Fact, Message, Note, Place, Record, Span, Summary, place_of
from storage.rows import Entry


class PassageRole(IntEnum):
    """The kinds of passage that the ranking tells apart."""

    GONE = 0
    STATEMENT = 1
    QUESTION = 2
    REPLY = 3
    ECHO = 4  # a reply that repeats memories
    FACT = 5
    DIGEST = 6
    OVERVIEW = 7  # a summary of a month, a year or a topic
    MATERIAL = 8  # a document that is not the user's own


# Row 0 is empty, and stands for "none" in the columns that point to a row. Days are ordinals.
COLUMNS = {
    "kind": np.uint8,
    "role": np.uint8,
    "outdated": np.bool_,
    "asks": np.bool_,
    "names_something": np.bool_,
    "attribute": np.uint8,
    "speaker": np.intp,
    "conversation": np.intp,
    "previous": np.intp,
    "following": np.intp,
    "said": np.int32,
    "first_day": np.int32,  # of the time that the passage refers to
    "last_day": np.int32,
}
NO_PASSAGE = ("", (0, 0))
_NAME_IN_A_SENTENCE = re.compile(r"\b[a-z]+ [\"“]?[A-Z][a-z]")


class Index:
    """A table with one row for each passage. `index[name]` is one of the `COLUMNS`, as an array."""

    def __init__(self, embedder: str, entries: Iterable[Entry]) -> None:
        self._embedder = embedder
        self._known: dict[str, tuple[Record, range]] = {}
        self._columns: dict[str, NDArray[Any]] = {name: np.zeros(1, type_) for name, type_ in COLUMNS.items()}
        self._conversations: dict[str, int] = {}
        self._last_row: dict[int, int] = {}
        self._facts: defaultdict[str, dict[str, bool]] = defaultdict(dict)  # source id -> fact id -> whether it is past
        self.speakers: dict[str, int] = {}
        self.passages: list[tuple[str, Span]] = [NO_PASSAGE]
        self.keywords = KeywordIndex()
        self.keywords.append([])
        self.vectors = VectorIndex()
        for entry in entries:
            self.put(entry)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column][: len(self.passages)]

    def record_at(self, row: int) -> Record:
        return self._known[self.passages[row][0]][0]

    def text_at(self, row: int) -> str:
        return self.record_at(row).text[slice(*self.passages[row][1])]

    def rows_of(self, record_id: str) -> range:
        return self._known.get(record_id, (None, range(0)))[1]

    def facts_of(self, message_id: str) -> list[str]:
        return list(self._facts.get(message_id, ()))

    def put(self, entry: Entry) -> None:
        """Adds or updates a record's passages. Ignores a record that is not recallable."""
        record = entry.record
        if not is_recallable(record):
            return
        if isinstance(record, Note) and record.replaced_in:  # else its words would lift its neighbours' scores
            self.remove(record.id)
            return
        embedding = entry.embedding if entry.embedding and entry.embedding.embedder == self._embedder else None
        spans = embedding.passages if embedding else passages(record.text)
        before, rows = self._known.get(record.id, (None, range(0)))
        if not before or _words(before) != _words(record) or spans != tuple(self.passages[row][1] for row in rows):
            self.remove(record.id)
            rows = self._append(record, spans)
        elif isinstance(before, Fact):
            self._mark_sources(before, stands=False)
        self._known[record.id] = record, rows
        for row in rows:
            self._set(row, **_description(record, self.text_at(row)))
        if isinstance(record, Fact):
            self._mark_sources(record, stands=True)
        if embedding:
            self.vectors.put(rows.start, vectors_of(embedding))

    def remove(self, record_id: str) -> None:
        """Removes a record from the index. The record's rows stay, empty."""
        if record_id not in self._known:
            return
        record, rows = self._known.pop(record_id)
        self.vectors.clear(rows)
        for row in rows:
            self.keywords.remove(row, _keywords(record, self.passages[row][1]))
            self.passages[row] = NO_PASSAGE
            self._set(row, **dict.fromkeys(COLUMNS.keys() - {"previous", "following"}, 0))
        if isinstance(record, Fact):
            self._mark_sources(record, stands=False)

    def erase(self, record_ids: Iterable[str]) -> None:
        """Removes the records, and the names of the speakers and conversations that are left with no passage."""
        for record_id in record_ids:
            self.remove(record_id)
        self.speakers = self._in_use(self.speakers, "speaker")
        self._conversations = self._in_use(self._conversations, "conversation")
        self._last_row = {number: self._last_row[number] for number in self._conversations.values()}

    def _in_use(self, numbered: dict[str, int], column: str) -> dict[str, int]:
        used = set(np.unique(self[column]).tolist())
        return {name: number for name, number in numbered.items() if number in used}

    def _append(self, record: Record, spans: Iterable[Span]) -> range:
        start = len(self.passages)
        speaker = record.speaker if isinstance(record, Message | Fact) else None
        for span in spans:
            row = len(self.passages)
            self.passages.append((record.id, span))
            self.keywords.append(_keywords(record, span))
            if row == len(self._columns["role"]):
                self._columns = {name: with_room(column, row + 1) for name, column in self._columns.items()}
            self._set(row, speaker=_number_of(speaker, self.speakers) if speaker else 0)
            self._place(row, record)
        return range(start, len(self.passages))

    def _place(self, row: int, record: Record) -> None:
        """Links a row to its conversation and neighbours. A fact takes the position of the message that stated it."""
        if isinstance(record, Fact) and (source := self.rows_of(record.sources[0]) if record.sources else None):
            self._set(row, **{name: self[name][source.start] for name in ("conversation", "previous", "following")})
            return
        place = place_of(record)
        name = record.conversation if isinstance(record, Message) else place.path if place else record.id
        conversation = _number_of(name, self._conversations)
        self._set(row, conversation=conversation, previous=self._last_row.get(conversation, 0))
        if conversation in self._last_row:
            self._set(self._last_row[conversation], following=row)
        self._last_row[conversation] = row

    def _mark_sources(self, fact: Fact, *, stands: bool) -> None:
        for source in fact.sources:
            facts, rows = self._facts[source], self.rows_of(source)
            facts[fact.id] = fact.status == "past"
            if not stands:
                del facts[fact.id]
            self["outdated"][rows.start : rows.stop] = any(facts.values())

    def _set(self, row: int, **values: int) -> None:
        for name, value in values.items():
            self._columns[name][row] = value


def _number_of(name: str, numbered: dict[str, int]) -> int:
    return numbered.setdefault(name, next(reversed(numbered.values()), 0) + 1)


def _keywords(record: Record, passage: Span) -> list[str]:
    return terms(f"{record.text[slice(*passage)]} {_linked_names(record)}")


def _words(record: Record) -> tuple[str, str]:
    return record.text, _linked_names(record)


def _linked_names(record: Record) -> str:
    """Returns the names that a record links to, as extra keywords, so that her name finds "My sister is a pilot"."""
    if place := place_of(record):
        return " ".join([caption_of(place), *place.links])
    linked = (record.subject, *record.mentions) if isinstance(record, Fact) else ()
    return " ".join(name for name in linked if name != ME and name not in record.text)


def _description(record: Record, text: str) -> dict[str, int]:
    period = period_referred_to(record, text)
    described = {
        "kind": KINDS.index(record.kind),
        "role": _role(record, text),
        "asks": "?" in text or "？" in text,
        "names_something": bool(_NAME_IN_A_SENTENCE.search(text)),
        "said": record.at.toordinal(),
        "first_day": period.first.toordinal() if period else 0,
        "last_day": period.last.toordinal() if period else 0,
    }
    if isinstance(record, Fact):
        attribute = ATTRIBUTES.index(record.attribute) + 1 if record.attribute in ATTRIBUTES else 0
        described |= {"attribute": attribute, "outdated": record.status == "past"}
    return described


def period_referred_to(record: Record, text: str) -> Period | None:
    """Returns the period that the record's passage `text` tells of, or None if no period is named."""
    match record:
        case Message() | Note(place=Place(own=True)):
            return period_named(text, record.at.date())
        case Fact(when=str(iso)) | Summary(level="week" | "month" | "year", scope=iso):
            return period_of(iso)
    return None


def _role(record: Record, text: str) -> PassageRole:
    match record:
        case Message(role="assistant"):
            return PassageRole.ECHO if record.sources else PassageRole.REPLY
        case Message():
            only_asks = is_question(text.rstrip()) and all(map(is_question, sentences(text)))
            return PassageRole.QUESTION if only_asks else PassageRole.STATEMENT
        case Note(place=Place(own=own)):
            return PassageRole.STATEMENT if own else PassageRole.MATERIAL
        case Fact():
            return PassageRole.FACT
        case Summary(level="week" | "month" | "year" | "topic"):
            return PassageRole.OVERVIEW
    return PassageRole.DIGEST
