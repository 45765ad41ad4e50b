"""The small models beside the chat model. Each loads on first use, from disk only."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from threading import Event, Lock

import numpy as np
from numpy.typing import NDArray

from models.catalogue import DEFAULT_EMBEDDER, EMBEDDERS, RERANKER, VERIFIER, Encoder
from models.eight_bits import in_eight_bits
from models.errors import Cancelled, ModelUnavailable
from models.network import Network, Text
from models.store import ModelStore

Vectors = NDArray[np.float32]
MANY = 16  # so many texts are an import, and not worth remembering
REMEMBERED = 1024
CONTRADICTION, ENTAILMENT = 0, 1  # the verifier's outputs

_stop: ContextVar[Event | None] = ContextVar("stop", default=None)


@contextmanager
def interruptible(stop: Event) -> Iterator[None]:
    """Once `stop` is set, this thread's next use of an encoder raises `Cancelled`."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)


class LazyModel:
    """A model that remembers its latest results, so what was worked out for a draft costs nothing once that is sent."""

    def __init__(self, store: ModelStore, entry: Encoder) -> None:
        self._store = store
        self._entry = entry
        self._network: Network | None = None
        self._loading, self._running = Lock(), Lock()
        self._remembered = lru_cache(REMEMBERED)(self._run)

    def load(self) -> Network:
        with self._loading:
            if (stop := _stop.get()) and stop.is_set():
                raise Cancelled
            self._network = self._network or self._read_from_disk()
            return self._network

    def forget_texts(self) -> None:
        with self._running:
            self._remembered.cache_clear()

    def _output(self, text: Text) -> Vectors:
        with self._running:  # a second thread waits for the result, rather than compute it too
            output: Vectors = self._remembered(text)
        return output

    def _run(self, text: Text) -> Vectors:
        """Runs one text. A batch is no faster on a CPU, and in 8 bits a text's result would depend on the others."""
        output: Vectors = self.load().run([text])[0]
        return output

    def _read_from_disk(self) -> Network:
        folder = self._store.path(self._entry.name)
        try:
            return Network(in_eight_bits(folder) if self._entry.eight_bits else folder)
        except Exception as error:  # each file format has its own kind of error
            raise ModelUnavailable(
                f"The model in {folder} cannot be loaded ({error}). Delete that folder and run `dormouse models get`."
            ) from error


class Embedder(LazyModel):
    """Texts to unit vectors."""

    def __init__(self, store: ModelStore, name: str = DEFAULT_EMBEDDER) -> None:
        super().__init__(store, EMBEDDERS[name])
        self.name = name

    def closeness(self, similarity: float) -> float:
        """On a scale that all embedders share: 0 if unrelated, and 1 for a query's answer. Like passages go past 1."""
        low, high = self._entry.similarity_band
        return (similarity - low) / (high - low)

    def query(self, text: str) -> Vectors:
        vector: Vectors = self.queries([text])[0]
        return vector

    def queries(self, texts: Sequence[str]) -> Vectors:
        return self._encode([self._entry.query_prefix + text for text in texts])

    def passages(self, texts: Sequence[str]) -> Vectors:
        return self._encode([self._entry.passage_prefix + text for text in texts])

    def _encode(self, texts: list[str]) -> Vectors:
        return np.array(list(map(self._output if len(texts) < MANY else self._run, texts)))


class Reranker(LazyModel):
    """Reads a query and a passage together, which is slower and surer than comparing their vectors."""

    def __init__(self, store: ModelStore) -> None:
        super().__init__(store, RERANKER)

    def scores(self, query: str, passages: Sequence[str]) -> Vectors:
        """Log-odds: about -11 for an unrelated passage, and above 0 for one that answers."""
        return np.array([self._output((query, passage))[0] for passage in passages], np.float32)


class Verifier(LazyModel):
    """Natural-language inference: does a text bear out a claim?"""

    def __init__(self, store: ModelStore) -> None:
        super().__init__(store, VERIFIER)

    def entailment(self, premise: str, claim: str) -> float:
        """The probability that `claim` follows from `premise`."""
        return self._probability(ENTAILMENT, premise, claim)

    def contradiction(self, premise: str, claim: str) -> float:
        """The probability of a contradiction. Any two languages seem one, so never rely on this alone."""
        return self._probability(CONTRADICTION, premise, claim)

    def _probability(self, label: int, premise: str, claim: str) -> float:
        odds = np.exp(self._output((premise, claim)))
        return float(odds[label] / odds.sum())
