"""Tells a request to forget from a mere use of the word. English only."""

import re
from typing import Literal, NamedTuple

from assistant.base.text import one_line
from assistant.language.sentences import sentences

LONGEST_WISH = 300

_OPENING = re.compile(
    r"(?:(?:ok(?:ay)?|oh|actually|please|pls|now|also|and|hey|dormouse|just|(?:can|could|would|will) (?:you|u)"
    r"|I(?: want| need| would like|'d like) you to)[, ]+)*"
    r"(?P<verb>forget|erase|delete|remove|wipe) (?P<rest>.+?)"
    r"(?P<from_memory> from (?:your|the|my) (?:memory|memories|vault|records))?"
    r"(?:[,.!?]? (?:please|for good|forever|ok(?:ay)?|thanks|thank you|will you))*[.!? ]*",
    re.IGNORECASE,
)
_TOLD = (
    r"(?:that )?(?:I|we|you)(?:'ve| have| had)?(?: just| ever)? "
    r"(?:said|told you|wrote|mentioned|talked|discussed|know|remember|learn(?:t|ed)|stored|saved)(?: to you)?"
)
_LAST_MESSAGE = re.compile(
    rf"(?:what|(?:that )?(?=I )){_TOLD}(?: that| this)?|what {_TOLD}(?: just now)?"
    r"|(?:my|the|that) (?:last|previous) message",
    re.IGNORECASE,
)
_CONVERSATION = re.compile(
    r"(?:about |all of |everything in )?(?:this|our) (?:whole )?(?:conversation|chat)", re.IGNORECASE
)
_OF_MEMORY = re.compile(
    rf"(?:(?:everything|anything|all|what(?:ever)?) {_TOLD}|(?:everything|anything|all)(?= about| from)"
    r"|(?:all |any )?(?:(?:of )?(?:my|your|our|the) )?(?:memor(?:y|ies)|conversations?|chats?)"
    r"(?= about| of| from| with))"
    r"(?: (?:about|of|on|regarding|with)\b| from(?!.* (?:to|until) ))? ?",
    re.IGNORECASE,
)
# "Remove everything about pricing from this paragraph"
_OF_A_TEXT = re.compile(
    r"(?:everything|anything|all) (?:about .+ )?(?:from|in) (?:the|this|these|that|my)\b", re.IGNORECASE
)
_IDIOM = re.compile(r"(?:about )?(?:it|this)\b|about that$", re.IGNORECASE)
_PERSONAL = re.compile(r"(?:my|our|(?:\w+ ){1,2}(?:I|we|my|our))\b|[\"“']", re.IGNORECASE)
_GOES_ON = re.compile(
    r"[;:] |, (?!\d)|[—–]| - | (?:and|but|then) (?:just|let|tell|give|write|make|show|help)\b", re.IGNORECASE
)


class Wish(NamedTuple):
    scope: Literal["last message", "conversation", "subject"]
    subject: str = ""
    is_explicit: bool = True  # unlike "forget the milk", which may be about a shopping list
    goes_on: bool = False  # as in "Forget what I said, and plan for six", which is a turn in a conversation


def wish_to_forget(text: str) -> Wish | None:
    if len(text) > LONGEST_WISH or not (said := _OPENING.fullmatch(one_line(text).replace("’", "'"))):
        return None
    first, *later = sentences(said["rest"]) or [""]
    rest, *more = _GOES_ON.split(first.rstrip(".!?") if later else first, maxsplit=1)
    forgets, goes_on = said["verb"].lower() == "forget" or bool(said["from_memory"]), bool(more or later)
    if _CONVERSATION.fullmatch(rest):
        return Wish("conversation", goes_on=goes_on)
    if _LAST_MESSAGE.fullmatch(rest) or (forgets and rest.lower() == "that" and not goes_on):
        return Wish("last message", goes_on=goes_on)
    if (framing := _OF_MEMORY.match(rest)) and (forgets or not _OF_A_TEXT.match(rest)):
        return Wish("subject", rest[framing.end() :] or "me", goes_on=goes_on)
    if not forgets or _IDIOM.match(rest):
        return None
    subject = "me" if rest.lower() == "everything" else re.sub("(?i)^(?:about|that) ", "", rest)
    is_explicit = bool(said["from_memory"] or _PERSONAL.match(rest) or _PERSONAL.match(subject))
    return Wish("subject", subject, is_explicit, goes_on)
