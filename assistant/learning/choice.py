"""Solves tasks whose answer is one of a few labels. Vectors pick the label more surely than a small model does."""

import re
from collections.abc import Sequence

import numpy as np

from assistant.learning.cases import plain
from models.encoders import Embedder, Vectors

MOST_LABELS, LEAST_CASES, CASES_FOR_A_LABEL = 100, 6, 1.5
# Weights of the closeness to a label's nearest case and to its own words. The mean of its cases has weight 1.
NEAREST_WEIGHT, WORDS_WEIGHT = 0.5, 1.5


def has_few_answers(answers: Sequence[str]) -> bool:
    """Whether the answers repeat often enough to be treated as labels."""
    labels = len(set(map(plain, answers)))
    return len(answers) >= max(LEAST_CASES, CASES_FOR_A_LABEL * labels) and 1 < labels <= MOST_LABELS


class Choice:
    """A classifier that picks a task's label by its meaning."""

    def __init__(self, answers: Sequence[str], vectors: Vectors, embedder: Embedder) -> None:
        spellings = {plain(answer): answer for answer in answers}
        self.labels = list(spellings.values())
        self._members = [np.array([plain(answer) == label for answer in answers]) for label in spellings]
        # What all the tasks share says nothing of their labels.
        self._centre = vectors.mean(axis=0)
        self._cases = _unit(vectors - self._centre)
        self._means = _unit(np.stack([self._cases[members].mean(axis=0) for members in self._members]))
        words = embedder.passages([re.sub(r"[\W_]+", " ", label) for label in self.labels])
        words = _unit(words - words.mean(axis=0))
        # Labels' words count as far as they beat chance on the cases: "card_lost" tells much, and "Q7" nothing.
        guesses, chance = (self._cases @ words.T).argmax(axis=1), 1 / len(self.labels)
        right = np.mean([self._members[label][place] for place, label in enumerate(guesses)])
        self._words = words * max((right - chance) / (1 - chance), 0)

    def answer(self, vector: Vectors) -> str:
        task = _unit(vector - self._centre)
        to_cases = self._cases @ task
        nearest = np.array([to_cases[members].max() for members in self._members])
        scores = self._means @ task + NEAREST_WEIGHT * nearest + WORDS_WEIGHT * (self._words @ task)
        return self.labels[int(scores.argmax())]


def _unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return scaled
