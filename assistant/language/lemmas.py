"""Puts English words into their dictionary forms: "ran" becomes "run", which a stemmer cannot do."""

import re

from simplemma import Lemmatizer

# Without a cache, which would keep the user's words after they were forgotten.
_LEMMATIZER = Lemmatizer(cache_max_size=0)


def in_base_forms(text: str) -> str:
    return re.sub(r"\b[A-Za-z][a-z]+\b", lambda word: _LEMMATIZER.lemmatize(word[0].lower(), "en"), text)
