"""Fuses the vector and keyword scores into one ranking."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from assistant.language.terms import terms
from assistant.recall.index import Index
from models.encoders import Embedder, Vectors
from storage.records import Record, Span

KEYWORD_SHARE = 0.3


class Hit(Struct, frozen=True):
    record: Record
    passage: Span
    score: float


def rank(index: Index, text: str, vector: Vectors, embedder: Embedder) -> Iterator[tuple[str, Span, float]]:
    """Record ids, best first, each with its best passage and that passage's score."""
    if not index.passages:
        return
    similarity = index.vectors.similarities(vector, len(index.passages))
    meaning = embedder.closeness(similarity)
    wording = index.keywords.scores(set(terms(text)))
    wording /= wording.max() or 1
    # A passage that has no vector yet stands on its keywords alone.
    fused = np.where(similarity == 0, wording, (1 - KEYWORD_SHARE) * meaning + KEYWORD_SHARE * wording)
    scores = fused * np.array(index.weights)
    seen = set()
    for row in np.argsort(-scores, kind="stable"):
        if scores[row] <= 0:
            return
        record_id, passage = index.passages[row]
        if record_id not in seen:
            seen.add(record_id)
            yield record_id, passage, float(scores[row])
