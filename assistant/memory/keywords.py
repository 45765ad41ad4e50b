"""A BM25 keyword index over numbered passages."""

import bisect
import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from assistant.memory.growing import with_room

SATURATION = 1.2
LENGTH_PENALTY = 0.5


class KeywordIndex:
    def __init__(self) -> None:
        self._rows: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self._counts: defaultdict[str, array[int]] = defaultdict(lambda: array("H"))
        self._lengths = np.zeros(0, np.float32)
        self._size = self._total_length = 0

    def append(self, terms: Sequence[str]) -> None:
        for term, count in Counter(terms).items():
            self._rows[term].append(self._size)
            self._counts[term].append(count)
        self._lengths = with_room(self._lengths, self._size + 1)
        self._lengths[self._size] = len(terms)
        self._size += 1
        self._total_length += len(terms)

    def remove(self, row: int, terms: Sequence[str]) -> None:
        """Removes a row, given the `terms` that it was appended with. A term that no other row has leaves no trace."""
        for term in set(terms):
            place = bisect.bisect_left(self._rows[term], row)
            del self._rows[term][place], self._counts[term][place]
            if not self._rows[term]:
                del self._rows[term], self._counts[term]
        self._total_length -= len(terms)

    def scores(self, terms: Collection[str], left_out: NDArray[np.bool_] | None = None) -> NDArray[np.float32]:
        """Scores every row, as if the rows marked in `left_out` had never been appended."""
        scores, size, total_length = np.zeros(self._size, dtype=np.float32), self._size, self._total_length
        if left_out is not None:
            size -= int(np.count_nonzero(left_out))
            total_length -= int(self._lengths[: self._size].sum(where=left_out, dtype=np.float64))
        for term in sorted(filter(self._rows.__contains__, terms)):
            rows, counts = np.array(self._rows[term]), np.array(self._counts[term])
            if left_out is not None:
                rows, counts = rows[~left_out[rows]], counts[~left_out[rows]]
            relative_length = self._lengths[rows] * size / total_length
            damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * relative_length)
            rarity = math.log(1 + (size - len(rows) + 0.5) / (len(rows) + 0.5))
            scores[rows] += rarity * counts * (SATURATION + 1) / (counts + damping)
        return scores
