"""Cuts out of an English correction the words that say what is wanted instead."""

import re

from assistant.language.terms import terms

_NO = r"(?:no+|nope|nah)(?!-one)\s*(?:[,.:;!—–-]+|$|(?=(?:it|that|I want|I meant|use|make|like)\b))"
_FAULT = (
    r"(?:(?:that|this|it)(?:['’]?s| is| was) )?(?:wrong|incorrect|not (?:quite|right|correct|like that)(?: right)?"
    r"|not (?:what|how) I (?:want(?:ed)?|meant|asked(?: for)?|like)(?: it)?)\s*(?:[,.:;!—–-]+|$)"
)
_REJECTION = re.compile(rf"\s*(?:(?:{_NO}|{_FAULT})\s*)+", re.IGNORECASE)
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
_NAMES_A_MANNER = re.compile(r"(?:use|make it) \D+$", re.IGNORECASE)


def instruction_in(feedback: str) -> str:
    """Returns `feedback` without its opening rejection, such as "No, that's wrong"."""
    rejection = _REJECTION.match(feedback)
    return feedback[rejection.end() if rejection else 0 :].strip()


def are_worded_alike(first: str, second: str) -> bool:
    """Whether two instructions share so many words that both cannot be followed: "sign it Jo" and "sign it Joanna"."""
    one, other = (set(terms(_LIGHT_VERB.sub("", text))) for text in (first, second))
    return 2 * len(one & other) >= max(min(len(one), len(other)), 1)


def wording_shown(feedback: str) -> str | None:
    """Returns the words that `feedback` sets apart as the right ones, after a colon or in quotation marks."""
    if shown := _AFTER_A_COLON.fullmatch(instruction_in(feedback)):
        quoted = _QUOTED.fullmatch(shown[1])
        return quoted[1] if quoted else shown[1]
    quoted = _QUOTED.fullmatch(wording_named(feedback) or "")
    return quoted[1] if quoted else None


def wording_named(feedback: str) -> str | None:
    """Returns what follows a lead such as "it should be". That may be an answer, or only describe one."""
    named = _NAMED.fullmatch(instruction_in(feedback))
    return named[1] if named else None


def is_a_code(named: str, feedback: str) -> bool:
    """Whether what `feedback` names is a file name or the like, and no manner, as in "use JSON"."""
    return bool(_CODE_LIKE.fullmatch(named)) and not _NAMES_A_MANNER.match(instruction_in(feedback))
