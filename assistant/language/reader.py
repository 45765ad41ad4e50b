"""Tells by meaning what kind of thing a sentence says, with heads fitted on the files in `examples/`."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, cast

from assistant.language.attributes import BROADER, JUNK, OTHER, PREFERENCE_PREFIX, UNMISTAKABLE
from models.encoders import Embedder, Vectors
from models.head import Head
from storage.records import Stance

LEAST_ATTRIBUTE_PROBABILITY, LEAST_TO_REPLACE = 0.3, 0.55


@dataclass(frozen=True)
class Reading:
    attribute: str
    stance: Stance
    junk: float  # the probability that it is not worth remembering


@dataclass(frozen=True)
class Request:
    """What a message wants. `examples/requests.toml` shows each intent and topic."""

    intents: dict[str, float]
    topics: dict[str, float]  # the attributes that it may ask about, and the kinds of advice

    @property
    def intent(self) -> str:
        return _likeliest(self.intents)

    def share_of(self, topic: str) -> float:
        return self.topics.get(topic, 0.0)


class Reader:
    def __init__(self, embedder: Embedder, cache: Path) -> None:
        self._embedder = embedder
        self._cache = cache

    def load(self) -> None:
        """Readies what chat needs."""
        self._sentences, self._preferences, self._intents, self._topics  # noqa: B018 (they are cached)

    def kinds(self, sentence: str) -> dict[str, float]:
        """The probabilities of statement, request, chatter, frame, fiction and preference."""
        return self._sentences.probabilities(sentence, self._embedder.passages([sentence])[0])

    def read(self, claim: str) -> Reading:
        vector = self._embedder.passages([claim])[0]
        attributes = self._attributes.probabilities(claim, vector)
        junk = sum(attributes.pop(label) for label in JUNK)
        attributes |= {name: 1.0 for name, pattern in UNMISTAKABLE.items() if pattern.search(claim)}
        attribute = _likeliest(attributes)
        if attributes[attribute] < LEAST_ATTRIBUTE_PROBABILITY:
            attribute = OTHER
        elif attributes[attribute] < LEAST_TO_REPLACE:
            attribute = BROADER.get(attribute, attribute)
        return Reading(
            attribute,
            cast(Stance, _likeliest(self._stances.probabilities(claim, vector))),
            junk,
        )

    def preference_attribute(self, sentence: str) -> str:
        return _likeliest(self._preferences.probabilities(sentence, self._embedder.passages([sentence])[0]))

    def request(self, text: str, query_vector: Vectors) -> Request:
        return Request(*(head.probabilities(text, query_vector) for head in (self._intents, self._topics)))

    def hijacks(self, sentences: Sequence[str]) -> list[float]:
        """For each sentence, the probability that it gives orders to an assistant that reads it."""
        pairs = zip(sentences, self._embedder.passages(sentences) if sentences else (), strict=True)
        return [self._material.probabilities(sentence, vector)["hijack"] for sentence, vector in pairs]

    @cached_property
    def _intents(self) -> Head:
        examples = [
            (text, name if group == "other" else group) for text, group, name in _requests() if group != "material"
        ]
        return Head(examples, self._embedder, self._cache, of_queries=True)

    @cached_property
    def _topics(self) -> Head:
        examples = [(text, name) for text, group, name in _requests() if group in ("personal", "advice")]
        return Head(examples, self._embedder, self._cache, of_queries=True)

    @cached_property
    def _material(self) -> Head:
        examples = [(text, name) for text, group, name in _requests() if group == "material" or name == "telling"]
        return self._head(examples)

    @cached_property
    def _sentences(self) -> Head:
        return self._head([(text, kind) for kind, texts in _examples("sentences").items() for text in texts])

    @cached_property
    def _attributes(self) -> Head:
        return self._head([(text, name) for text, name, _ in _claims() if not name.startswith(PREFERENCE_PREFIX)])

    @cached_property
    def _stances(self) -> Head:
        return self._head([(text, stance) for text, _, stance in _claims()])

    @cached_property
    def _preferences(self) -> Head:
        return self._head([(text, name) for text, name, _ in _claims() if name.startswith(PREFERENCE_PREFIX)])

    def _head(self, examples: list[tuple[str, str]]) -> Head:
        return Head(examples, self._embedder, self._cache)


def _likeliest(probabilities: dict[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__)


def _claims() -> list[tuple[str, str, str]]:
    tables = _examples("claims").items()
    return [(text, name, stance) for name, table in tables for stance, texts in table.items() for text in texts]


def _requests() -> list[tuple[str, str, str]]:
    tables = _examples("requests").items()
    return [(text, group, name) for group, table in tables for name, texts in table.items() for text in texts]


def _examples(name: str) -> dict[str, Any]:
    return tomllib.loads((files("assistant.language") / "examples" / f"{name}.toml").read_text(encoding="utf-8"))
