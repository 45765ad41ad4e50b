"""Puts a sentence into another grammatical person, well enough for a model that compares it with others."""

import re
from collections.abc import Mapping

from assistant.language.folding import folded
from assistant.language.locale import in_any_language

_TO_FIRST = {
    "you are": "I am", "you were": "I was", "you're": "I am", "you've": "I have", "you'll": "I will",
    "you'd": "I would", "you": "I", "your": "my", "yours": "mine", "yourself": "myself",
}  # fmt: skip
SPEAKER = re.compile(r"\b(?:I|im|ive|me|we|us)\b", re.IGNORECASE)
FIRST_PERSON = re.compile(r"\b(?:I|im|ive|me|my|mine|we|our|us)\b", re.IGNORECASE)


def is_pronoun(words: str) -> bool:
    """Whether `words` only point to what came before, as "it" and "the result" do."""
    return folded(words) in in_any_language("pronouns")


def in_first_person(addressed: str) -> str:
    return _swapped(addressed, _TO_FIRST)


def in_the_singular(said: str) -> str:
    return _swapped(said, {"we are": "I am", "we're": "I am", "we've": "I have", "we": "I", "our": "my"})


def in_third_person(said: str, name: str) -> str:
    endings = {"i am": " is", "i'm": " is", "i've": " has", "i'll": " will", "i'd": " would", "my": "'s", "our": "'s"}
    return _swapped(said, {word: name + ending for word, ending in (endings | {"i": "", "me": "", "we": ""}).items()})


def _swapped(text: str, words: Mapping[str, str]) -> str:
    longest_first = "|".join(sorted(words, key=len, reverse=True))
    pattern = re.compile(rf"\b(?:{longest_first})\b(?!')", re.IGNORECASE | re.ASCII)
    return pattern.sub(lambda found: words[found[0].lower()], text.replace("’", "'"))
