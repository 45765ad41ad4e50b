"""Picks the sentences of a message in which its writer may be speaking of their own life."""

import re

from assistant.terms import terms
from assistant.text import sentences
from storage.records import Message

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|^(?:>|\t| {4}).*?$", re.DOTALL | re.MULTILINE)
# Shorter quotations are names and titles.
_QUOTATION = re.compile(r"""["“«„](?:[^"“”«»\s]+\s+){3}[^"“”«»]*["”»“]|(?<!\w)['‘](?:\S+\s+){3,60}?\S+['’](?!\w)""")
_TEXT_WORK = r"translat|proof-?read|rewrit|rephras|reword|paraphras|summari[sz]|edit|correct|fix|improv|polish|continu"
_MATERIAL = re.compile(
    rf"(\b(?:{_TEXT_WORK}|check|review|writ|draft|compos|repl|wrote|says|said)\w*\b[^:\n]{{0,120}}):(?!\d).*",
    re.IGNORECASE | re.DOTALL,
)
_MAKE_BELIEVE = re.compile(
    r"\b(?:pretend|role-?play|let'?s play|act as|in character|imagine|suppos(?:e|ing)|hypothetically|let'?s say)\b.*",
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"^\W*(?:what )?if\b", re.IGNORECASE)
_QUESTION = re.compile(
    r"[?？]\W*$|^\W*(?:what|where|who|why|how|which|when (?:is|was|did|do|does)|(?:do|did|can|should|am) (?:i|you))\b",
    re.IGNORECASE,
)
# "Can you plan a walk for my uncle Fabian?" still introduces somebody.
_INTRODUCTION = re.compile(r"\b(?:[Mm]y|[Oo]ur) \w+,? [A-Z][a-z]|^\W*(?:[Ii]|[Mm]y|[Ww]e)\b[^?]*[,;]")


def statements(message: Message) -> list[str]:
    if message.role != "user":
        return []
    text = _QUOTATION.sub("\n", _CODE.sub("\n", message.own_words))
    text = _MAKE_BELIEVE.sub("", _MATERIAL.sub(r"\1", text))
    return [sentence for sentence in sentences(text) if _may_state_something(sentence)]


def _may_state_something(sentence: str) -> bool:
    if _CONDITION.search(sentence) or not terms(sentence) or (len(sentence.split()) < 2 and sentence.isascii()):
        return False
    return not _QUESTION.search(sentence) or bool(_INTRODUCTION.search(sentence))
