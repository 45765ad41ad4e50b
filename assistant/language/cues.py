"""The small, closed classes of English words that mark doubt, denial, change and addition; and names."""

import re

from assistant.language.numbers import without_numbers
from assistant.language.terms import terms


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


HEDGE = _any_of(
    r"might|maybe|perhaps|possibly|probably|may(?= (?:be|have|get|go|need|move|try|take))|would"
    r"|\w+'d (?:like|love|rather)|wish\w*|hop(?:e|es|ing)|dream\w*|wants?|wann?a|fanc(?:y|ies)|consider\w+|tempted"
    r"|toying|plan(?:s|ning)? (?:to|on)|think\w* (?:about|of)|some ?day|one day|if|almost|nearly"
)
NEGATION = _any_of(
    r"no|not|never|none|nor|neither|cannot|without|\w+n['’]t|(?:do|does|did|ca|wo|is|are|was|have|has)nt"
    r"|nicht|keine?n?|nie|pas|jamais|nunca|niet|geen|non|não"
)
# "Don't forget" looks like a negation, but denies nothing.
DO_NOT_FORGET = re.compile(r"\b(?:don['’]?t|do not|never) (?:let me |ever )?forget\b", re.IGNORECASE)
ADDITION = _any_of(r"also|too(?! \w)|as well|another|second|side|on top of|in addition|plus|both|extra|spare")
CHANGE = _any_of(
    r"now|nowadays|these days|instead|new|switch\w+|chang\w+|mov(?:ed|ing)|swapped|replaced|upgraded|up|down"
    r"|increased|raised|lowered|reduced|cut|upped|doubled|halved|rose|dropped"
)
CEASED = _any_of(
    r"no longer|no more|any ?more|any longer|(?<!am )(?<!'m )(?<!get )(?<!getting )used to|(?:gave|given) up|quit"
    r"|stopped|sold|got rid of|cancell?ed|last day"
)
WARNING = _any_of(r"avoid\w*|instead of|skip|omit|alternative to|replac\w+|swap|substitut\w+")
_CLAUSE_BREAK = re.compile(
    r"[;()]|[,:](?!\d)|\s[-–—]+\s|—|\b(?:and|but|so|because|although|though|while|that(?= (?:I|we|my)\b))\b"
)

# A capital letter of any alphabet.
CAPITAL = f"[{''.join(filter(str.isupper, map(chr, range(0x2000))))}]"
_NAME = re.compile(rf"\b(?:{CAPITAL}|[a-z][A-Z])[\w-]*(?: (?:{CAPITAL}[\w-]+))*")

# Words that fit almost any fact, and so never show that two are about the same thing.
_LIGHT_WORDS = """
    ago already always anymore back bought bring called come currently day days every feel finally get go going good got
    great just keep last like live longer lot love made make month much name named need never new next now off old one
    out over play put quit really rid since sold start started still stopped take thing think time today took up use
    used want way week went work year yesterday gave given left lost finished ended hate enjoy stand honestly actually
    st nd rd th per
"""
_LIGHT = frozenset(terms(_LIGHT_WORDS))


def clauses(sentence: str) -> list[str]:
    return [clause for part in _CLAUSE_BREAK.split(sentence) if terms(clause := part.strip(" .!?"))]


def key_terms(text: str) -> set[str]:
    return {term for term in terms(without_numbers(text)) if term not in _LIGHT and not term.isdigit()}


def names(sentence: str) -> list[str]:
    """Capitalised runs, other than the first word, which is capitalised anyway."""
    rest = sentence.partition(" ")[2]
    return [name for name in _NAME.findall(rest) if terms(name)]


def closest(claim: str, candidates: list[str]) -> str:
    """The candidate that shares most words with `claim`."""
    wanted = set(terms(claim))
    return max(candidates, key=lambda candidate: len(wanted.intersection(terms(candidate))), default="")
