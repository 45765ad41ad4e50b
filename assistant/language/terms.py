"""The words of a text that carry its content, reduced so that their forms compare equal."""

import re
import unicodedata
from functools import lru_cache
from threading import Lock

import Stemmer

_FUNCTION_WORDS = """
    a about again all also am an and any are as at be because been being both but by can cannot could d did didn do
    does doesn doing don each for from had has have having he her here hers him his how i if im in into is isn it its
    ive just ll m me mine more most my myself no nor not of on once only or other our ours re s same she should so some
    such t than that the their theirs them then there these they this those to too us ve very was wasn we were what
    when where which while who whom whose why will with would you your yours
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai to Chinese
_VOWEL_SIGNS = "\u0900-\u0963\u0966-\u0dff"  # Indic scripts, whose marks `\w` does not match
_WORD = re.compile(rf"([{_UNSPACED}]+)|(\d+|(?:[^\W\d_{_UNSPACED}]|[{_VOWEL_SIGNS}])+)")
_ACCENT = re.compile("[\u0300-\u036f]")

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = Lock()


def terms(text: str) -> list[str]:
    """Stems without case or accents. Scripts written without spaces give overlapping pairs of characters."""
    found: list[str] = []
    for unspaced, word in _WORD.findall(_plain(text)):
        if unspaced:
            found += (unspaced[start : start + 2] for start in range(max(len(unspaced) - 1, 1)))
        elif word not in STOP_WORDS:
            found.append(_stem(word))
    return found


def share_found(text: str, within: set[str]) -> float:
    """The share of `text`'s terms that are among `within`."""
    own = set(terms(text))
    return len(own & within) / len(own) if own else 1.0


def forget_stems() -> None:
    _stem.cache_clear()


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))
