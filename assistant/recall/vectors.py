"""Records to vectors, and an exact search over them."""

import itertools
from collections.abc import Sequence

import numpy as np

from assistant.language.text import PASSAGE_CHARACTERS, passages
from assistant.recall.growing import with_room
from models.encoders import Embedder, Vectors
from storage.records import Experience, Fact, Insight, Message, Record, Span, Summary
from storage.rows import Embedding, Entry

STORED_TYPE = np.dtype("<f2")
Recallable = Message | Fact | Summary | Insight
# Experiences stay out of the index, so that no amount of teaching can crowd out a memory.
Embedded = Recallable | Experience


def searchable_text(record: Record, passage: Span) -> str:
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
    return passages(record.text) if isinstance(record, Recallable) else ()


def vectors_of(embedding: Embedding) -> Vectors:
    return np.frombuffer(embedding.vectors, STORED_TYPE).reshape(len(embedding.passages), -1).astype(np.float32)


class VectorIndex:
    """A row without a vector is all zeros."""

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
