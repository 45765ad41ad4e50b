"""Tells whether a reply repeats what was said, or only happens to use one of the same words."""

import re
from collections.abc import Iterable
from functools import cache

from assistant.language.cues import names
from assistant.language.folding import folded
from assistant.language.sentences import sentences
from assistant.language.terms import terms

EVERYDAY_WORDS = 1000  # from each of two lists

_YOURS = re.compile(r"\byour?\b(?=((?:[ ']\w+){1,3}))")
_STATED_OF_YOU = re.compile(r"\byou(?:'re|'ve| are| were| have| had)\b(?=((?: \w+){1,3}))")


class Said:
    """Some texts, of which only the `telling` terms give anything away."""

    def __init__(self, texts: Iterable[str], telling: set[str]) -> None:
        self._telling = telling
        self._wholes: set[frozenset[str]] = set()
        self._sentences: set[frozenset[str]] = set()
        for text in texts:
            if not telling.isdisjoint(whole := frozenset(terms(text))):
                self._wholes.add(whole)
                self._sentences.update(frozenset(telling.intersection(terms(one))) for one in sentences(text))

    def is_repeated_in(self, reply: str, prompted: set[str]) -> bool:
        """Whether `reply` repeats any of the texts. `prompted` are the terms that the reply has from elsewhere.

        That takes an uncommon word, a word that is said of the user, two words of one sentence, or all of a text.
        """
        own = set(terms(reply))
        if not (shared := own & self._telling):
            return False
        unprompted = shared - prompted
        pairing = unprompted | shared.intersection(terms(" ".join(names(reply))))
        pairs = (both for one in sentences(reply) if len(both := pairing.intersection(terms(one))) > 1)
        return bool(
            unprompted - _everyday_terms()
            or unprompted & _terms_after(_YOURS, reply)
            or shared & _terms_after(_STATED_OF_YOU, reply)
            or any(len(both & said) > 1 and both & said & unprompted for both in pairs for said in self._sentences)
            or any(whole <= own for whole in self._wholes)
        )


def _terms_after(pattern: re.Pattern[str], text: str) -> set[str]:
    return set(terms(" ".join(pattern.findall(folded(text)))))


@cache
def _everyday_terms() -> frozenset[str]:
    """Returns the commonest words of spoken and of written English, by the lists that zxcvbn has."""
    from zxcvbn.frequency_lists import FREQUENCY_LISTS

    lists = (FREQUENCY_LISTS[name][:EVERYDAY_WORDS] for name in ("us_tv_and_film", "english_wikipedia"))
    return frozenset(term for words in lists for term in terms(" ".join(words)))
