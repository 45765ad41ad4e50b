"""BM25 over numbered passages."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

SATURATION = 1.2
LENGTH_PENALTY = 0.5


class KeywordIndex:
    def __init__(self) -> None:
        self._rows: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self._counts: defaultdict[str, array[int]] = defaultdict(lambda: array("H"))
        self._lengths = array("I")

    def append(self, terms: Sequence[str]) -> None:
        for term, count in Counter(terms).items():
            self._rows[term].append(len(self._lengths))
            self._counts[term].append(count)
        self._lengths.append(len(terms))

    def scores(self, terms: Collection[str]) -> NDArray[np.float32]:
        lengths = np.array(self._lengths, dtype=np.float32)
        damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths / max(lengths.mean(), 1))
        scores = np.zeros(len(lengths), dtype=np.float32)
        for term in sorted(self._rows.keys() & terms):
            rows, counts = np.array(self._rows[term]), np.array(self._counts[term])
            rarity = math.log(1 + (len(lengths) - len(rows) + 0.5) / (len(rows) + 0.5))
            scores[rows] += rarity * counts * (SATURATION + 1) / (counts + damping[rows])
        return scores
