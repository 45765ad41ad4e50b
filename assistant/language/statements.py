"""Picks the sentences of a message in which its writer speaks of their own life, or of how to be answered."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from assistant.language.cues import clauses
from assistant.language.questions import is_question
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.terms import terms
from storage.records import Message

LEAST_STATEMENT, LEAST_IN_FIRST_PERSON = 0.15, 0.05
LEAST_PREFERENCE, LEAST_FRAME, MOST_FICTION = 0.6, 0.5, 0.7

_INLINE_CODE = re.compile(r"`[^`\n]*`")
_CODE = re.compile(rf"```.*?(?:```|\Z)|{_INLINE_CODE.pattern}|^(?:>|\t| {{4}})[^\n]*", re.DOTALL | re.MULTILINE)
# Shorter quotations are names and titles.
_QUOTATION = re.compile(
    r"""["“«„](?:[^"“”«»\s]{1,40}\s{1,9}){3}[^"“”«»„]*["”»“]"""
    r"""|(?<!\w)['‘](?:[^\s‘]{1,30}\s){3,60}?\S{1,30}['’](?!\w)"""
)
_COLON = re.compile(r":(?!\d|//|\)|\()")
_TEXT_WORK = re.compile(
    r"\b(?:translat|proof-?read|rewrit|rephras|reword|paraphras|summari[sz]|edit\b|polish|continue\b|grammar"
    r"|sounds? |(?:check|fix|correct|improve|review|tidy|shorten)\b.*\b(?:this|these|following|my)\b"
    r"|stor(?:y|ies)\b|wrote\b|says\b)",
    re.IGNORECASE,
)
_MAKE_BELIEVE = re.compile(
    r"(?:^|[,.] ?|\b(?:let'?s|please|now|ok|just|to|you) )(?:pretend|imagine|supposing|act as|let'?s say)\b"
    r"|^\W*(?:suppose|assum(?:e|ing)|say (?:that )?(?:I|we|my)|were I)\b"
    r"|\b(?:role-?play|rp|in character|hypothetical\w*)\b"
    r"|\b(?:you(?:'re| are|(?: will| shall|'ll)? be)|ur) (?:an?|the|my) .{1,40}"
    r"\bI(?:'?m| am|(?: will| shall|'ll) be)\b",
    re.IGNORECASE,
)
_INTO_A_LANGUAGE = re.compile(
    r"\b(?:in|into|to) (?:\w{3,}(?:ish|ese|ian)|french|german|dutch|greek|arabic|hindi|welsh|czech)\b", re.IGNORECASE
)
_THIS_TEXT = re.compile(r"\b(?:this(?! (?:morning|week|month|year))|these(?! days)|following|below)\b", re.IGNORECASE)
_POINTS_AHEAD = re.compile(r"\b(?:this|these|following|below|here|text|sentence|you)\b|:", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:I|im|ive|my|we|our)\b", re.IGNORECASE)
# The head alone takes too many remarks for instructions, and a wrong one would colour every reply.
_ABOUT_REPLIES = re.compile(
    r"\b(?:answer|repl[yi]|respon|explanation|from now on|in future|going forward|always|never|stop|prefer|metric"
    r"|imperial|units|celsius|fahrenheit|bullet|emoji|concise|brief|keep it|call me)",
    re.IGNORECASE,
)
_UNREAL = re.compile(r"\b(?:if|say|were|had I|would|sake)\b|\?", re.IGNORECASE)
_CONDITION = re.compile(r"^\W*(?:what )?if\b", re.IGNORECASE)
_BARE_QUESTION = re.compile(
    r"^\W*(?:what|where|who|why|how|which|when|is|are|do|does|did|can|could|should|am|have|will|would)\b[^,;]*\?\W*$",
    re.IGNORECASE,
)
_BARE_COMMISSION = re.compile(
    r"^\W*(?:please )?(?:write|draft|compose|suggest|describe|explain|generate|create) (?:me )?(?:an?|the|some)\b"
    r"(?!.*\b(?:I|my|we|our|who|that)\b)[^,;]*$",
    re.IGNORECASE,
)
# "Can you plan a walk for my uncle Fabian?" still tells something.
_INTRODUCTION = re.compile(r"\b(?:[Mm]y|[Oo]ur) \w+,? (?:[A-Z][a-z]|who\b)")
_PREMISE = re.compile(r"\b(?:as an?|given|since|because|now that)\b", re.IGNORECASE)


@dataclass
class Said:
    statements: list[str] = field(default_factory=list)
    preferences: list[str] = field(default_factory=list)
    unframed: list[str] = field(default_factory=list)  # the sentences before any frame
    framed: bool = False  # whether the rest of the message is material or make-believe


def own_sentences(message: Message) -> list[str]:
    """Without what is pasted, quoted or code."""
    if message.role != "user":
        return []
    return [line for line in sentences(_QUOTATION.sub("\n", _CODE.sub("\n", message.own_words))) if terms(line)]


def material_in(message: Message) -> list[str]:
    """What is pasted, quoted or a block of code."""
    blocks = (code for code in _CODE.findall(message.own_words) if not _INLINE_CODE.fullmatch(code))
    quotations = _QUOTATION.findall(_CODE.sub("\n", message.own_words))
    return [*message.pastes, *blocks, *quotations]


def sort_out(own: Sequence[str], reader: Reader) -> Said:
    said = Said()
    for sentence in own:
        prefix, *after_colon = _COLON.split(sentence, maxsplit=1)
        kinds = reader.kinds(sentence)
        if _MAKE_BELIEVE.search(sentence):
            said.framed = True
        elif _frames(prefix, reader, before_colon=bool(after_colon)):
            said.framed = True
            said.statements += [prefix] if _INTRODUCTION.search(prefix) else []
        else:
            said.unframed.append(sentence)
            preference = _preference_in(sentence, reader)
            said.preferences += [preference] if preference else []
            if _gives_a_reason(sentence) if preference else _may_state(sentence, kinds):
                said.statements.append(sentence)
        if said.framed:
            break
    return said


def _frames(prefix: str, reader: Reader, before_colon: bool) -> bool:
    works_on_text = bool(_TEXT_WORK.search(prefix) or _INTO_A_LANGUAGE.search(prefix))
    if works_on_text and (before_colon or (_THIS_TEXT.search(prefix) and not _FIRST_PERSON.match(prefix))):
        return True
    points_ahead = before_colon or works_on_text or bool(_POINTS_AHEAD.search(prefix))
    return points_ahead and reader.kinds(prefix)["frame"] >= LEAST_FRAME


def _preference_in(sentence: str, reader: Reader) -> str | None:
    """The whole sentence or, if the rest of it is about something else, one clause."""
    candidates = filter(_ABOUT_REPLIES.search, dict.fromkeys([sentence, *clauses(sentence)]))
    return next((text for text in candidates if reader.kinds(text)["preference"] >= LEAST_PREFERENCE), None)


def _gives_a_reason(preference: str) -> bool:
    """As in "I am dyslexic, so keep your answers short"."""
    parts = clauses(preference)
    return len(parts) > 1 and any(_FIRST_PERSON.match(part) and not _ABOUT_REPLIES.search(part) for part in parts)


def _may_state(sentence: str, kinds: dict[str, float]) -> bool:
    """Generous, since each claim is checked later. It spares the model the sentences that plainly hold nothing."""
    if _CONDITION.search(sentence) or (kinds["fiction"] >= MOST_FICTION and _UNREAL.search(sentence)):
        return False
    asks = _BARE_QUESTION.search(f"{sentence}?" if is_question(sentence) else sentence)
    if (asks or _BARE_COMMISSION.search(sentence)) and not (
        _INTRODUCTION.search(sentence) or _PREMISE.search(sentence)
    ):
        return False
    if _INTRODUCTION.search(sentence):
        return True
    declares = _FIRST_PERSON.search(sentence) and not sentence.endswith("?")
    return kinds["statement"] + kinds["fiction"] / 2 >= (LEAST_IN_FIRST_PERSON if declares else LEAST_STATEMENT)
