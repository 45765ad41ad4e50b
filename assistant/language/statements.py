"""Picks the sentences of a message in which its writer speaks of their own life, or of how to be answered."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from assistant.language.clause import CHANGES, FOLLOW_UP, TELLING, likeliest, only_tell
from assistant.language.cues import clauses, key_terms
from assistant.language.numbers import DIGITS, numbers
from assistant.language.questions import is_question
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.subjects import people_in
from assistant.language.terms import terms
from assistant.language.voice import opens_in_first_person
from storage.records import Message

# The head is surest of long, tidy prose. In a few hurried words it may miss the news, and they are quickly read.
LEAST_WORTH, LEAST_WORTH_IN_PASSING, LEAST_WORTH_OF_A_REMARK, LEAST_WORTH_IF_TYPED = 0.4, 0.5, 0.1, 0.03
LEAST_WORTH_OF_AN_ASIDE, MOST_CLAUSES = 0.85, 4
LONGEST_REMARK, MOST_ASKING, SURELY_ASKING, LEAST_HEARSAY = 220, 0.5, 0.85, 0.55
LEAST_PREFERENCE, LEAST_IN_A_CLAUSE, LEAST_FRAME, MOST_FICTION = 0.6, 0.8, 0.5, 0.7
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


@dataclass
class Said:
    statements: list[str] = field(default_factory=list)
    preferences: list[str] = field(default_factory=list)
    hearsay: list[str] = field(default_factory=list)  # what others said, the assistant included
    unframed: list[str] = field(default_factory=list)  # the writer's own sentences, before any frame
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


def sort_out(own: Sequence[str], reader: Reader, acts: Collection[str] = ()) -> Said:
    """Sorts the sentences of one message. `acts` are what its reading found, if it was typed."""
    said = Said()
    is_a_remark = sum(map(len, own)) <= LONGEST_REMARK
    for sentence in () if FOLLOW_UP in acts else own:
        prefix, *after_colon = _COLON.split(sentence, maxsplit=1)
        if reader.framings(sentence)["make_believe"] >= LEAST_MAKE_BELIEVE:
            said.framed = True
        elif _frames(prefix, reader, before_colon=bool(after_colon)):
            said.framed = True
            said.statements += [prefix] if _introduces_someone(prefix) else []
        elif reader.tellings(sentence)["hearsay"] >= LEAST_HEARSAY:
            said.hearsay.append(sentence)
        else:
            said.unframed.append(sentence)
            if preference := _preference_in(sentence, reader):
                said.preferences.append(preference)
                said.statements += [sentence] if _gives_a_reason(sentence) else []
            elif _may_tell(sentence, reader, acts, is_a_remark) and not _is_unreal(sentence, reader):
                said.statements.append(sentence)
        if said.framed:
            break
    return said


def without_the_request(sentence: str, reader: Reader) -> str:
    """Cuts off a question or an order that follows the news. Shown it, a small model answers it."""
    news, comma, rest = sentence.rpartition(", ")
    asks = is_question(rest) or reader.tellings(rest)["asking"] >= SURELY_ASKING
    return news if comma and asks and worth_of(news, reader) >= max(LEAST_WORTH, worth_of(rest, reader)) else sentence


def leads_to_material(words: str, reader: Reader) -> bool:
    """Whether a text is to follow that is not the user's own account, as after "Translate this" or "She wrote"."""
    return reader.framings(words)["material"] >= LEAST_MATERIAL


def _frames(prefix: str, reader: Reader, before_colon: bool) -> bool:
    """Whether what follows is material. One head may be sure of it, or a colon or the other head may back it up."""
    if leads_to_material(f"{prefix}:" if before_colon else prefix, reader):
        return True
    if before_colon and likeliest(reader.parser.acts(prefix)) == "writing":
        return True
    points_ahead = before_colon or reader.framings(prefix)["material"] >= LEAST_MATERIAL_IN_A_FRAME
    return points_ahead and reader.kinds(prefix)["frame"] >= LEAST_FRAME


def _preference_in(sentence: str, reader: Reader) -> str | None:
    """The whole sentence or, if the rest of it is about something else, one clause."""
    least = {sentence: LEAST_PREFERENCE} | dict.fromkeys(set(clauses(sentence)) - {sentence}, LEAST_IN_A_CLAUSE)
    candidates = filter(_ABOUT_REPLIES.search, dict.fromkeys([sentence, *clauses(sentence)]))
    return next((text for text in candidates if reader.kinds(text)["preference"] >= least[text]), None)


def _gives_a_reason(preference: str) -> bool:
    """As in "I am dyslexic, so keep your answers short"."""
    parts = clauses(preference)
    return len(parts) > 1 and any(opens_in_first_person(part) and not _ABOUT_REPLIES.search(part) for part in parts)


def _may_tell(sentence: str, reader: Reader, acts: Collection[str], is_a_remark: bool) -> bool:
    """Generous, since each claim is checked later. A question or a request has to be surer to tell something."""
    if _introduces_someone(sentence):
        return True
    asides = (part for part in clauses(sentence)[1:MOST_CLAUSES] if opens_in_first_person(part))
    if any(worth_of(part, reader) >= LEAST_WORTH_OF_AN_ASIDE for part in asides):
        return True
    worth = worth_of(sentence, reader)
    if (acts and not TELLING.intersection(acts) and is_question(sentence)) or CHANGES.issuperset(acts or [""]):
        return worth >= LEAST_WORTH_IN_PASSING
    has_content = len(key_terms(sentence)) + 2 * len(numbers(sentence)) >= 2
    if only_tell(acts) and has_content and DIGITS.search(sentence) and not is_question(sentence):
        return True
    if (is_a_remark or acts) and has_content and reader.tellings(sentence)["asking"] < MOST_ASKING:
        return worth >= (LEAST_WORTH_IF_TYPED if acts else LEAST_WORTH_OF_A_REMARK)
    return worth >= LEAST_WORTH


def _introduces_someone(sentence: str) -> bool:
    """ "Can you plan a walk for my uncle Fabian?" still tells something."""
    return any(person.is_named for person in people_in(sentence))


def _is_unreal(sentence: str, reader: Reader) -> bool:
    if _CONDITION.search(sentence):
        return True
    is_odd = is_question(sentence) or 1 - reader.framings(sentence)["real"] >= LEAST_CONDITION_IN_FICTION
    return is_odd and reader.kinds(sentence)["fiction"] >= MOST_FICTION


def worth_of(sentence: str, reader: Reader) -> float:
    """Returns the probability that a sentence tells something worth remembering."""
    tellings = reader.tellings(sentence)
    return tellings["lasting"] + tellings["event"]
