"""Brings the facts that an earlier release made of a message up to today's form, once that is read again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from assistant.language.cues import closest
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.statements import LEAST_HEARSAY, LEAST_WORTH_IF_TYPED, worth_of
from assistant.language.subjects import subject_of
from assistant.memory.curation import is_users, reinstated
from assistant.memory.facts import are_alike, claim_of, own_words_of, with_form
from assistant.memory.store import Memory
from storage.records import ME, Fact, Insight, Message, of_kind

LEAST_WORTH_TO_STAY = 0.15


@dataclass
class Renewal:
    fresh: list[Fact] = field(default_factory=list)  # the new facts that no old one stood for
    revised: list[Fact] = field(default_factory=list)
    removed: dict[str, str | None] = field(default_factory=dict)
    basis: list[Fact] = field(default_factory=list)


def renewal(memory: Memory, message: Message, found: Sequence[Fact], is_done: bool, reader: Reader) -> Renewal:
    """Works out what becomes of a message's facts that have no form, now that the message has given `found`.

    An old fact keeps its id and its history. It takes a new wording only if the new facts say all that it did.
    """
    old = [fact for fact in memory.facts_of(message) if fact.form is None]
    result, spoken_for = Renewal(), set[str]()
    keepers: dict[str, str] = {}
    vouched_for = {id_ for insight in memory.all(Insight) if insight.verdict for id_ in insight.sources} if old else ()
    for fact in old:
        alike = [each for each in found if are_alike(each, fact)]
        new = max(alike, key=partial(_likeness, fact), default=None)
        spoken_for.update(each.id for each in alike if each is new or fact.status == "past")
        if fact.sources[0] != message.id or not (new or is_done):
            continue
        is_fixed = is_users(fact) or fact.status == "past" or len(fact.sources) > 1 or fact.id in vouched_for
        is_covered = own_words_of(fact) <= set().union(*map(own_words_of, alike))
        if new and not is_fixed and is_covered and new.id not in keepers:
            keepers[new.id] = fact.id
            result.revised.append(replace(new, id=fact.id, status=fact.status, learnt_at=fact.learnt_at))
        elif new and not is_fixed and is_covered and new.subject == fact.subject and not subject_of(fact.text):
            result.removed[fact.id] = keepers[new.id]  # another fragment of the same statement
        elif new or is_fixed or _was_told(fact, message, reader):
            result.revised.append(replace(with_form(fact), slot=new.slot if new else None))
        else:
            result.removed[fact.id] = None
        result.basis.append(fact)
    if dropped := [id_ for id_, successor in result.removed.items() if not successor]:
        restored = reinstated(memory, dropped)
        result.revised += restored
        result.basis += of_kind(filter(None, (memory.get(fact.id) for fact in restored)), Fact)
    result.fresh = [fact for fact in found if fact.id not in spoken_for]
    return result


def _likeness(old: Fact, new: Fact) -> tuple[bool, int]:
    return old.subject == new.subject, len(own_words_of(old) & own_words_of(new))


def _was_told(fact: Fact, message: Message, reader: Reader) -> bool:
    """False for what was made of a question, of passing talk or of somebody else's words."""
    sentence = closest(fact.text, sentences(message.text))
    if fact.subject == ME and reader.tellings(sentence)["hearsay"] >= LEAST_HEARSAY:
        return False
    return (
        worth_of(claim_of(fact), reader) >= LEAST_WORTH_TO_STAY and worth_of(sentence, reader) >= LEAST_WORTH_IF_TYPED
    )
