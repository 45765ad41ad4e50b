"""The set phrases of an English reply, which have to be taken off before its claims can be checked."""

import re
from typing import NamedTuple

from assistant.language.sentences import sentences

# The one who does not know is the assistant. "Your sister doesn't know" is an answer.
_ADMITS = re.compile(
    r"\bI(?:['’]m)?(?: \w+)?(?:n['’]t| not| never| unable to| cannot) (?:\w+ ){0,2}"
    r"(?:know|remember|recall|sure|access|inform|told)"
    r"|(?:n['’]t|\bnot|\bnever) (?:\w+ ){0,2}(?:mention|provid|specif|(?:told|tell) me)"
    r"|\bno information\b|\bunknown\b",
    re.IGNORECASE,
)
_AFTERTHOUGHT = re.compile(
    r",? (?:so|which|but|as per|according to|as mentioned|as stated)\b.*|(?<=[a-z]{3}\.)\s.*", re.DOTALL
)
_YES_OR_NO = re.compile(
    r"(?:(?P<yes>yes)|no)(?:[,.!]\s*|$)(?:\w+ (?:am|is|are|was|do|does|did|has|have)(?:n't| not)?\.$)?", re.IGNORECASE
)
_ATTRIBUTION = re.compile(
    r"^(?:(?:Based on|According to) [^,]+, )?(?:You(?:'ve| have)? (?:mentioned|said|told me)(?: that)? )?",
    re.IGNORECASE,
)


class Verdict(NamedTuple):
    is_yes: bool
    reason: str


def admits_ignorance(reply: str) -> bool:
    return bool(_ADMITS.search(reply))


def is_an_admission(reply: str) -> bool:
    """Whether a reply admits not knowing, and says nothing else."""
    return len(sentences(reply)) == 1 and reply.startswith(("I ", "I'")) and admits_ignorance(reply)


def verdict_in(reply: str) -> Verdict | None:
    """Returns the yes or the no with which `reply` opens, if it does."""
    found = _YES_OR_NO.match(reply)
    return Verdict(bool(found["yes"]), reply[found.end() :]) if found else None


def without_afterthought(reply: str) -> str:
    """Returns the first sentence, without a closing remark such as "which is nice"."""
    return _AFTERTHOUGHT.sub("", reply).rstrip(".") + "."


def without_attribution(sentence: str) -> str:
    """Returns it without an opening such as "You told me that"."""
    return _ATTRIBUTION.sub("", sentence)
