"""Puts a time, in any of the languages and however it is typed, into the few English words that `moments` reads."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from babel.dates import get_day_names, get_month_names

from assistant.language.folding import folded
from assistant.language.locale import ENGLISH, LANGUAGES, Locale
from assistant.language.numbers import with_digits
from assistant.language.times.dates import MONTHS, WEEKDAYS

UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
# The hour that each stands for.
PARTS_OF_THE_DAY = {"morning": 9, "lunchtime": 12, "afternoon": 15, "evening": 18, "night": 20, "tonight": 20}
LONGEST_ENTRY = 6
# A word this long is taken for a slip of the finger if it is this much like a known one.
SLIP_LETTERS, SLIP_LIKENESS = 6, 0.8

_KINDS = {
    **dict.fromkeys(WEEKDAYS, "weekday"),
    **dict.fromkeys(MONTHS, "month name"),
    **dict.fromkeys(UNITS, "unit"),
    **dict.fromkeys(PARTS_OF_THE_DAY, "part"),
    **dict.fromkeys(("today", "tomorrow", "yesterday", "weekend"), "day"),
    **dict.fromkeys(("am", "pm", "oclock"), "clock"),
}
_ORDINAL = re.compile(r"\b(\d{1,2})(?:(?:st|nd|rd|th|ere?|eme|\.?[oa°])(?!\w)|\.(?= ))")
_HOUR_AND_MINUTE = re.compile(r"\b(\d{1,2}) ?h ?(\d\d)\b(?! ?m)")
_TOKEN = re.compile(r"\d+(?:[:./-]\d+)+|\d+th\b|\d+|[^\W\d_]+|[@&]|(?<=[\dm] )-(?= \d)")

_Table = Mapping[tuple[str, ...], str]


def in_plain_english(text: str, locale: Locale) -> str:
    """Returns `text` in digits and plain words. A word that has nothing to do with time stays, so that it shows."""
    words = _tokens(text, locale)
    for each in dict.fromkeys([locale, ENGLISH]):
        table = _table(each)
        words = " ".join(_replaced([_mended(word, each) for word in words], table)).split()
    return " ".join(words)


def kinds_of(word: str) -> set[str]:
    """Returns what a word may be in a time, in any of the languages: a weekday, a number and so on."""
    found = set()
    for locale in map(Locale, LANGUAGES):
        tokens = [_mended(token, locale) if locale == ENGLISH else token for token in _tokens(word, locale)]
        for plain in " ".join(_replaced(tokens, _table(locale))).split():
            if plain[0].isdigit():
                found.add("ordinal" if plain.endswith("th") else "number")
            elif plain in _KINDS:
                found.add(_KINDS[plain])
            elif (*tokens,) in _table(locale):
                found.add(plain)
    return found


def _tokens(text: str, locale: Locale) -> list[str]:
    digits = folded(with_digits(text.lower(), locale))
    return _TOKEN.findall(_ORDINAL.sub(r"\1th", _HOUR_AND_MINUTE.sub(r"\1:\2", digits)))


def _replaced(words: Sequence[str], table: _Table) -> Iterator[str]:
    """Yields the words, with the longest entry of the table that begins at each in its place."""
    start = 0
    while start < len(words):
        entries = (tuple(words[start : start + length]) for length in range(LONGEST_ENTRY, 0, -1))
        entry = next((entry for entry in entries if entry in table), None)
        yield table[entry] if entry else words[start]
        start += len(entry) if entry else 1


def _mended(word: str, locale: Locale) -> str:
    known = _long_words(locale)
    if len(word) < SLIP_LETTERS or word in known or word in _KINDS:
        return word
    like = [other for other in known if other[0] == word[0] and abs(len(other) - len(word)) <= 1]
    return next(iter(difflib.get_close_matches(word, like, 1, SLIP_LIKENESS)), word)


@cache
def _long_words(locale: Locale) -> frozenset[str]:
    words = {word for entry in _table(locale) for word in entry} | (set(_KINDS) if locale == ENGLISH else set())
    return frozenset(word for word in words if len(word) >= SLIP_LETTERS)


@cache
def _table(locale: Locale) -> _Table:
    """Returns the names of months and weekdays from CLDR, overlaid with the locale's own entries."""
    entries = {}
    for width in ("abbreviated", "wide"):
        entries |= {name: WEEKDAYS[day] for day, name in get_day_names(width, locale=locale.language).items()}
        entries |= {name: MONTHS[month - 1] for month, name in get_month_names(width, locale=locale.language).items()}
    for english, wordings in locale.table("times").items():
        entries |= dict.fromkeys(wordings.split(", "), english)
    return {tuple(_tokens(wording, locale)): english for wording, english in entries.items()}
