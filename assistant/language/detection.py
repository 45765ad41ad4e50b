"""Tells which language a message is written in.

The words of each language's templates count most. Letters alone mislead in a short message with a name or a slip.
"""

import itertools
import math
import re
from collections import Counter
from functools import cache

from lingua import IsoCode639_1, LanguageDetector, LanguageDetectorBuilder

from assistant.language.folding import folded
from assistant.language.locale import ENGLISH, LANGUAGES, Locale
from assistant.language.templates import templates_of

READ_CHARACTERS = 300
# The share of a language's words that any word is taken to have, so that one rare word cannot decide.
LEAST_SHARE = 2e-4
COMMON_SHARE = 1e-3
MOST_FOR_LETTERS = 2.0  # in log-odds
# The lead that another language needs over the conversation's, and what is added in a weak case.
LEAST_LEAD, FOR_A_STRANGE_WORD, FOR_A_LONE_WORD = 1.5, 1.0, 3.0
# A message this long is in none of the languages if so few of its words are known.
LONG_WORDS, LEAST_KNOWN = 5, 0.4
LEAST_ENGLISH = 0.3  # the share of known words, which is low because names are unknown

_WORD = re.compile(r"[^\W\d_]+")
_NOTATION = re.compile(r"\{\w+\}|\[\w+:|‹\w+›")


def locale_of(text: str, so_far: Locale = ENGLISH) -> Locale:
    """Returns the locale of `text`: that of the conversation `so_far` if in doubt, and English for a strange one."""
    words = _WORD.findall(text := text[:READ_CHARACTERS].lower())
    letters = _by_letters(text)
    scores = {
        language: letters[language] + sum(math.log(_shares(language).get(word, 0) + LEAST_SHARE) for word in words)
        for language in LANGUAGES
    }
    best = max(scores, key=scores.__getitem__)
    known = sum(word in _shares(best) for word in words)
    if len(words) >= LONG_WORDS and known < LEAST_KNOWN * len(words):
        return ENGLISH
    lead = LEAST_LEAD + FOR_A_STRANGE_WORD * (len(words) - known) + FOR_A_LONE_WORD / max(len(words), 1)
    return Locale(best) if scores[best] - scores[so_far.language] > lead else so_far


def is_english(text: str) -> bool:
    """Whether `text` is English, or too short to tell. Unlike for `locale_of`, a strange language does not count."""
    words = _WORD.findall(text[:READ_CHARACTERS].lower())
    known = sum(word in _shares(ENGLISH.language) for word in words)
    return locale_of(text) == ENGLISH and known >= LEAST_ENGLISH * len(words)


def is_common(word: str, locale: Locale) -> bool:
    """Whether a word is so common in the language that it says little, as an article or an auxiliary does."""
    return _shares(locale.language).get(word.lower(), 0) >= COMMON_SHARE


def _by_letters(text: str) -> dict[str, float]:
    """Returns each language's log-odds against the likeliest."""
    values = _detector().compute_language_confidence_values(text)
    best = max(value.value for value in values) or 1
    least = math.exp(-MOST_FOR_LETTERS)
    return {value.language.iso_code_639_1.name.lower(): math.log(max(value.value / best, least)) for value in values}


@cache
def _shares(language: str) -> dict[str, float]:
    """Returns how common each word is in the language's templates, with its accents and without."""
    templates = templates_of(language)
    texts = (
        _NOTATION.sub(" ", text).lower()
        for text in itertools.chain(*templates.acts.values(), *templates.pools.values())
    )
    counts = Counter(word for text in texts for word in set(_WORD.findall(f"{text} {folded(text)}")))
    total = counts.total()
    return {word: count / total for word, count in counts.items()}


@cache
def _detector() -> LanguageDetector:
    """Builds it with the small models. The full ones take ten times the memory, and add little to the words."""
    codes = (getattr(IsoCode639_1, language.upper()) for language in LANGUAGES)
    return LanguageDetectorBuilder.from_iso_codes_639_1(*codes).with_low_accuracy_mode().build()
