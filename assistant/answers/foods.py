"""Finds the foods in a reply that an allergy or a diet rules out. `foods.toml` says which foods break which limit."""

import itertools
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

import msgspec

from assistant.language.cues import CEASED, NEGATION, WARNING, clauses, key_terms
from assistant.language.sentences import sentences
from assistant.language.subjects import people_in
from assistant.language.terms import terms

_NO_ALLERGEN = frozenset(terms("allergy allergic severe severely mild badly turns found reaction eat food"))
_AVOIDING = re.compile(r"al+[eé]rg|intoler|unvertr|avoid|free\b|\boff\b", re.IGNORECASE)
# A denial or a warning, with the words that it governs.
_WARNING = re.compile(rf"(?:{NEGATION.pattern}|{WARNING.pattern})(?!-).*?(?=\bwith\b|$)", re.IGNORECASE)
_FREE = "free"


class Limit(msgspec.Struct, frozen=True):
    called: tuple[str, ...]
    foods: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()


def concerns_food(statement: str) -> bool:
    said = terms(statement)
    return any(_named_limits(said)) or any(_places_of(food, said) for food in _limits()["nuts"].foods)


def breaks(reply: str, statement: str) -> bool:
    """Whether the reply offers something that `statement` rules out. A warning against it is no offer."""
    said = terms(statement)
    limits = [each for name in _named_limits(said) if _is_set_by(statement, name) for each in _with_included(name)]
    if "allerg" in statement.lower():  # the allergen may be in no table, and one kind of nut makes "nuts" unsafe
        own = tuple(
            key_terms(statement)
            - _NO_ALLERGEN
            - _words_for_people(statement)
            - {word for each in limits for word in _called(each)}
        )
        wider = (each for each in (_limits()["nuts"], _limits()["shellfish"]) if _has_one_of(said, each.foods))
        limits.append(Limit((), own))
        limits += [Limit(each.called, each.called) for each in wider]
    parts = (part for sentence in sentences(reply) for part in clauses(sentence))
    offers = [terms(_WARNING.sub("", part)) for part in parts if "allerg" not in part.lower()]
    return any(_offers(words, limit) for words in offers for limit in limits)


def _offers(words: Sequence[str], limit: Limit) -> bool:
    """ "Gluten-free" excuses the noodles of "gluten-free peanut noodles", and not their peanuts."""
    own = _called(limit).union(*map(terms, limit.foods))
    if any(word in own and after == _FREE for word, after in itertools.pairwise(words)):
        return False
    harmless = set(terms(" ".join(limit.unless)))
    places = (place for food in limit.foods for place in _places_of(food, words))
    return any(not (place and words[place - 1] in harmless) for place in places)


def _words_for_people(statement: str) -> set[str]:
    who = statement[: statement.lower().index("allerg")] if " to " in statement else ""
    people = (f"{person.about} {person.relation}" for person in people_in(statement))
    return set(terms(" ".join([who, *people])))


def _is_set_by(statement: str, name: str) -> bool:
    """A diet's name sets a limit unless it is denied. A food's name, as in "I eat fish", does only if it is."""
    said, denies = terms(statement), bool(NEGATION.search(statement) or CEASED.search(statement))
    foods = [food for each in _with_included(name) for food in each.foods]
    by_a_diet = any(_places_of(word, said) and not _has_one_of(terms(word), foods) for word in _limits()[name].called)
    return not denies if by_a_diet else denies or bool(_AVOIDING.search(statement))


def _named_limits(said: Sequence[str]) -> Iterator[str]:
    return (name for name, limit in _limits().items() if _has_one_of(said, limit.called))


def _with_included(name: str) -> Iterator[Limit]:
    yield _limits()[name]
    for included in _limits()[name].includes:
        yield from _with_included(included)


def _called(limit: Limit) -> set[str]:
    return set(terms(" ".join(limit.called)))


def _has_one_of(words: Sequence[str], phrases: Sequence[str]) -> bool:
    return any(_places_of(phrase, words) for phrase in phrases)


def _places_of(phrase: str, words: Sequence[str]) -> list[int]:
    wanted = terms(phrase)
    return [place for place in range(len(words)) if wanted and list(words[place : place + len(wanted)]) == wanted]


@cache
def _limits() -> dict[str, Limit]:
    text = (files("assistant.answers") / "foods.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, Limit])
