"""A small classifier of sentences: logistic regression over the embedder's vector and hashed words."""

import io
import itertools
import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from models.encoders import Embedder, Vectors
from models.fitted import Fits

# Part of the cache's key: change it with the features, the fit or the way the embedder runs.
VERSION = 3

Examples = Sequence[tuple[str, str]]


def words_and_pairs(sentence: str) -> Iterable[str]:
    words = re.findall(r"\w+|[?:]", sentence.lower())
    return [*words, *map(" ".join, itertools.pairwise(["^", *words]))]


@dataclass(frozen=True)
class WordFeatures:
    """What a head sees of the words themselves, how much that counts beside the vector, and how freely it is fitted."""

    of: Callable[[str], Iterable[str]] = words_and_pairs
    buckets: int = 4096
    weight: float = 0.7
    inverse_regularisation: float = 30

    def hashed(self, sentence: str) -> tuple[list[int], float]:
        """Returns the buckets that the sentence fills, and the value in each."""
        filled = sorted({zlib.crc32(feature.encode()) % self.buckets for feature in self.of(sentence)})
        return filled, self.weight / max(len(filled), 1) ** 0.5


class Head:
    def __init__(
        self,
        key: object,
        examples: Callable[[], Examples],
        embedder: Embedder,
        fits: Fits,
        *,
        of_queries: bool = False,
        words: WordFeatures | None = None,
    ) -> None:
        """`examples` gives (sentence, label), with three labels or more. `key` must change whenever they do."""
        self._words = words = words or WordFeatures()
        embed = embedder.queries if of_queries else embedder.passages
        key = VERSION, key, embedder.name, of_queries, words.buckets, words.weight, words.inverse_regularisation
        stored = np.load(io.BytesIO(fits.get(key, lambda: _fit(examples(), embed, words))))
        self.labels: list[str] = stored["labels"].tolist()
        self._over_vector, self._over_words, self._constant = stored["vector"], stored["words"], stored["constant"]

    def probabilities(self, sentence: str, vector: Vectors) -> dict[str, float]:
        filled, value = self._words.hashed(sentence)
        scores = (
            self._over_vector @ vector + value * self._over_words[:, filled].sum(axis=1, dtype=float) + self._constant
        )
        odds = np.exp(scores - scores.max())
        return dict(zip(self.labels, map(float, odds / odds.sum()), strict=True))

    def direction(self, label: str) -> Vectors:
        """Returns the direction in which a sentence's vector lies the further, the likelier `label` is."""
        direction: Vectors = self._over_vector[self.labels.index(label)]
        return direction


def _fit(examples: Examples, embed: Callable[[Sequence[str]], Vectors], words: WordFeatures) -> bytes:
    from scipy.sparse import csr_matrix, hstack, lil_matrix
    from sklearn.linear_model import LogisticRegression

    sentences, labels = zip(*examples, strict=True)
    vectors = embed(sentences)
    # An embedder's vectors crowd around one point, so they are centred and spread first.
    centre = vectors.mean(axis=0)
    spread = np.linalg.norm(vectors - centre, axis=1).mean()
    hashed = lil_matrix((len(sentences), words.buckets))
    for row, (filled, value) in enumerate(map(words.hashed, sentences)):
        hashed[row, filled] = value
    features = hstack([csr_matrix((vectors - centre) / spread), hashed], format="csr")
    model = LogisticRegression(C=words.inverse_regularisation, max_iter=300).fit(features, labels)
    over_vector, over_words = model.coef_[:, : len(centre)] / spread, model.coef_[:, len(centre) :]
    np.savez(
        stored := io.BytesIO(),
        labels=model.classes_,
        vector=over_vector.astype(np.float32),
        words=over_words.round(2).astype(np.float16),
        constant=(model.intercept_ - over_vector @ centre).astype(np.float32),
    )
    return stored.getvalue()
