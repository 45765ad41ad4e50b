"""The words of a text that carry its content, reduced so that their forms compare equal."""

import re
from collections.abc import Callable
from functools import lru_cache
from threading import Lock

import Stemmer

from assistant.language.folding import folded
from assistant.language.markup import readings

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
_LETTER = rf"[^\W\d_{_UNSPACED}]|[{_VOWEL_SIGNS}]"
_WORD = re.compile(rf"([{_UNSPACED}]+)|(\d+|(?:{_LETTER})+)")

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = Lock()


def terms(text: str) -> list[str]:
    """Stems without case or accents. Scripts written without spaces give overlapping pairs of characters."""
    found: list[str] = []
    for unspaced, word in _WORD.findall(folded(text)):
        if unspaced:
            found += (unspaced[start : start + 2] for start in range(max(len(unspaced) - 1, 1)))
        elif word not in STOP_WORDS:
            found.append(_stem(word))
    return found


def share_found(text: str, within: set[str]) -> float:
    """The share of `text`'s terms that are among `within`."""
    own = set(terms(text))
    return len(own & within) / len(own) if own else 1.0


def phrase_finder(phrase: str, *, inside_words: bool = False) -> Callable[[str], bool]:
    """Returns a test of whether a text holds `phrase`, as written or as Markdown shows it, once both are folded.

    Without `inside_words`, the phrase must start where a word or a number does, if its script has words.
    """
    wanted = folded(phrase)
    before = next((kind for kind in (_LETTER, r"\d") if re.match(kind, wanted)), None)
    joined = re.compile(before) if before and not inside_words else None

    def is_in(text: str) -> bool:
        text, start = folded(text), -1
        while (start := text.find(wanted, start + 1)) >= 0:
            if not (start and joined and joined.match(text, start - 1)):
                return True
        return False

    return lambda text: any(map(is_in, readings(text, [phrase])))


def forget_stems() -> None:
    _stem.cache_clear()


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))
