"""The words by which an English question tells which time it means, where it names no date."""

import re

_PAST = re.compile(
    r"\b(?:(?P<earlier>before|previous\w*|former\w*|used? to|prior|original\w*|my (?:old|last))"
    r"|used I|earlier|at first|back (?:then|in|when)|my (?:first|ex)|ever|past|away from"
    r"|stop(?:ped)?|quit|g[ai]ve up|s(?:ell|old)|leave|left)\b",
    re.IGNORECASE,
)
_OF_TIME = re.compile(r"\b(?:how (?:long|old)|ago|since|recent\w*|(?:day|week|month|year)s?)\b", re.IGNORECASE)
# What leads to one end of a period.
BOUND = re.compile(r"\b(?:from|to|until|between|and|since|during)\b", re.IGNORECASE)
# "Before the present one" points to another value, and to no event.
ANCHOR = re.compile(
    r"\b(?P<side>before|after|since) (?!(?:the|my|our) \w+ one\W*$)(?P<event>(?:I|we|my|our|the) [^?.,;]+)",
    re.IGNORECASE,
)
FIRST_OR_LAST = re.compile(
    r"\b(?:(?P<first>first time|earliest|(?:I|we) first)|last time|most recent(?:ly)?|latest|(?:I|we) last)\b",
    re.IGNORECASE,
)


def is_about_the_past(question: str) -> bool:
    """Whether what no longer holds may answer it."""
    return bool(_PAST.search(question))


def asks_for_the_earlier(question: str) -> bool:
    """Whether what no longer holds is a better answer than what does."""
    return any(found["earlier"] for found in _PAST.finditer(question))


def concerns_time(question: str) -> bool:
    """Whether its answer may depend on when something was said."""
    return bool(_OF_TIME.search(question))
