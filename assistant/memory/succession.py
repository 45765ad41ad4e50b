"""Decides whether a later fact ends an earlier fact. Structure decides, as a small model does no better than chance."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from assistant.language.attributes import SINGLE, is_preference, topic_of
from assistant.language.cues import (
    ADDITION,
    CEASED,
    CHANGE,
    DEATH,
    DISPLACED,
    NEGATION,
    NUMBER,
    key_terms,
    names,
    numbers,
)
from assistant.language.descriptions import AGE, SLOT
from assistant.language.terms import terms
from assistant.language.times.dates import without_dates
from models.encoders import Verifier
from storage.records import ME, Fact

LEAST_CONTRADICTION = 0.9


@dataclass(frozen=True)
class Ending:
    """The finding that a fact has ended, with the reason to show the user."""

    why: str
    certain: bool = True


@dataclass(frozen=True)
class Statement:
    """A fact with its original sentence, which still has the small words that the model tends to drop."""

    fact: Fact
    sentence: str

    @cached_property
    def text(self) -> str:
        return without_dates(self.fact.text.removeprefix(f"{self.fact.speaker}: "))

    @cached_property
    def keys(self) -> set[str]:
        """Returns the key terms of what the fact says about its subject, without the subject's own names."""
        return key_terms(self.text) - set(terms(f"{self.fact.subject} {self.fact.about} {self.fact.relation}"))

    @cached_property
    def names(self) -> set[str]:
        return set(terms(" ".join(names(self.text)))) & self.keys

    @cached_property
    def displaced(self) -> set[str]:
        """Returns the key terms of what the sentence says was replaced or left behind."""
        found = DISPLACED.search(self.sentence) if self.fact.stance in ("began", "ended") or self.marks_change else None
        return key_terms(next(filter(None, found.groups()))) if found else set()

    @property
    def marks_change(self) -> bool:
        return self.fact.stance == "began" or bool(CHANGE.search(self.sentence))

    @property
    def is_negative(self) -> bool:
        return self.fact.stance == "ended" or self.fact.attribute == "dislike" or bool(NEGATION.search(self.text))

    @property
    def is_a_state(self) -> bool:
        return self.fact.stance in ("holds", "began")


def succession(old: Statement, new: Statement, verifier: Verifier) -> Ending | None:
    """Returns why `new` ends `old`, or None if `old` still holds. `new` must have been said after `old`."""
    if new.fact.stance == "wish" or old.fact.stance == "once" or _is_history(new.fact, old.fact):
        return None
    if is_preference(old.fact.attribute) or is_preference(new.fact.attribute):
        return Ending("You asked for something else.") if old.fact.attribute == new.fact.attribute else None
    if outcome := _new_value_in_slot(old, new):
        return outcome
    if old.fact.subject != new.fact.subject:
        return None
    return _ending(old, new, verifier) or _new_amount(old, new) or _new_single_value(old, new)


def _is_history(new: Fact, old: Fact) -> bool:
    """Whether `new`, though told later, is about a time well before `old`."""
    horizon = ((old.since or old.at) - timedelta(days=31)).date().isoformat()
    return bool(new.when and new.when < horizon[: len(new.when)])


def _ending(old: Statement, new: Statement, verifier: Verifier) -> Ending | None:
    if new.displaced & old.keys - old.displaced and not old.is_negative:
        return Ending("You said that something else took its place.")
    if DEATH.search(new.text) and new.fact.subject != ME and old.is_a_state and old.fact.attribute in SINGLE:
        return Ending("You said that they died.")
    if old.is_negative == new.is_negative:
        return None
    shared = old.keys & new.keys
    topics = {topic_of(old.fact.attribute), topic_of(new.fact.attribute)}
    related = len(topics) == 1 or not topics.isdisjoint({None, "events"}) or new.keys <= old.keys
    if new.fact.stance == "ended":
        named = shared & (old.names | new.names)
        # Without a word for ending, one word in common is too little: a cracked screen is not the end of a phone.
        enough = min(len(old.keys), len(new.keys)) / (2 if CEASED.search(new.text) else 1)
        if related and shared and (named or len(shared) >= enough):
            return Ending("You said that it ended.")
        # "I sold the car" names no car.
        if old.fact.attribute == new.fact.attribute in SINGLE and not new.names and len(new.keys) <= 1:
            return Ending("You said that it ended.", certain=old.fact.attribute not in ("diet", "study"))
    mostly_shared = bool(shared) and len(shared) >= min(len(old.keys), len(new.keys)) * 0.6
    if mostly_shared and verifier.contradiction(new.text, old.text) >= LEAST_CONTRADICTION:
        return Ending("You said the opposite.")
    return None


def _new_value_in_slot(old: Statement, new: Statement) -> Ending | None:
    """Returns an ending if two sentences of the form "My dentist is ..." give different values.

    Relatives are left out, since a person can have two sisters.
    """
    before, after = SLOT.match(old.text), SLOT.match(new.text)
    if not before or not after or old.fact.subject != new.fact.subject or old.fact.relation or new.is_negative:
        return None
    slot = set(terms(after["slot"])) - {"new", "current"}
    if slot != set(terms(before["slot"])) - {"new", "current"} or set(terms(before["value"])) <= set(terms(new.text)):
        return None
    both_named = all(names(f"is {found['value']}") for found in (before, after))
    both_counted = all(NUMBER.match(found["value"].lstrip("$£€")) for found in (before, after))
    if (both_named or both_counted or after["slot"].startswith(("fav", "preferred"))) and not ADDITION.search(
        new.sentence
    ):
        return Ending("You gave it a new value.")
    return None


def _new_amount(old: Statement, new: Statement) -> Ending | None:
    if not (old.is_a_state and numbers(old.text) and numbers(new.text)) or numbers(new.text) <= numbers(old.text):
        return None
    if new.fact.attribute == "age" and (old.fact.attribute == "age" or AGE.search(old.text)):
        return Ending("You gave a new age.")
    units = _units(old.text) & _units(new.text)
    shared = (old.keys & new.keys) - {unit for unit in units if len(unit) <= 3}
    distinct = old.names - new.keys and new.names - old.keys
    if not (units and shared) or distinct or ADDITION.search(new.sentence):
        return None
    if new.marks_change or (new.is_a_state and old.fact.attribute == new.fact.attribute and old.keys == new.keys):
        return Ending("You gave a new amount.")
    return None


def _new_single_value(old: Statement, new: Statement) -> Ending | None:
    if not (old.fact.attribute == new.fact.attribute in SINGLE and old.is_a_state and new.is_a_state):
        return None
    if old.is_negative or new.is_negative or ADDITION.search(new.sentence) or old.names & new.keys:
        return None
    if not old.keys or not new.keys or old.keys <= new.keys or new.keys <= old.keys or new.fact.attribute == "age":
        return None
    # "My tutor is ..." is about study and "I cracked my screen" about a phone, but neither names the value.
    if new.fact.attribute in ("study", "occupation", "diet"):
        if SLOT.match(old.text) or SLOT.match(new.text):
            return None
    elif not (new.names or CHANGE.search(new.text)):
        return None
    why = f"You named another {new.fact.attribute}."
    if new.fact.stance == "began":
        return Ending(why)
    both_named = bool(old.names and new.names)
    if old.fact.at.date() == new.fact.at.date() or not (both_named or CHANGE.search(new.text)):
        return None
    return Ending(why, certain=both_named and (new.fact.attribute in ("home", "employer") or new.marks_change))


def _units(text: str) -> set[str]:
    """Returns the word after each number in `text`, or "" for a bare number."""
    return {next(iter(terms(text[number.end() :])), "") for number in NUMBER.finditer(text)}
