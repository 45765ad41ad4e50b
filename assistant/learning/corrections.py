"""Tells whether a message finds fault with the reply before it, and what the user wants instead."""

import re
from collections.abc import Collection

from assistant.language.terms import terms
from assistant.learning.cases import plain
from storage.records import Message

_NO = r"(?:no+|nope|nah)(?!-one)\s*(?:[,.:;!—–-]+|$|(?=(?:it|that|I want|I meant|use|make|like)\b))"
_FAULT = (
    r"(?:(?:that|this|it)(?:['’]?s| is| was) )?(?:wrong|incorrect|not (?:quite|right|correct|like that)(?: right)?"
    r"|not (?:what|how) I (?:want(?:ed)?|meant|asked(?: for)?|like)(?: it)?)\s*(?:[,.:;!—–-]+|$)"
)
_REJECTION = re.compile(rf"\s*(?:(?:{_NO}|{_FAULT})\s*)+", re.IGNORECASE)
# "It should be in capitals" finds fault, and "It should be sunny" does not.
_WISH = re.compile(
    r"(?:actually,? )?(?:(?:(?:it|that) )?should(?:n['’]?t| not)? (?:be|have|go|say|read|start|end)|I meant(?! to)"
    r"|I(?: want(?:ed)?|['’]d (?:like|prefer|rather have)| prefer) (?:it|that|them|these))\b",
    re.IGNORECASE,
)
_MANNER = re.compile(
    r"\b(?:short|long|brief|simple|formal|casual|friendl|polite|capital|upper|lower|bullet|format|style|tone|instead"
    r"|like this|(?:start|end)(?:ing)? with|without|as a |words?\b|sentence|lines?\b)",
    re.IGNORECASE,
)
_REQUEST_FOR_ANOTHER = re.compile(
    r"(?:actually,? )?(?:(?:(?:that|it)(?:['’]?s| is) )?(?:far |much |way )?"
    r"too (?:long|short|formal|casual|wordy|stiff|vague|chatty)\b"
    r"|(?:make it )?(?:shorter|longer|simpler|(?:more|less) (?:formal|casual))\b\W*(?:please\W*)?$)",
    re.IGNORECASE,
)
_NO_FAULT = re.compile(
    r"(?:no )?(?:thanks?|thank you|problem|worries|need|that['’]?s (?:all|it|fine|ok|great|good|perfect|right)\b"
    r"|it['’]?s (?:fine|ok|good)|I['’]?m (?:fine|good|ok)|you['’]?re right|never ?mind)",
    re.IGNORECASE,
)
_ABOUT_THE_USER = re.compile(
    r"(?:I|we)\b(?!(?:['’]d)? (?:want|mean|said|asked|need|like|prefer|rather))|(?:my|our|he|she)\b", re.IGNORECASE
)
_AFTER_A_COLON = re.compile(
    r"[^:\n]{0,60}\b(?:this|so|be|(?:answer|it|that) is|it|answer|want|instead|say|write|use)\s*[:\n]\s*(.+)",
    re.IGNORECASE | re.DOTALL,
)
_NAMED = re.compile(
    r"(?:(?:actually,? )?(?:(?:it|that|this)(?: one)? )?"
    r"(?:should (?:be|have been|go (?:to|in|under)|say|read)|goes (?:to|in|under)"
    r"|belongs (?:to|in|under))|(?:it|that)(?:['’]?s| is)|the (?:right |correct )?answer is|(?:I want(?:ed)?(?: it)?"
    r"(?: like(?: this)?)?|I meant|use|call it|name it|make it|like))? ?(.+?)(?:,? (?:please|instead))?\.?",
    re.IGNORECASE,
)
_LIGHT_VERB = re.compile(r"\b(?:make|use|keep|put|write|want|prefer|like|please|always)\b", re.IGNORECASE)
_QUOTED = re.compile(r"[\"“'‘`](.+)[\"”'’`]")
_CODE_LIKE = re.compile(r"\S*[^\W_][-_./#]\w\S*|[A-Z\d]+")


def is_correction(message: Message, reply: Message) -> bool:
    """Whether `message` finds fault with `reply`. A bare "no" to the assistant's question is only an answer."""
    rejection, rest = _REJECTION.match(message.own_words), instruction_in(message.own_words)
    if _REQUEST_FOR_ANOTHER.match(rest) or (_WISH.match(rest) and (_MANNER.search(rest) or answer_in(rest, ()))):
        return True
    if not rejection or _NO_FAULT.match(rest):
        return False
    is_talk = reply.text.rstrip().endswith("?") or _ABOUT_THE_USER.match(rest)
    return not is_talk or bool(re.search(_FAULT, rejection[0], re.IGNORECASE))


def instruction_in(feedback: str) -> str:
    """Returns `feedback` without its opening rejection, such as "No, that's wrong"."""
    rejection = _REJECTION.match(feedback)
    return feedback[rejection.end() if rejection else 0 :].strip()


def are_worded_alike(first: str, second: str) -> bool:
    """Whether two instructions share so many words that both cannot be followed: "sign it Jo" and "sign it Joanna"."""
    one, other = (set(terms(_LIGHT_VERB.sub("", text))) for text in (first, second))
    return 2 * len(one & other) >= max(min(len(one), len(other)), 1)


def answer_in(feedback: str, known: Collection[str]) -> str | None:
    """Returns the exact answer that `feedback` gives, or None, as for "It should be shorter"."""
    rest = instruction_in(feedback)
    if shown := _AFTER_A_COLON.fullmatch(rest):
        quoted = _QUOTED.fullmatch(shown[1])
        return quoted[1] if quoted else shown[1]
    if not (named := _NAMED.fullmatch(rest)):
        return None
    if quoted := _QUOTED.fullmatch(named[1]):
        return quoted[1]
    spelt_as_before = {plain(answer).replace("_", " "): answer for answer in known}.get(
        plain(named[1]).replace("_", " ")
    )
    names_a_manner = re.match(r"(?i)(?:use|make it) \D+$", rest)  # such as JSON, or snake_case
    return spelt_as_before or (named[1] if _CODE_LIKE.fullmatch(named[1]) and not names_a_manner else None)
