"""Tells whether a later statement replaces an earlier one, says the same, or stands beside it.

A head decides, from what the small models see in the pair. It is fitted on the rows in `examples/changes/`.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, cast

from assistant.language.attributes import SINGLE, topic_of
from assistant.language.cues import ADDITION, CEASED, CHANGE, HEDGE, NEGATION, clauses, closest, key_terms, names
from assistant.language.descriptions import slot_in
from assistant.language.example_files import examples_in, version_of
from assistant.language.numbers import numbers
from assistant.language.reader import Reader
from assistant.language.terms import terms
from assistant.language.times.dates import mentions, without_dates
from models.encoders import Verifier
from models.feature_head import FeatureHead, Features
from models.head import words_and_pairs

Relation = Literal["replaces", "same", "both"]
# Part of the fit's key: change it with the features.
VERSION = 3
WEIGHT_OF_MEANING = 2.5
_FROM_TO = re.compile(r"\bfrom (.{1,40}?) to (.{1,40})", re.IGNORECASE)
# Features only compare two dates, so any day serves to resolve them.
_ANY_DAY = date(2024, 6, 12)


@dataclass(frozen=True)
class Pair:
    old: str
    new: str
    said: str  # the words that `new` came from, which still have the small words that a model tends to drop


class ChangeHead:
    def __init__(self, reader: Reader, verifier: Verifier) -> None:
        self._reader = reader
        self._verifier = verifier

    def load(self) -> None:
        self._head  # noqa: B018 (it is cached)

    def chances(self, pair: Pair) -> dict[Relation, float]:
        return cast(dict[Relation, float], self._head.probabilities(self.features(pair)))

    @cached_property
    def _head(self) -> FeatureHead:
        key = "changes", VERSION, self._reader.embedder.name, version_of("examples/changes", "examples/claims.toml")
        return FeatureHead(key, lambda: [(self.features(pair), label) for pair, label in rows()], self._reader.fits)

    def features(self, pair: Pair) -> Features:
        old, new = (self._reader.read(text) for text in (pair.old, pair.new))
        vectors = self._reader.embedder.passages([pair.old, pair.new])
        closeness = self._reader.embedder.closeness(float(vectors[0] @ vectors[1]))
        contradicts = self._verifier.contradiction(pair.new, pair.old)
        measures = {
            "closeness": closeness,
            "contradicts": _evidence(contradicts),
            "is contradicted": _evidence(self._verifier.contradiction(pair.old, pair.new)),
            "entails": _evidence(self._verifier.entailment(pair.new, pair.old)),
            "is entailed": _evidence(self._verifier.entailment(pair.old, pair.new)),
        }
        signs = [
            *_differences(pair),
            *_cues(pair),
            f"old {old.stance}",
            f"new {new.stance}",
            f"was about {old.attribute}",
            *["same topic"] * (topic_of(old.attribute) == topic_of(new.attribute)),
            *["same attribute", f"both about {old.attribute}"] * (old.attribute == new.attribute),
            *["one at a time", f"one at a time, {new.stance}"] * (old.attribute == new.attribute in SINGLE),
        ]
        crossed = {f"{sign}, if it contradicts": contradicts / 2 for sign in signs}
        words = {f"word {word}": 0.4 for word in words_and_pairs(pair.said)}
        opening = {f"old word {word}": 0.3 for word in words_and_pairs(pair.old)}
        meanings = {
            f"{side} {place}": WEIGHT_OF_MEANING * value
            for side, vector in zip(("old", "new"), vectors, strict=True)
            for place, value in enumerate(vector.tolist())
        }
        return meanings | measures | dict.fromkeys(signs, 0.7) | crossed | words | opening


def rows() -> Iterator[tuple[Pair, str]]:
    """Every other row also stands with the user's own clause as the later statement, as chat sees it before sleep."""
    for table in examples_in("changes"):
        for label, written in table.items():
            for number, (old, new, said) in enumerate(written):
                yield Pair(old, new, said), label
                if number % 2:
                    yield Pair(old, closest(new, clauses(said)), said), label


def _evidence(probability: float) -> float:
    """Returns the log-odds, scaled to lie between about -1 and 1."""
    return math.log(max(probability, 1e-4) / max(1 - probability, 1e-4)) / 6


def _differences(pair: Pair) -> Iterator[str]:
    old, new = without_dates(pair.old), without_dates(pair.new)
    days = ({mention.iso for mention in mentions(text, _ANY_DAY)} for text in (pair.old, pair.new))
    for kind, (before, after) in {
        "words": (key_terms(old), key_terms(new)),
        "names": (set(terms(" ".join(names(old)))), set(terms(" ".join(names(new))))),
        "numbers": (numbers(old), numbers(new)),
        "dates": tuple(days),
    }.items():
        shared, lost, gained = (min(len(each), 3) for each in (before & after, before - after, after - before))
        yield from (f"{shared} {kind} shared", f"{lost} {kind} lost", f"{gained} {kind} gained")
        yield from [f"other {kind}"] * bool(lost and gained)
    # As in "no more Monzo", or "from 40 to 20".
    yield from ["speaks of the old value"] * bool(
        (key_terms(pair.old) | numbers(pair.old))
        & (key_terms(pair.said) | numbers(pair.said)) - (key_terms(pair.new) | numbers(pair.new))
    )
    if (first := slot_in(pair.old)) and (second := slot_in(pair.new)):
        yield "same slot" if first == second else "wider slot" if first < second or second < first else "other slot"
    yield from ["leaves the old value"] * any(
        not key_terms(found[1]).isdisjoint(key_terms(pair.old) - key_terms(found[2]))
        for found in _FROM_TO.finditer(pair.said)
    )
    yield from ["opens alike"] * (pair.old.lower().split()[:3] == pair.new.lower().split()[:3])


def _cues(pair: Pair) -> Iterator[str]:
    cues = {"change": CHANGE, "addition": ADDITION, "ending": CEASED, "hedge": HEDGE, "denial": NEGATION}
    for name, cue in cues.items():
        texts = {"old": pair.old, "new": pair.new, "said": pair.said}
        yield from (f"{name} in {place}" for place, text in texts.items() if cue.search(text))
