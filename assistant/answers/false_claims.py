"""Catches a reply that claims a deed.

A small model is quick to say that it has set a reminder. Outside a tool request, it has not.
"""

import re

DISCLAIMER = (
    "I have not done anything of the kind. I can keep reminders and lists, if you ask as in "
    "“remind me Friday at 9 to call Maren” or “add milk to my shopping list”."
)
# A claim is spotted as soon as it is whole, so only the end of a reply is searched.
RECENT_CHARACTERS = 200

_I_HAVE = r"\bI(?:['’]ve| have|['’]ll| will|['’]m going to)?(?: (?:just|now|also|already|go ahead and|make sure to))*"
_CLAIM = re.compile(
    rf"{_I_HAVE} (?:remind you|(?:send|give) you a reminder"
    r"|(?:set|created?|add(?:ed)?|scheduled?|cancell?(?:ed)?|moved?|snoozed?|deleted?)\b"
    r"[^.!?\n]{0,30}\b(?:reminder|alarm|timer)\b(?! (?:with|using|function|object|class))"
    r"|(?:add(?:ed)?|put|saved?|removed?|ticked|crossed|updated?)\b"
    r"[^.!?\n]{0,80}\b(?:your (?:\S+ ){0,2}(?:list|notes|calendar)|the (?:shopping|to-do) list))"
    r"|\bI(?:['’]ve| have)(?: just| now)? (?:sent|emailed|booked|cancell?ed|scheduled|ordered(?! the))\b"
    r"|\b(?:reminder|alarm|timer)\b[^.!?\n]{0,40}\b(?:has been|is now) (?:set|created|cancell?ed|scheduled)"
    r"|\byour (?:reminder|alarm|timer) is (?:all )?set\b"
    r"|(?:^|[.!?\n] ?)(?:reminder|alarm|timer) (?:set|cancell?ed|moved)\b|(?:^|[.!?\n] ?)(?:added to your|ticked off:)"
    r"|\b(?:has|have) been (?:added to|removed from) your (?:\S+ ){0,2}(?:list|notes|calendar)",
    re.IGNORECASE,
)
_ASKS_FOR_WRITING = re.compile(
    r"\b(?:write|draft|compose|translate|rewrite|rephrase|reword|proof-?read|summari[sz]e|pretend|role-?play"
    r"|reply to)\b",
    re.IGNORECASE,
)


def before_a_claim(reply: str, request: str) -> str | None:
    """Returns the sentences before the first that claims a deed, or None if the reply makes no such claim.

    A text that the user asked to have written speaks for someone else, so its claims do not count.
    """
    claim = _CLAIM.search(reply, max(len(reply) - RECENT_CHARACTERS, 0))
    if not claim or _ASKS_FOR_WRITING.search(request):
        return None
    return reply[: max(reply.rfind(end, 0, claim.start() + 1) for end in ".!?\n") + 1]
