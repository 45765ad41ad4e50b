"""Puts a sentence into another grammatical person, well enough for a model that compares it with others."""

import re
from collections.abc import Mapping

from assistant.language.folding import folded
from assistant.language.locale import in_any_language

_TO_FIRST = {
    "you are": "I am", "you were": "I was", "you're": "I am", "you've": "I have", "you'll": "I will",
    "you'd": "I would", "you": "I", "your": "my", "yours": "mine", "yourself": "myself",
}  # fmt: skip
FIRST_PERSON = re.compile(r"\b(?:(?P<subject>I|im|ive|we)|(?P<object>me|us)|(?P<owner>my|our)|mine)\b", re.IGNORECASE)
OTHERS = re.compile(r"\b(?:s?he|hes|shes|him|his|her|they|theyre|them|their)\b", re.IGNORECASE)
# Words whose meaning lies outside the sentence.
POINTER = re.compile(
    r"\b(?:its?|they|them|their|this|that|these|those)\b(?! (?:morning|week|month|year|days))", re.IGNORECASE
)


def names_the_speaker(text: str) -> bool:
    """Whether the speaker appears in person, and not only as an owner, as in "my sister"."""
    return any(found["subject"] or found["object"] for found in FIRST_PERSON.finditer(text))


def says_i(text: str) -> bool:
    return any(found["subject"] for found in FIRST_PERSON.finditer(text))


def speaks_of_own_life(text: str) -> bool:
    """Whether the speaker does or owns something in it. The "me" of "tell me" does neither."""
    return any(found["subject"] or found["owner"] for found in FIRST_PERSON.finditer(text))


def opens_in_first_person(text: str) -> bool:
    found = FIRST_PERSON.match(text)
    return bool(found and (found["subject"] or found["owner"]))


def is_pronoun(words: str) -> bool:
    """Whether `words` only point to what came before, as "it" and "the result" do."""
    return folded(words) in in_any_language("pronouns")


def with_i_spelt_out(typed: str) -> str:
    """Turns "im" and "i" into "I'm" and "I", which the verifier knows better."""
    return re.sub(r"\b[iI](?:'?(m|ve))?\b(?!\.\w)", lambda found: f"I'{found[1]}" if found[1] else "I", typed)


def in_first_person(addressed: str) -> str:
    return _swapped(addressed, _TO_FIRST)


def in_second_person(said: str) -> str:
    words = {
        "i am": "you are",
        "i'm": "you're",
        "i was": "you were",
        "i've": "you've",
        "i'll": "you'll",
        "i'd": "you'd",
    }
    turned = _swapped(said, words | {"i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself"})
    return re.sub(r"(?:^|(?<=[.!?] ))you", "You", turned)


def turned_back(addressed: str) -> str:
    """Like `in_first_person`, but for people to read: a "you" that opens no clause becomes "me"."""
    addressed = re.sub(r"\b(and|but|so|that|because|when) you\b(?!'| are| were)", r"\1 I", addressed)
    first, space, rest = _swapped(addressed, {old: new for old, new in _TO_FIRST.items() if old != "you"}).partition(
        " "
    )
    return in_first_person(first) + space + _swapped(rest, {"you": "me"})


def in_the_singular(said: str) -> str:
    return _swapped(said, {"we are": "I am", "we're": "I am", "we've": "I have", "we": "I", "our": "my"})


def in_third_person(said: str, name: str) -> str:
    endings = {"i am": " is", "i'm": " is", "i've": " has", "i'll": " will", "i'd": " would", "my": "'s", "our": "'s"}
    return _swapped(said, {word: name + ending for word, ending in (endings | {"i": "", "me": "", "we": ""}).items()})


def _swapped(text: str, words: Mapping[str, str]) -> str:
    longest_first = "|".join(sorted(words, key=len, reverse=True))
    pattern = re.compile(rf"\b(?:{longest_first})\b(?!')", re.IGNORECASE | re.ASCII)
    return pattern.sub(lambda found: words[found[0].lower()], text.replace("’", "'"))
