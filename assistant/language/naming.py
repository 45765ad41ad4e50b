"""Tells whether a text names someone, though people leave out capitals and some names are ordinary words too."""

import re
from collections.abc import Callable, Collection

from assistant.language.folding import plain
from assistant.language.markup import readings
from assistant.language.subjects import PERSON
from assistant.language.terms import terms

LOOK_BACK = 60

_DETERMINER = re.compile(r"\b(?:the|an?|this|my|our|your) (?:\w+ )?$", re.IGNORECASE)
_RELATION = re.compile(rf"{plain(PERSON.pattern)},? $")
_PRONOUN = re.compile(r" (?:I|you|we|he|she|it|they|the|my|there)\b")


def finder_of(names: Collection[str]) -> Callable[[str], bool]:
    anyone = re.compile("|".join(map(_pattern, names)), re.IGNORECASE)
    return lambda text: any(_is_a_name(found) for one in readings(text, names) for found in anyone.finditer(plain(one)))


def _pattern(name: str) -> str:
    words = r"\s+".join(map(re.escape, plain(name).split()))
    # Scripts without capitals often have no spaces either.
    return words if name.lower() == name.upper() else rf"(?<!\w){words}(?!\w)"


def _is_a_name(found: re.Match[str]) -> bool:
    """Unlike in "the phone bill", "I will" and "Will you?"."""
    if not terms(found[0]):
        return found[0].istitle() and not _PRONOUN.match(found.string, found.end())
    before = found.string[max(found.start() - LOOK_BACK, 0) : found.start()]
    return not (found[0].islower() and found[0].isalpha() and _DETERMINER.search(before)) or bool(
        _RELATION.search(before)
    )
