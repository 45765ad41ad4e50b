"""Puts English words into their dictionary forms: "ran" becomes "run", which a stemmer cannot do."""

import re

from simplemma import Lemmatizer, is_known

from assistant.language.terms import STOP_WORDS

# Without a cache, which would keep the user's words after they were forgotten.
_LEMMATIZER = Lemmatizer(cache_max_size=0)


def in_base_forms(text: str) -> str:
    return re.sub(r"\b[A-Za-z][a-z]+\b", lambda word: _LEMMATIZER.lemmatize(word[0].lower(), "en"), text)


def is_a_word(letters: str) -> bool:
    """Of one or two letters, the dictionary has almost any, so those count only as function words."""
    return is_known(letters, "en") if len(letters) > 2 else len(letters) == 2 and letters.lower() in STOP_WORDS
