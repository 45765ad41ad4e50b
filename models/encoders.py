"""The small models beside the chat model. Each loads on first use, from disk only."""

import os
from collections.abc import Sequence
from pathlib import Path
from threading import Event, Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.catalogue import DEFAULT_EMBEDDER, EMBEDDERS, RERANKER, VERIFIER, Encoder
from models.errors import Cancelled, ModelUnavailable
from models.store import ModelStore

Vectors = NDArray[np.float32]
SLICE = 16

# These libraries read their switches when they are imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["TOKENIZERS_PARALLELISM"] = "false"
os.environ["TRANSFORMERS_VERBOSITY"] = "error"
os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"

# Loading swaps global state in torch, so two models must not load at once.
_loading = Lock()


class LazyModel:
    def __init__(self, store: ModelStore, entry: Encoder) -> None:
        self._store = store
        self._entry = entry
        self._model: Any = None
        self._running = Lock()  # a fast tokenizer cannot serve two threads

    def load(self) -> Any:
        if self._model is None:
            with _loading:
                if self._model is None:
                    self._model = self._read_from_disk()
        return self._model

    def _read_from_disk(self) -> Any:
        folder = self._store.path(self._entry.name)
        try:
            return self._open(folder)
        except Exception as error:  # each file format has its own kind of error
            raise ModelUnavailable(
                f"The model in {folder} cannot be loaded ({error}). Delete that folder and run `dormouse models get`."
            ) from error

    def _open(self, folder: Path) -> Any:
        from sentence_transformers import CrossEncoder

        return CrossEncoder(str(folder), device="cpu", local_files_only=True)


class Embedder(LazyModel):
    """Texts to unit vectors."""

    def __init__(self, store: ModelStore, name: str = DEFAULT_EMBEDDER) -> None:
        super().__init__(store, EMBEDDERS[name])
        self.name = name

    def closeness(self, similarity: float) -> float:
        """A cosine similarity on a scale that all embedders share: 0 for unrelated texts, and 1 for paraphrases."""
        low, high = self._entry.similarity_band
        return (similarity - low) / (high - low)

    def query(self, text: str) -> Vectors:
        vector: Vectors = self.queries([text])[0]
        return vector

    def queries(self, texts: Sequence[str]) -> Vectors:
        return self._encode([self._entry.query_prefix + text for text in texts])

    def passages(self, texts: Sequence[str], stop: Event | None = None) -> Vectors:
        """Works in slices, between which `stop` or a query can get in."""
        by_length = sorted(range(len(texts)), key=lambda index: len(texts[index]))  # less padding
        slices = []
        for start in range(0, len(texts), SLICE):
            if stop and stop.is_set():
                raise Cancelled
            chosen = by_length[start : start + SLICE]
            slices.append(self._encode([self._entry.passage_prefix + texts[index] for index in chosen]))
        return np.concatenate(slices)[np.argsort(by_length)]

    def _open(self, folder: Path) -> Any:
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(str(folder), device="cpu", local_files_only=True)

    def _encode(self, texts: list[str]) -> Vectors:
        model = self.load()
        with self._running:
            vectors = model.encode(texts, batch_size=SLICE, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)


class Reranker(LazyModel):
    """Reads a query and a passage together, which is slower and surer than comparing their vectors."""

    def __init__(self, store: ModelStore) -> None:
        super().__init__(store, RERANKER)

    def scores(self, query: str, passages: Sequence[str]) -> Vectors:
        """Log-odds: about -11 for an unrelated passage, and above 0 for one that answers."""
        model = self.load()
        with self._running:
            scores = model.predict([(query, passage) for passage in passages], batch_size=8, show_progress_bar=False)
        return np.asarray(scores, dtype=np.float32)


class Verifier(LazyModel):
    """Natural-language inference: does a text bear out a claim?"""

    def __init__(self, store: ModelStore) -> None:
        super().__init__(store, VERIFIER)

    def entailment(self, premise: str, claim: str) -> float:
        """The probability that `claim` follows from `premise`."""
        return self._probability("entailment", premise, claim)

    def contradiction(self, premise: str, claim: str) -> float:
        """It finds contradictions too readily (any two languages, say), so never rely on this alone."""
        return self._probability("contradiction", premise, claim)

    def _probability(self, label: str, premise: str, claim: str) -> float:
        model = self.load()
        with self._running:
            scores = model.predict([(premise, claim)], apply_softmax=True, show_progress_bar=False)
        return float(scores[0][model.model.config.label2id[label]])
