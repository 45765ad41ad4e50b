"""Turns records into vectors, and searches the vectors exactly."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import numpy as np

from assistant.language.sentences import PASSAGE_CHARACTERS, passages
from assistant.memory.growing import with_room
from models.encoders import Embedder, Vectors
from storage.records import Experience, Fact, Insight, Message, Place, Record, Span, Summary, place_of
from storage.rows import Embedding, Entry

STORED_TYPE = np.dtype("<f2")
CAPTION_CHARACTERS = 150
CHARACTERS_AT_ONCE = 12_000


def is_recallable(record: Record) -> bool:
    return isinstance(record, (Message, Fact, Summary, Insight)) or place_of(record) is not None


def needs_vectors(record: Record) -> bool:
    """Whether the record is to be embedded.

    Experiences are, but stay out of the index, so that no amount of teaching can crowd out a memory.
    """
    return is_recallable(record) or isinstance(record, Experience)


def caption_of(place: Place) -> str:
    """Returns a section's file name and heading, which often name a subject that the section's text never does."""
    return " ".join(filter(None, [PurePosixPath(place.file).stem, place.heading]))[:CAPTION_CHARACTERS]


def searchable_text(record: Record, passage: Span) -> str:
    """Returns a passage as the models read it: behind its caption or its speaker, if there is either."""
    if place := place_of(record):
        return f"{caption_of(place)}: {record.text[slice(*passage)]}"
    speaker = f"{record.speaker}: " if isinstance(record, Message) and record.speaker else ""
    return speaker + record.text[slice(*passage)]


def embed(records: Sequence[Record], embedder: Embedder) -> list[Entry]:
    spans = list(map(_spans, records))
    texts = [searchable_text(record, span) for record, own in zip(records, spans, strict=True) for span in own]
    vectors = iter(embedder.passages(texts).astype(STORED_TYPE) if texts else ())
    return [
        Entry(record, Embedding(embedder.name, own, b"".join(itertools.islice(vectors, len(own)))) if own else None)
        for record, own in zip(records, spans, strict=True)
    ]


def _spans(record: Record) -> tuple[Span, ...]:
    if isinstance(record, Experience):
        return ((0, min(len(record.text), PASSAGE_CHARACTERS)),)
    return passages(record.text) if is_recallable(record) else ()


def vectors_of(embedding: Embedding) -> Vectors:
    return np.frombuffer(embedding.vectors, STORED_TYPE).reshape(len(embedding.passages), -1).astype(np.float32)


class VectorIndex:
    """A matrix with one vector for each passage. A row without a vector is all zeros."""

    def __init__(self) -> None:
        self._matrix: Vectors | None = None

    def put(self, first_row: int, vectors: Vectors) -> None:
        end = first_row + len(vectors)
        self._matrix = with_room(vectors[:0] if self._matrix is None else self._matrix, end)
        self._matrix[first_row:end] = vectors

    def clear(self, rows: range) -> None:
        if self._matrix is not None:
            self._matrix[rows.start : rows.stop] = 0

    def similarities(self, query: Vectors, rows: int) -> Vectors:
        scores = np.zeros(rows, dtype=np.float32)
        if self._matrix is not None:
            scores[: len(self._matrix)] = self._matrix[:rows] @ query
        return scores


def batches(records: Sequence[Record]) -> Iterator[list[Record]]:
    """Yields the records in batches of about `CHARACTERS_AT_ONCE` characters, the newest first."""
    batch: list[Record] = []
    characters = 0
    for record in sorted(records, key=lambda record: record.at, reverse=True):
        batch.append(record)
        characters += len(record.text)
        if characters >= CHARACTERS_AT_ONCE:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
