"""A small classifier of sentences: logistic regression over the embedder's vector and hashed words."""

import hashlib
import itertools
import os
import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from models.encoders import Embedder, Vectors

WORD_BUCKETS = 4096
WORD_WEIGHT = 0.7
INVERSE_REGULARISATION = 30
# Part of the cache's key: change it with the features, the fit or the way the embedder runs.
VERSION = 2


class Head:
    def __init__(
        self, examples: Sequence[tuple[str, str]], embedder: Embedder, cache: Path, *, of_queries: bool = False
    ) -> None:
        """`examples` are (sentence, label), with three labels or more. The fit takes seconds, and is cached."""
        self.labels = sorted({label for _, label in examples})
        key = hashlib.sha256(repr((VERSION, embedder.name, of_queries, list(examples))).encode()).hexdigest()[:16]
        file = cache / f"{key}.npy"
        try:
            self._weights: Vectors = np.load(file)
        except (OSError, ValueError, EOFError):
            self._weights = _fit(examples, embedder.queries if of_queries else embedder.passages)
            with suppress(OSError):  # the models may lie on a read-only disk
                cache.mkdir(parents=True, exist_ok=True)
                draft = file.with_suffix(f".{os.getpid()}.npy")
                np.save(draft, self._weights)
                draft.replace(file)

    def probabilities(self, sentence: str, vector: Vectors) -> dict[str, float]:
        scores = self._weights @ np.concatenate([vector, _words(sentence), [1]])
        odds = np.exp(scores - scores.max())
        return dict(zip(self.labels, map(float, odds / odds.sum()), strict=True))

    def direction(self, label: str) -> Vectors:
        """The further a sentence's vector lies along it, the likelier is `label`."""
        direction: Vectors = self._weights[self.labels.index(label), : -WORD_BUCKETS - 1]
        return direction


def _fit(examples: Sequence[tuple[str, str]], embed: Callable[[Sequence[str]], Vectors]) -> Vectors:
    """A row for each label, over the raw vector, the words and a constant."""
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    sentences, labels = zip(*examples, strict=True)
    vectors = embed(sentences)
    # An embedder's vectors crowd around one point, so they are centred and spread first.
    centre = vectors.mean(axis=0)
    spread = np.linalg.norm(vectors - centre, axis=1).mean()
    features = csr_matrix(np.hstack([(vectors - centre) / spread, [_words(sentence) for sentence in sentences]]))
    model = LogisticRegression(C=INVERSE_REGULARISATION, max_iter=300).fit(features, labels)
    over_vector, over_words = model.coef_[:, : len(centre)] / spread, model.coef_[:, len(centre) :]
    return np.column_stack([over_vector, over_words, model.intercept_ - over_vector @ centre]).astype(np.float32)


def _words(sentence: str) -> Vectors:
    words = re.findall(r"\w+|[?:]", sentence.lower())
    features = np.zeros(WORD_BUCKETS, dtype=np.float32)
    for feature in (*words, *map(" ".join, itertools.pairwise(["^", *words]))):
        features[zlib.crc32(feature.encode()) % WORD_BUCKETS] = 1
    features *= WORD_WEIGHT / (np.linalg.norm(features) or 1)
    return features
