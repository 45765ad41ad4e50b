"""Adds up the signals, and says why each result was chosen."""

from collections.abc import Iterator

import numpy as np

from assistant.memory.index import PassageRole
from assistant.recall.hit import Hit
from assistant.recall.query import Query
from assistant.recall.signals import SignalWeights, signals, standing
from assistant.recall.view import View
from models.encoders import Vectors
from storage.records import KINDS, Record

FIRST_LOOK = 100


def rank(view: View, query: Query, weights: SignalWeights, kind: str | None = None) -> Iterator[Hit]:
    """Yields a hit for each matching record, best first, with the record's best passage."""
    similarity = view.similarities(query.vector)
    parts = signals(view, query, similarity, weights)
    factors = standing(view, query)
    if kind:
        factors *= view["kind"] == (KINDS.index(kind) if kind in KINDS else len(KINDS))
    scores = factors * sum(weights[name] * part for name, part in parts.items())
    seen = set()
    for row in best_first(scores):
        record, passage = view.passage_at(row)
        if record.id not in seen:
            seen.add(record.id)
            why = {name: float(factors[row] * weights[name] * part[row]) for name, part in parts.items()}
            yield Hit(record, passage, why, float(factors[row]), float(similarity[row]))


def statements_along(view: View, direction: Vectors) -> Iterator[Record]:
    """Yields the user's own statements and questions, the furthest along `direction` first."""
    lengths = view.similarities(direction)
    own = np.isin(view["role"], (PassageRole.STATEMENT, PassageRole.QUESTION)) & (view["speaker"] == 0) & (lengths != 0)
    return map(view.record_at, best_first((lengths - lengths.min() + 1) * own))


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
