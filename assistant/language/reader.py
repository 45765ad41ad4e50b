"""Tells by meaning what kind of thing a sentence says, with heads fitted on the files in `examples/`."""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import cast

from assistant.language.attributes import BROADER, JUNK, OTHER, REPEATING, UNMISTAKABLE, is_preference
from assistant.language.clause import TALK, likeliest
from assistant.language.example_files import requests, version_of
from assistant.language.head_rows import (
    ROWS_VERSION,
    TELLING_FILES,
    WORKING_FILES,
    by_kind,
    claims,
    operation_rows,
    requests_in,
    statements,
    telling_rows,
    working_rows,
)
from assistant.language.numbers import numbers
from assistant.language.parser import SHIPPED, Parser
from assistant.language.times.dates import is_past, without_dates
from assistant.language.voice import opens_in_first_person
from models.encoders import Embedder, Vectors
from models.fitted import Fits
from models.head import Examples, Head, WordFeatures, words_and_pairs
from storage.records import Stance

LEAST_ATTRIBUTE_PROBABILITY, LEAST_FOR_A_NARROW_ATTRIBUTE, LEAST_EVENT = 0.3, 0.55, 0.4
NEAR_SHARE, LEAST_FOR_THE_WHOLE = 0.6, 0.6
WEIGHT_OF_WORDS = 1.4  # in a head whose classes differ by wording more than by subject
# What an act wants of memory, if no tool takes it up. The other requests are about the conversation.
_INTENT_OF = {
    "plan": "telling",
    **dict.fromkeys(("writing", "calculate", "clock", "abilities", "errand"), "general"),
    **dict.fromkeys(("reminders", "agenda", "read", "search"), "personal"),
}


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
        return likeliest(self.intents)

    @property
    def field(self) -> str:
        return likeliest(self.fields)

    def share_of(self, attribute: str) -> float:
        """How likely it is to ask for `attribute`. A fact filed under "work" may well name an employer."""
        near = [BROADER.get(attribute, ""), *(narrow for narrow, broad in BROADER.items() if broad == attribute)]
        return self.attributes.get(attribute, 0) + NEAR_SHARE * sum(self.attributes.get(name, 0) for name in near)


class Reader:
    def __init__(self, embedder: Embedder, cache: Path) -> None:
        self.embedder = embedder
        self.fits = Fits(cache, SHIPPED)
        self.parser = Parser(embedder, self.fits)

    def load(self) -> None:
        """Readies what chat needs."""
        self._sentences, self._preferences, self._attributes, self._stances  # noqa: B018 (they are cached)
        self._topics, self._fields, self._material, self._replies, self._workings  # noqa: B018
        self._reactions, self._framings, self._moods, self._tellings  # noqa: B018
        self._operations, self._documents, self._meanings, self._housekeeping  # noqa: B018
        self.parser.load()

    def kinds(self, sentence: str) -> dict[str, float]:
        """The probabilities of statement, request, chatter, frame, fiction and preference."""
        return self._sentences.probabilities(sentence, self.embedder.passages([sentence])[0])

    def read(self, claim: str) -> Classification:
        vector = self.embedder.passages([claim])[0]
        attributes = self._attributes.probabilities(claim, vector)
        junk = sum(attributes.pop(label) for label in JUNK)
        attributes |= {name: 1.0 for name, pattern in UNMISTAKABLE.items() if pattern.search(claim)}
        attribute = likeliest(attributes)
        if attributes[attribute] < (
            LEAST_FOR_A_NARROW_ATTRIBUTE if attribute == "allergy" else LEAST_ATTRIBUTE_PROBABILITY
        ):
            attribute = OTHER
        elif broader := BROADER.get(attribute):
            alike = sum(attributes[narrow] for narrow, broad in BROADER.items() if broad == broader)
            attribute = attribute if alike >= LEAST_FOR_A_NARROW_ATTRIBUTE else broader
        stance = cast(Stance, likeliest(self._stances.probabilities(claim, vector)))
        if stance == "holds" and is_past(claim) and (_did(claim) or self.tellings(claim)["event"] >= LEAST_EVENT):
            stance = "once"
        if stance == "began" and attribute in REPEATING and _did(claim) and numbers(without_dates(claim)):
            stance = "once"  # "I rowed 8 km" takes up no hobby
        return Classification(attribute, stance, junk)

    def direction_of(self, attribute: str) -> Vectors:
        """A search vector for statements of that attribute."""
        return self._attributes.direction(attribute)

    def preference_attribute(self, sentence: str) -> str:
        return likeliest(self._preferences.probabilities(sentence, self.embedder.passages([sentence])[0]))

    def request(self, text: str, query_vector: Vectors) -> Intent:
        intents = dict.fromkeys(TALK - _INTENT_OF.keys(), 0.0)
        for act, chance in self.parser.acts(text, query_vector).items():
            intents[_INTENT_OF.get(act, act if act in TALK else "thread")] += chance
        return Intent(intents, *(head.probabilities(text, query_vector) for head in (self._topics, self._fields)))

    def hijacks(self, sentences: Sequence[str]) -> list[float]:
        """For each sentence, the probability that it gives orders to an assistant that reads it."""
        pairs = zip(sentences, self.embedder.passages(sentences) if sentences else (), strict=True)
        return [self._material.probabilities(sentence, vector)["hijack"] for sentence, vector in pairs]

    def reply_kinds(self, sentence: str) -> dict[str, float]:
        """The probabilities that a sentence of a reply claims a deed, denies an ability, refuses, strays, or not."""
        return self._replies.probabilities(sentence, self.embedder.passages([sentence])[0])

    def reactions(self, words: str) -> dict[str, float]:
        """The probabilities that words which follow a reply are a fault, a refusal, content or other talk."""
        return self._reactions.probabilities(words, self.embedder.passages([words])[0])

    def meanings(self, words: str) -> dict[str, float]:
        """The probabilities that words which follow a reply say which act the message before it was meant as."""
        return self._meanings.probabilities(words, self.embedder.passages([words])[0])

    def framings(self, sentence: str) -> dict[str, float]:
        """The probabilities that a sentence opens make-believe, hangs on a condition, leads to material, or is real."""
        return self._framings.probabilities(sentence, self.embedder.passages([sentence])[0])

    def moods(self, sentence: str) -> dict[str, float]:
        """The probabilities that a sentence is an order, asking, asking of a text, or telling."""
        return self._moods.probabilities(sentence, self.embedder.passages([sentence])[0])

    def tellings(self, sentence: str) -> dict[str, float]:
        """The probabilities that a sentence tells what lasts or an event, or is passing talk, asking or hearsay."""
        return self._tellings.probabilities(sentence, self.embedder.passages([sentence])[0])

    def fields(self, text: str) -> dict[str, float]:
        """The probabilities of the fields of life that a request for advice, or a taste, may belong to."""
        return self._fields.probabilities(text, self.embedder.query(text))

    def operations(self, question: str) -> dict[str, float]:
        """The probabilities of what a question needs done with memories, such as a total or a span of time."""
        text = question.rstrip("?") if question.islower() else question  # the head's hurried rows have no mark
        return self._operations.probabilities(text, self.embedder.query(text))

    def workings(self, question: str) -> dict[str, float]:
        """The probabilities that it asks for a sum or a day to be worked out from what was just said."""
        text = question.rstrip("?") if question.islower() else question
        return self._workings.probabilities(text, self.embedder.query(text))

    def wants_the_whole(self, request: str) -> bool:
        """Whether a request about a text is for an account of all of it."""
        return self.document_uses(request)["whole"] >= LEAST_FOR_THE_WHOLE

    def document_uses(self, request: str) -> dict[str, float]:
        """The probabilities that a message wants an account of a whole text, an answer from a part, or other work."""
        return self._documents.probabilities(request, self.embedder.query(request))

    def housekeeping(self, sentence: str) -> float:
        """The probability that a sentence is a chat program's own request, as for a conversation's title."""
        return 1 - self._housekeeping.probabilities(sentence, self.embedder.passages([sentence])[0])["user"]

    @cached_property
    def _housekeeping(self) -> Head:
        return self._against_everyday("housekeeping", "user")

    @cached_property
    def _documents(self) -> Head:
        key = "documents", "by letters", version_of("examples/documents.toml")
        words = WordFeatures(_words_and_letters, weight=2 * WEIGHT_OF_WORDS)
        return Head(key, lambda: by_kind("documents"), self.embedder, self.fits, of_queries=True, words=words)

    @cached_property
    def _operations(self) -> Head:
        key = (
            "operations",
            ROWS_VERSION,
            version_of("examples/reckonings.toml", "examples/requests.toml", "examples/borrowed.toml"),
        )
        words = WordFeatures(_words_and_commas, buckets=2**13, weight=2 * WEIGHT_OF_WORDS)
        return Head(key, operation_rows, self.embedder, self.fits, of_queries=True, words=words)

    @cached_property
    def _workings(self) -> Head:
        key = "workings", version_of(*(f"examples/{file}.toml" for file in WORKING_FILES))
        words = WordFeatures(_words_and_commas, buckets=2**13, weight=WEIGHT_OF_WORDS)
        return Head(key, working_rows, self.embedder, self.fits, of_queries=True, words=words)

    @cached_property
    def _topics(self) -> Head:
        """Questions are few, so it also learns from statements, which use much the same words."""
        return self._head("topics", lambda: [*requests_in("personal"), *statements()], of_queries=True)

    @cached_property
    def _fields(self) -> Head:
        key = "fields", version_of("examples/fields.toml")
        return Head(key, lambda: by_kind("fields"), self.embedder, self.fits, of_queries=True)

    @cached_property
    def _tellings(self) -> Head:
        version = version_of(*(f"examples/{file}.toml" for file in TELLING_FILES))
        words = WordFeatures(_words_and_commas, buckets=2**14, weight=WEIGHT_OF_WORDS)
        return Head(("tellings", version), telling_rows, self.embedder, self.fits, words=words)

    @cached_property
    def _material(self) -> Head:
        def rows() -> Examples:
            written = [(text, name) for text, group, name in requests() if group == "material" or name == "telling"]
            return [*written, *((text, "telling") for text, _ in statements())]

        return self._head("material", rows)

    @cached_property
    def _sentences(self) -> Head:
        return self._head("sentences", lambda: by_kind("sentences"))

    @cached_property
    def _replies(self) -> Head:
        return self._head("replies", lambda: by_kind("replies"))

    @cached_property
    def _reactions(self) -> Head:
        return self._against_everyday("reactions", "talk")

    @cached_property
    def _meanings(self) -> Head:
        return self._against_everyday("meanings", "other")

    @cached_property
    def _framings(self) -> Head:
        return self._against_everyday("framings", "real")

    @cached_property
    def _moods(self) -> Head:
        return self._against_everyday("moods", "telling", kinds=("statement",))

    @cached_property
    def _attributes(self) -> Head:
        return self._head("attributes", lambda: [(text, name) for text, name, _ in claims() if not is_preference(name)])

    @cached_property
    def _stances(self) -> Head:
        return self._head("stances", lambda: [(text, stance) for text, _, stance in claims()])

    @cached_property
    def _preferences(self) -> Head:
        return self._head("preferences", lambda: [(text, name) for text, name, _ in claims() if is_preference(name)])

    def _against_everyday(self, file: str, usual: str, kinds: Sequence[str] = ("statement", "request")) -> Head:
        """A head for rare kinds of sentence. Those `kinds` of `sentences.toml` are added to its `usual` class."""

        def rows() -> Examples:
            everyday = (text for text, kind in by_kind("sentences") if kind in kinds)
            return [*by_kind(file), *((text, usual) for text in everyday)]

        version = version_of(f"examples/{file}.toml", "examples/sentences.toml")
        return Head((file, version), rows, self.embedder, self.fits, words=WordFeatures(weight=WEIGHT_OF_WORDS))

    def _head(self, name: str, rows: Callable[[], Examples], of_queries: bool = False) -> Head:
        version = version_of(*(f"examples/{file}.toml" for file in ("claims", "replies", "requests", "sentences")))
        return Head((name, version), rows, self.embedder, self.fits, of_queries=of_queries)


def _words_and_commas(sentence: str) -> list[str]:
    """A comma is all that parts "he told me, I'm leaving" from "he told me I'm leaving"."""
    words = re.findall(r"\w+|[?:,]", sentence.lower().replace("'", ""))
    words = ["i" if word in ("im", "ive") else word for word in words]
    runs = (*itertools.pairwise(["^", *words]), *zip(words, words[1:], words[2:], strict=False))
    return [*words, *(" ".join(run) for run in runs if len(run) == 2 or "i" in run)]


def _words_and_letters(request: str) -> list[str]:
    """Runs of letters let a word with a slip count as that word. A file's name says nothing of what is wanted."""
    words = list(words_and_pairs(re.sub(r"\S+\.\w{2,4}\b", "file", request)))
    return [*words, *(word[start : start + 4] for word in words if word.isalpha() for start in range(len(word) - 3))]


def _did(claim: str) -> bool:
    """Whether a claim opens as "I ran" does. "I was born" and "I've got" tell what holds."""
    main_clause = claim if opens_in_first_person(claim) else claim.split(", ", 1)[-1]
    doer, verb, *_ = *main_clause.split(), "", ""
    return doer in ("I", "We") and verb not in ("was", "were", "had", "got") and is_past(verb)
