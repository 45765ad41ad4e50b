"""Brings the facts that an earlier release made of a message up to today's form, once that is read again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from assistant.language.cues import closest
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.statements import LEAST_HEARSAY, LEAST_WORTH_OF_A_REMARK, worth_of
from assistant.memory.curation import is_users
from assistant.memory.facts import are_alike, claim_of, own_words_of, with_form
from storage.records import ME, Fact, Message

LEAST_WORTH_TO_STAY = 0.15


@dataclass
class Renewal:
    fresh: list[Fact]  # the new facts that no old one stood for
    revised: list[Fact] = field(default_factory=list)
    removed: dict[str, str | None] = field(default_factory=dict)
    basis: list[Fact] = field(default_factory=list)


def renewal(known: Sequence[Fact], found: Sequence[Fact], message: Message, is_done: bool, reader: Reader) -> Renewal:
    """Works out what becomes of the facts without a form among `known`, now that the message has given `found`.

    An old fact keeps its id and its history. It keeps its words too if the user has acted on it, or if it is past.
    """
    old = [fact for fact in known if fact.form is None]
    result = Renewal([fact for fact in found if not any(are_alike(fact, each) for each in old)])
    keepers: dict[str, str] = {}
    for fact in (fact for fact in old if fact.sources[0] == message.id):
        alike = [each for each in found if are_alike(each, fact)]
        new = max(alike, key=lambda each: len(own_words_of(each) & own_words_of(fact)), default=None)
        is_fixed = is_users(fact) or fact.status == "past" or fact.wording_sources > 1 or len(fact.sources) > 1
        if new and is_fixed:
            result.revised.append(replace(with_form(fact), slot=new.slot, quote=new.quote))
        elif new and new.id in keepers:
            if own_words_of(fact) <= own_words_of(new):
                result.removed[fact.id] = keepers[new.id]
            else:
                result.revised.append(with_form(fact))
        elif new:
            keepers[new.id] = fact.id
            result.revised.append(replace(new, id=fact.id, status=fact.status, learnt_at=fact.learnt_at))
        elif not is_done:
            continue
        elif is_fixed or _was_told(fact, message, reader):
            result.revised.append(with_form(fact))
        else:
            result.removed[fact.id] = None
        result.basis.append(fact)
    return result


def _was_told(fact: Fact, message: Message, reader: Reader) -> bool:
    """False for what was made of a question, of passing talk or of somebody else's words."""
    sentence = closest(fact.text, sentences(message.text))
    if fact.subject == ME and reader.tellings(sentence)["hearsay"] >= LEAST_HEARSAY:
        return False
    return (
        worth_of(claim_of(fact), reader) >= LEAST_WORTH_TO_STAY
        and worth_of(sentence, reader) >= LEAST_WORTH_OF_A_REMARK
    )
