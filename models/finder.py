"""Extractive question answering: the words of a passage that answer a question, if any do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.catalogue import FINDER
from models.encoders import LazyModel
from models.store import ModelStore

LONGEST_ANSWER = 20


class Finding(NamedTuple):
    text: str
    confidence: float  # log-odds against there being no answer


class Finder(LazyModel):
    def __init__(self, store: ModelStore) -> None:
        super().__init__(store, FINDER)

    def find(self, question: str, passages: Sequence[str]) -> list[Finding]:
        """The likeliest answer in each passage."""
        return [self._find(question, passage) for passage in passages]

    def _find(self, question: str, passage: str) -> Finding:
        starts, ends = self._output((question, passage))
        pair = self.load().tokenizer.encode(question, passage)
        inside = np.array([index for index, part in enumerate(pair.sequence_ids) if part == 1])
        lengths = inside[None, :] - inside[:, None]
        spans = np.where((lengths >= 0) & (lengths < LONGEST_ANSWER), starts[inside, None] + ends[inside], -np.inf)
        (start, _), (_, end) = (pair.offsets[inside[index]] for index in divmod(spans.argmax(), len(inside)))
        # The model points at its first token to say that there is no answer.
        return Finding(passage[start:end].strip(), float(spans.max() - starts[0] - ends[0]))
