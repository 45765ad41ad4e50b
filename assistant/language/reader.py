"""Tells by meaning what kind of thing a sentence says, with heads fitted on the files in `examples/`."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, cast

from assistant.language.attributes import BROADER, JUNK, OTHER, UNMISTAKABLE, is_preference
from models.encoders import Embedder, Vectors
from models.head import Head
from storage.records import Stance

LEAST_ATTRIBUTE_PROBABILITY, LEAST_TO_REPLACE = 0.3, 0.55
NEAR_SHARE = 0.6


@dataclass(frozen=True)
class Classification:
    attribute: str
    stance: Stance
    junk: float  # the probability that it is not worth remembering


@dataclass(frozen=True)
class Intent:
    """What a message wants. `examples/requests.toml` shows each intent and topic."""

    intents: dict[str, float]
    attributes: dict[str, float]  # if it asks for a fact, which
    fields: dict[str, float]  # if it asks for advice, on what

    @property
    def intent(self) -> str:
        return _likeliest(self.intents)

    @property
    def field(self) -> str:
        return _likeliest(self.fields)

    def share_of(self, attribute: str) -> float:
        """How likely it is to ask for `attribute`. A fact filed under "work" may well name an employer."""
        near = [BROADER.get(attribute, ""), *(narrow for narrow, broad in BROADER.items() if broad == attribute)]
        return self.attributes.get(attribute, 0) + NEAR_SHARE * sum(self.attributes.get(name, 0) for name in near)


class Reader:
    def __init__(self, embedder: Embedder, cache: Path) -> None:
        self._embedder = embedder
        self._cache = cache

    def load(self) -> None:
        """Readies what chat needs."""
        self._sentences, self._preferences, self._attributes, self._stances  # noqa: B018 (they are cached)
        self._intents, self._topics, self._fields, self._material  # noqa: B018

    def kinds(self, sentence: str) -> dict[str, float]:
        """The probabilities of statement, request, chatter, frame, fiction and preference."""
        return self._sentences.probabilities(sentence, self._embedder.passages([sentence])[0])

    def read(self, claim: str) -> Classification:
        vector = self._embedder.passages([claim])[0]
        attributes = self._attributes.probabilities(claim, vector)
        junk = sum(attributes.pop(label) for label in JUNK)
        attributes |= {name: 1.0 for name, pattern in UNMISTAKABLE.items() if pattern.search(claim)}
        attribute = _likeliest(attributes)
        if attributes[attribute] < LEAST_ATTRIBUTE_PROBABILITY:
            attribute = OTHER
        elif attributes[attribute] < LEAST_TO_REPLACE:
            attribute = BROADER.get(attribute, attribute)
        return Classification(
            attribute,
            cast(Stance, _likeliest(self._stances.probabilities(claim, vector))),
            junk,
        )

    def direction_of(self, attribute: str) -> Vectors:
        """A search vector for statements of that attribute."""
        return self._attributes.direction(attribute)

    def preference_attribute(self, sentence: str) -> str:
        return _likeliest(self._preferences.probabilities(sentence, self._embedder.passages([sentence])[0]))

    def request(self, text: str, query_vector: Vectors) -> Intent:
        heads = (self._intents, self._topics, self._fields)
        return Intent(*(head.probabilities(text, query_vector) for head in heads))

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
        """Questions are few, so it also learns from statements, which use much the same words."""
        questions = [(text, name) for text, group, name in _requests() if group == "personal"]
        return Head([*questions, *_statements()], self._embedder, self._cache, of_queries=True)

    @cached_property
    def _fields(self) -> Head:
        examples = [(text, name) for text, group, name in _requests() if group == "advice"]
        return Head(examples, self._embedder, self._cache, of_queries=True)

    @cached_property
    def _material(self) -> Head:
        examples = [(text, name) for text, group, name in _requests() if group == "material" or name == "telling"]
        return self._head([*examples, *((text, "telling") for text, _ in _statements())])

    @cached_property
    def _sentences(self) -> Head:
        return self._head([(text, kind) for kind, texts in _examples("sentences").items() for text in texts])

    @cached_property
    def _attributes(self) -> Head:
        return self._head([(text, name) for text, name, _ in _claims() if not is_preference(name)])

    @cached_property
    def _stances(self) -> Head:
        return self._head([(text, stance) for text, _, stance in _claims()])

    @cached_property
    def _preferences(self) -> Head:
        return self._head([(text, name) for text, name, _ in _claims() if is_preference(name)])

    def _head(self, examples: list[tuple[str, str]]) -> Head:
        return Head(examples, self._embedder, self._cache)


def _likeliest(probabilities: dict[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__)


def _claims() -> list[tuple[str, str, str]]:
    tables = _examples("claims").items()
    return [(text, name, stance) for name, table in tables for stance, texts in table.items() for text in texts]


def _statements() -> list[tuple[str, str]]:
    return [(text, name) for text, name, _ in _claims() if name not in JUNK and not is_preference(name)]


def _requests() -> list[tuple[str, str, str]]:
    tables = _examples("requests").items()
    return [(text, group, name) for group, table in tables for name, texts in table.items() for text in texts]


def _examples(name: str) -> dict[str, Any]:
    return tomllib.loads((files("assistant.language") / "examples" / f"{name}.toml").read_text(encoding="utf-8"))
