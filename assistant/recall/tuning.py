"""The adjustments to the ranking that deep sleep has learnt for this user."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

import msgspec
import numpy as np
from msgspec import Struct

from assistant.memory.store import Memory
from assistant.memory.vectors import STORED_TYPE
from models.encoders import Vectors
from storage.errors import VaultDamaged

BLOB = "ranking"


class Tuning(Struct, frozen=True, dict=True):
    """Learnt signal weights and a learnt shift of query vectors. They are valid only for `embedder`."""

    embedder: str
    weights: dict[str, float]
    transform: bytes  # a square matrix; its product with a query vector is added to that vector

    @classmethod
    def of(cls, embedder: str, weights: dict[str, float], transform: Vectors) -> Self:
        return cls(embedder, weights, transform.astype(STORED_TYPE).tobytes())

    def encoded(self) -> bytes:
        return msgspec.json.encode(self)

    def over(self, defaults: Mapping[str, float]) -> dict[str, float]:
        """Returns `defaults` with the learnt weights in their place. A signal that is switched off stays off."""
        return {name: weight and self.weights.get(name, weight) for name, weight in defaults.items()}

    def moved(self, query: Vectors) -> Vectors:
        """Returns the query vector shifted by the learnt transform, at unit length."""
        vector: Vectors = query + query @ self._matrix.reshape(len(query), -1)
        return vector / np.linalg.norm(vector)

    @cached_property
    def _matrix(self) -> Vectors:
        return np.frombuffer(self.transform, STORED_TYPE).astype(np.float32)


def tuning_of(memory: Memory, embedder: str) -> Tuning | None:
    try:
        tuning = memory.decoded_blob(BLOB, Tuning)
    except VaultDamaged:  # recall does without it, and `dormouse check` reports it
        return None
    return tuning if tuning and tuning.embedder == embedder else None
