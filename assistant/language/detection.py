"""Tells which language a message is written in."""

from functools import cache

from lingua import IsoCode639_1, LanguageDetector, LanguageDetectorBuilder

from assistant.language.locale import ENGLISH, LANGUAGES, Locale

# These are told apart only so that they are not taken for a neighbour.
_NEIGHBOURS = ("nl", "sv", "pl", "ro")
READ_CHARACTERS = 300
# How many times likelier than the conversation's language another must be. A few words often look foreign by chance.
LEAST_ODDS, LEAST_ODDS_IF_SHORT, SHORT_WORDS = 3, 30, 3


def locale_of(text: str, so_far: Locale = ENGLISH) -> Locale:
    """Returns the locale of `text`: that of the conversation `so_far` if in doubt, and English if there is none."""
    values = _detector().compute_language_confidence_values(text[:READ_CHARACTERS])
    shares = {value.language.iso_code_639_1.name.lower(): value.value for value in values}
    best = max(shares, key=shares.__getitem__)
    odds = LEAST_ODDS_IF_SHORT if len(text.split()) <= SHORT_WORDS else LEAST_ODDS
    if shares[best] <= odds * shares[so_far.language]:
        return so_far
    return Locale(best) if best in LANGUAGES else ENGLISH


@cache
def _detector() -> LanguageDetector:
    codes = (getattr(IsoCode639_1, code.upper()) for code in (*LANGUAGES, *_NEIGHBOURS))
    return LanguageDetectorBuilder.from_iso_codes_639_1(*codes).build()
