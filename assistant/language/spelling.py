"""Puts right the spelling of a sentence by another's: a model's by the user's, and hurried typing by a model's."""

import difflib
import itertools
import re

from assistant.language.cues import CAPITAL
from assistant.language.detection import locale_of
from assistant.language.folding import folded
from assistant.language.lemmas import is_a_word
from assistant.language.locale import ENGLISH
from assistant.language.quantities import CURRENCIES, in_figures, quantities
from assistant.language.subjects import relations_in
from assistant.language.terms import terms
from assistant.language.voice import with_i_spelt_out

LIKE_A_NAME, SHORTEST_NAME = 0.8, 5

_SIGN = re.compile("[$£€]")
_IN_WORDS = re.compile(r"(?<=\d) (pound|dollar|euro)s?\b")
_WORD = re.compile(r"[^\W\d_]+")
_WITH_ITS_ENDING = re.compile(r"[^\W\d_]+(?:['’]s)?")
_CAPITALISED = re.compile(rf"\b{CAPITAL}[^\W\d_]+")
_FULL_NAME = re.compile(rf"({_CAPITALISED.pattern}) ({_CAPITALISED.pattern})")
_CONTRACTION = re.compile(r"\b(?:(s?he|that|there)(s)|(we|they|you)(ve)|(they|you)(re)|(do|does|did|is|was|ca)(nt))\b")


def with_names_as_in(source: str, text: str) -> str:
    """Gives each name that no dictionary knows the spelling in `source`. A small model garbles a rare name."""
    words = _WORD.findall(source)
    told, used = set(terms(source)), set(terms(text))
    unused = {folded(word): word for word in words if not used.issuperset(terms(word))}
    joined = {folded(one + other): f"{one} {other}" for one, other in itertools.pairwise(words)}

    def respelt(found: re.Match[str]) -> str:
        name = folded(found[0])
        if told.issuperset(terms(name)) or len(name) < SHORTEST_NAME or is_a_word(found[0]):
            return found[0]
        # "Iberia" is no misspelling of "Iberian".
        unlike = (word for word in unused if not (word.startswith(name) or name.startswith(word)))
        options = [word for word in unlike if word[0] == name[0]]
        like = difflib.get_close_matches(name, options, 1, LIKE_A_NAME)
        right = joined.get(name) or (like and unused[like[0]])
        return right[0].upper() + right[1:] if right else found[0]

    def as_short_as_told(found: re.Match[str]) -> str:
        """As where "gwen ash" has become "Gwendolyn Ash"."""
        first, last = folded(found[1]), folded(found[2])
        short = (one for one, other in itertools.pairwise(words) if folded(other) == last and folded(one) in unused)
        name = next((one for one in short if len(one) > 2 and first.startswith(folded(one))), found[1])
        return f"{name[0].upper()}{name[1:]} {found[2]}"

    return _CAPITALISED.sub(respelt, _FULL_NAME.sub(as_short_as_told, text))


def without_a_guessed_currency(text: str, source: str) -> str:
    """Leaves 40 of "$40" or "40 dollars", unless `source` names that currency by its sign or in words."""
    if not (_SIGN.search(text) or _IN_WORDS.search(text)):
        return text
    named = {"£" if each.unit == "pound" else each.unit for each in quantities(in_figures(source))}
    if locale_of(source) == ENGLISH and named.isdisjoint(CURRENCIES) and "weigh" not in text:
        text = _IN_WORDS.sub(lambda word: word[0] * (word[1] in source.lower()), text)
    return _SIGN.sub(lambda sign: sign[0] * (sign[0] in named or sign[0] in source), text)


def written_out(typed: str, like: str) -> str:
    """Gives hurried typing its capitals and apostrophes, as `like` has them. The verifier misreads it without."""
    spellings = {re.sub("['’]", "", word.lower()): word for word in _WITH_ITS_ENDING.findall(like.partition(" ")[2])}
    spellings |= {word.lower(): word for word in _CAPITALISED.findall(like)[:1] if not is_a_word(word.lower())}
    text = _WITH_ITS_ENDING.sub(lambda word: spellings.get(word[0], word[0]), with_i_spelt_out(typed))
    text = _CONTRACTION.sub(lambda found: _with_an_apostrophe(found[0]), text)
    if (first := _WORD.match(text)) and relations_in(first[0]) & relations_in(like):  # "dads 70th" is "my dad's 70th"
        kin = next(word for word in _WORD.findall(like) if relations_in(word) & relations_in(first[0]))
        is_an_owner = first[0].endswith("s") and not kin.endswith("s")
        text = f"my {kin.lower()}" + "'s" * is_an_owner + text[first.end() :]
    elif first and f"my {first[0]} " in like.lower():
        text = f"my {text}"
    return text[:1].upper() + text[1:] + "." * text[-1:].isalnum()


def _with_an_apostrophe(word: str) -> str:
    ending = 2 if word.endswith("e") else 1
    return f"{word[:-ending]}'{word[-ending:]}"
