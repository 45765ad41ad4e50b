"""Adds up the signals, and says why each result was chosen."""

from collections.abc import Iterator

import numpy as np

from assistant.memory.index import Index, PassageRole
from assistant.recall.hit import Hit
from assistant.recall.query import Query
from assistant.recall.signals import SignalWeights, signals, standing
from models.encoders import Vectors
from storage.records import KINDS, Record

FIRST_LOOK = 100


def rank(index: Index, query: Query, weights: SignalWeights, kind: str | None = None) -> Iterator[Hit]:
    """Yields a hit for each matching record, best first, with the record's best passage."""
    similarity = index.vectors.similarities(query.vector, len(index.passages))
    parts = signals(index, query, similarity, weights)
    factors = standing(index, query)
    if kind:
        factors *= index["kind"] == (KINDS.index(kind) if kind in KINDS else len(KINDS))
    scores = factors * sum(weights[name] * part for name, part in parts.items())
    seen = set()
    for row in best_first(scores):
        record_id, passage = index.passages[row]
        if record_id not in seen:
            seen.add(record_id)
            why = {name: float(factors[row] * weights[name] * part[row]) for name, part in parts.items()}
            yield Hit(index.record_at(row), passage, why, float(factors[row]), float(similarity[row]))


def statements_along(index: Index, direction: Vectors) -> Iterator[Record]:
    """Yields the user's own statements and questions, the furthest along `direction` first."""
    lengths = index.vectors.similarities(direction, len(index.passages))
    own = (
        np.isin(index["role"], (PassageRole.STATEMENT, PassageRole.QUESTION)) & (index["speaker"] == 0) & (lengths != 0)
    )
    return map(index.record_at, best_first((lengths - lengths.min() + 1) * own))


def best_first(scores: Vectors) -> Iterator[int]:
    """Yields the rows that score above zero, best first, and the newer of two equals first.

    Sorts only about as many rows as the caller reads.
    """
    ceiling, count = np.inf, FIRST_LOOK
    while ceiling > 0:
        floor = np.partition(scores, -count)[-count] if count < len(scores) else 0
        rows = np.flatnonzero((scores > floor) & (scores <= ceiling))[::-1]
        yield from rows[np.argsort(-scores[rows], kind="stable")].tolist()
        ceiling, count = floor, count * 10
