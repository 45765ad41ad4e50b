"""Labels a task by how often it has each word. That finds labels which go by a task's make-up, and not its meaning."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MOST_WORDS, LEAST_TASKS_WITH_A_WORD = 200, 2
LEAST_SPREAD = 0.1  # keeps a word that never varies within a label from having endless weight


class WordCounts:
    """Gives the label of the nearest known task. A word weighs as much as its count differs between the labels."""

    def __init__(self, tasks: Sequence[str], labels: NDArray[np.intp]) -> None:
        spread = Counter(word for task in tasks for word in _counted(task))
        self._words = [word for word, count in spread.most_common(MOST_WORDS) if count >= LEAST_TASKS_WITH_A_WORD]
        self._counts = np.stack([self._row(task) for task in tasks])
        self._labels = labels

    def label_of(self, task: str) -> int:
        return _nearest(self._row(task), self._counts, self._labels)

    def accuracy(self) -> float:
        """Returns the share of the known tasks that get their own label from the others."""
        counts, labels = self._counts, self._labels
        others = ~np.eye(len(labels), dtype=bool)
        guesses = [_nearest(row, counts[rest], labels[rest]) for row, rest in zip(counts, others, strict=True)]
        return float(np.mean(guesses == labels))

    def _row(self, task: str) -> NDArray[np.float64]:
        counts = _counted(task)
        return np.array([counts[word] for word in self._words], dtype=float)


def _counted(task: str) -> Counter[str]:
    """All numbers count as one word."""
    return Counter(re.findall(r"\w+|[^\w\s]", re.sub(r"\d+", "0", task)))


def _nearest(row: NDArray[np.float64], counts: NDArray[np.float64], labels: NDArray[np.intp]) -> int:
    same = labels[:, None] == labels
    means = same @ counts / same.sum(axis=1, keepdims=True)
    weights = means.var(axis=0) / ((counts - means).var(axis=0) + LEAST_SPREAD)
    return int(labels[(np.abs(counts - row) @ weights).argmin()])
