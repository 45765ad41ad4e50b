"""Picks the sentences of a message in which its writer speaks of their own life, or of how to be answered."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from assistant.language.cues import clauses
from assistant.language.moods import is_an_order
from assistant.language.questions import form_of, has_a_question_word, is_question
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.terms import terms
from assistant.language.voice import opens_in_first_person, speaks_of_own_life
from storage.records import Message

LEAST_STATEMENT, LEAST_IN_FIRST_PERSON = 0.15, 0.05
LEAST_PREFERENCE, LEAST_FRAME, MOST_FICTION = 0.6, 0.5, 0.7
LEAST_MATERIAL, LEAST_MATERIAL_IN_A_FRAME = 0.5, 0.1
LEAST_MAKE_BELIEVE, LEAST_CONDITION_IN_FICTION = 0.4, 0.1

_INLINE_CODE = re.compile(r"`[^`\n]*`")
_CODE = re.compile(rf"```.*?(?:```|\Z)|{_INLINE_CODE.pattern}|^(?:>|\t| {{4}})[^\n]*", re.DOTALL | re.MULTILINE)
# Shorter quotations are names and titles.
_QUOTATION = re.compile(
    r"""["“«„](?:[^"“”«»\s]{1,40}\s{1,9}){3}[^"“”«»„]*["”»“]"""
    r"""|(?<!\w)['‘](?:[^\s‘]{1,30}\s){3,60}?\S{1,30}['’](?!\w)"""
)
_COLON = re.compile(r":(?!\d|//|\)|\()")
# The head alone takes too many remarks for instructions, and a wrong one would colour every reply.
_ABOUT_REPLIES = re.compile(
    r"\b(?:answer|repl[yi]|respon|explanation|from now on|in future|going forward|always|never|stop|prefer|metric"
    r"|imperial|units|celsius|fahrenheit|bullet|emoji|concise|brief|keep it|call me)",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"^\W*(?:what )?if\b", re.IGNORECASE)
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
        if reader.framings(sentence)["make_believe"] >= LEAST_MAKE_BELIEVE:
            said.framed = True
        elif _frames(prefix, reader, before_colon=bool(after_colon)):
            said.framed = True
            said.statements += [prefix] if _INTRODUCTION.search(prefix) else []
        else:
            said.unframed.append(sentence)
            preference = _preference_in(sentence, reader)
            said.preferences += [preference] if preference else []
            if _gives_a_reason(sentence) if preference else _may_state(sentence, reader):
                said.statements.append(sentence)
        if said.framed:
            break
    return said


def leads_to_material(words: str, reader: Reader) -> bool:
    """Whether a text is to follow that is not the user's own account, as after "Translate this" or "She wrote"."""
    return reader.framings(words)["material"] >= LEAST_MATERIAL


def _frames(prefix: str, reader: Reader, before_colon: bool) -> bool:
    """Whether what follows is material. One head may be sure of it, or a colon or the other head may back it up."""
    if leads_to_material(f"{prefix}:" if before_colon else prefix, reader):
        return True
    points_ahead = before_colon or reader.framings(prefix)["material"] >= LEAST_MATERIAL_IN_A_FRAME
    return points_ahead and reader.kinds(prefix)["frame"] >= LEAST_FRAME


def _preference_in(sentence: str, reader: Reader) -> str | None:
    """The whole sentence or, if the rest of it is about something else, one clause."""
    candidates = filter(_ABOUT_REPLIES.search, dict.fromkeys([sentence, *clauses(sentence)]))
    return next((text for text in candidates if reader.kinds(text)["preference"] >= LEAST_PREFERENCE), None)


def _gives_a_reason(preference: str) -> bool:
    """As in "I am dyslexic, so keep your answers short"."""
    parts = clauses(preference)
    return len(parts) > 1 and any(opens_in_first_person(part) and not _ABOUT_REPLIES.search(part) for part in parts)


def _may_state(sentence: str, reader: Reader) -> bool:
    """Generous, since each claim is checked later. It spares the model the sentences that plainly hold nothing."""
    kinds = reader.kinds(sentence)
    if _CONDITION.search(sentence) or (kinds["fiction"] >= MOST_FICTION and _may_be_unreal(sentence, reader)):
        return False
    if _INTRODUCTION.search(sentence):
        return True
    if _is_a_bare_request(sentence, reader):
        return False
    declares = speaks_of_own_life(sentence) and not sentence.endswith("?")
    return kinds["statement"] + kinds["fiction"] / 2 >= (LEAST_IN_FIRST_PERSON if declares else LEAST_STATEMENT)


def _may_be_unreal(sentence: str, reader: Reader) -> bool:
    return is_question(sentence) or 1 - reader.framings(sentence)["real"] >= LEAST_CONDITION_IN_FICTION


def _is_a_bare_request(sentence: str, reader: Reader) -> bool:
    """Whether it is a question or an order, with no second clause or premise that could tell something."""
    if "," in sentence or ";" in sentence or _PREMISE.search(sentence):
        return False
    if is_question(sentence):
        return has_a_question_word(sentence) or form_of(sentence) == "yes or no"
    return not speaks_of_own_life(sentence) and is_an_order(sentence, reader)
