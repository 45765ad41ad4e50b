"""Reads one clause: what it wants, and which of its words fill which role."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property, partial
from pathlib import Path

from assistant.language import features, training_rows
from assistant.language.clause import CHANGES, TALK, Clause, Word, made_whole
from assistant.language.detection import locale_of
from assistant.language.example_files import version_of
from assistant.language.head_updates import with_weights
from assistant.language.locale import ENGLISH, Locale
from assistant.language.times.words import kinds_of
from models.encoders import Embedder, Vectors
from models.fitted import Fits
from models.head import Head, WordFeatures
from models.tagger import Tagger
from storage.records import Weight

# Fitting takes minutes, so `python -m scripts.fit_reader` does it ahead, for the default embedder.
SHIPPED = Path(__file__).with_name("fitted")


class Parser:
    def __init__(self, embedder: Embedder, fits: Fits) -> None:
        self._embedder = embedder
        self._fits = fits
        self._weights: Sequence[Weight] = ()

    def load(self) -> None:
        self.head, self.tagger  # noqa: B018 (they are cached)

    def acts(self, text: str, query_vector: Vectors | None = None) -> dict[str, float]:
        """Returns the probability of each act."""
        chances = self.head.probabilities(text, self._embedder.query(text) if query_vector is None else query_vector)
        return with_weights(chances, text, self._weights) if self._weights else chances

    def updated(self, weights: Sequence[Weight]) -> "Parser":
        """Returns a parser whose head has `weights` added. This one stays as it is."""
        if not weights:
            return self
        self.load()
        updated = copy(self)
        updated._weights = weights
        return updated

    def asks_for_a_change(self, text: str) -> bool:
        return sum(chance for act, chance in self.acts(text).items() if act in CHANGES) >= 0.5

    def request_in(self, text: str) -> Clause | None:
        """Returns `text` as a request for a change, if it is one."""
        if not self.asks_for_a_change(text):
            return None
        return self.read_as(text, max(sorted(CHANGES), key=self.acts(text).__getitem__), locale_of(text))

    def is_a_request(self, text: str, least: float = 0.5) -> bool:
        """Whether `text` asks for anything but talk."""
        return sum(chance for act, chance in self.acts(text).items() if act not in TALK) >= least

    def read_as(self, text: str, act: str, locale: Locale = ENGLISH) -> Clause:
        tokens = list(features.TOKEN.finditer(text))
        kinds = partial(kinds_of, language=locale)
        tags = self.tagger.tag(features.role_features([token[0] for token in tokens], act, self._framing, kinds))
        words = [
            Word(
                *token.span(),
                *tag,
                token[0].isalnum() and features.seen_as(token[0], self._framing) == features.ANY_WORD,
            )
            for token, tag in zip(tokens, tags, strict=True)
        ]
        return Clause(text, act, made_whole(words, text), locale)

    @cached_property
    def head(self) -> Head:
        words = WordFeatures(features.act_features, buckets=2**15, weight=1.4, inverse_regularisation=20)
        return Head(
            self._key("acts"), training_rows.act_examples, self._embedder, self._fits, of_queries=True, words=words
        )

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self._key("roles"), lambda: training_rows.role_examples(self._framing), self._fits)

    @cached_property
    def _framing(self) -> frozenset[str]:
        return frozenset(self._fits.get(self._key("framing"), training_rows.framing_words).decode().splitlines())

    @staticmethod
    def _key(name: str) -> tuple[object, ...]:
        return name, features.VERSION, version_of("examples/acts", "examples/requests.toml")
