"""Merges facts that say the same in different words into one fact, which keeps all their sources."""

from msgspec.structs import replace

from assistant.language.attributes import OTHER, is_preference
from assistant.language.cues import NEGATION, key_terms, names
from assistant.language.numbers import numbers
from assistant.language.subjects import subject_of
from assistant.language.terms import terms
from assistant.memory.curation import is_users
from assistant.memory.facts import words_behind
from assistant.memory.revision import Statement
from assistant.sleep.judge import reviser_for
from assistant.sleep.task import SleepContext, Task, tasks_for_facts
from models.encoders import Verifier
from storage.records import Change, Fact

CANDIDATES = 4
LEAST_ENTAILMENT = 0.8


def pending(context: SleepContext) -> list[Task]:
    return tasks_for_facts(context, "new", _merge)


def _merge(context: SleepContext, fact: Fact) -> None:
    for twin in _candidates(context, fact):
        if pair := _fuller_first(twin, fact, context.runtime.verifier) or _judged_the_same(twin, fact, context):
            keeper, absorbed = pair
            own_lines = [line for line in context.memory.all(Change) if line.sources[0] == absorbed.id]
            change = context.change(
                "merged",
                "You said the same in another way.",
                keeper.id,
                *absorbed.sources,
                absorbed=absorbed,
                absorbed_learnt_in=next((line.sleep for line in own_lines if line.action == "learnt"), None),
            )
            removed = {absorbed.id: keeper.id} | dict.fromkeys(line.id for line in own_lines)
            context.commit([_joined(keeper, absorbed, twin), change], [fact, twin], removed)
            return
    context.commit([replace(fact, stage="merged")], [fact])


def _candidates(context: SleepContext, fact: Fact) -> list[Fact]:
    if fact.status == "past":
        return []
    wanted = key_terms(fact.text)
    peers = {other.id: other for other in context.memory.all(Fact) if other.id != fact.id and _may_be_one(fact, other)}
    by_wording = sorted(
        (other for other in peers.values() if wanted & key_terms(other.text)),
        key=lambda other: len(wanted ^ key_terms(other.text)),
    )
    by_meaning = context.memory.nearest(fact.text, list(peers.values()), 2) if peers else []
    return list(dict.fromkeys([*by_wording[:CANDIDATES], *by_meaning]))


def _may_be_one(fact: Fact, other: Fact) -> bool:
    still_held = other.status != "past" or bool(other.until and fact.at < other.until and not other.verdict)
    lasting = {"holds", "began"}
    return (
        other.stage in ("merged", "settled")
        and still_held
        and fact.origin.client == other.origin.client
        and (fact.subject, fact.speaker) == (other.subject, other.speaker)
        and is_preference(fact.attribute) == is_preference(other.attribute)
        and (fact.stance == other.stance or {fact.stance, other.stance} <= lasting)
        and (fact.when == other.when or (None in (fact.when, other.when) and fact.stance in lasting))
        and not _are_two_occasions(fact, other)
        and (numbers(fact.text) <= numbers(other.text) or numbers(other.text) <= numbers(fact.text))
        and not (is_users(fact) and is_users(other))
    )


def _are_two_occasions(fact: Fact, other: Fact) -> bool:
    """ "I ran 5k", said on two days, is two runs."""
    is_undated = not (fact.when or other.when) and "once" in (fact.stance, other.stance)
    return is_undated and fact.at.date() != other.at.date()


def _fuller_first(twin: Fact, fact: Fact, verifier: Verifier) -> tuple[Fact, Fact] | None:
    """Returns the fact to keep and the fact to absorb, or None if neither can absorb the other.

    The kept fact must say all that the other does. If both do, the neater wording wins.
    """
    for keeper, absorbed in sorted([(twin, fact), (fact, twin)], key=lambda pair: _clumsiness(pair[0])):
        if not is_users(absorbed) and _covers(keeper, absorbed, verifier):
            return keeper, absorbed
    return None


def _judged_the_same(twin: Fact, fact: Fact, context: SleepContext) -> tuple[Fact, Fact] | None:
    """Finds a habit told in other words, which neither wording entails. The earlier wording stays."""
    old, new = sorted((twin, fact), key=context.memory.moment)
    adds_a_particular = numbers(new.text) - numbers(old.text) or set(terms(" ".join(names(new.text)))) - set(
        terms(old.text)
    )
    if is_users(new) or adds_a_particular or old.when != new.when or is_preference(old.attribute):
        return None
    verdict = reviser_for([old, new], context).verdict(old, Statement(new, words_behind(new, context.memory)))
    return (old, new) if verdict == "same" else None


def _clumsiness(fact: Fact) -> tuple[bool, int]:
    return subject_of(fact.text) is None, len(fact.text)


def _covers(keeper: Fact, absorbed: Fact, verifier: Verifier) -> bool:
    if absorbed.when and not keeper.when:
        return False
    if keeper.text.casefold() == absorbed.text.casefold():
        return True
    kept = set(terms(keeper.text))
    if not kept.issuperset(terms(" ".join(names(absorbed.text)))) or not numbers(absorbed.text) <= numbers(keeper.text):
        return False
    alike = bool(key_terms(keeper.text) & key_terms(absorbed.text))
    if alike and bool(NEGATION.search(keeper.text)) != bool(NEGATION.search(absorbed.text)):
        return False
    if alike:
        # "I am a nurse" follows from "I nurse at St Brendan's", but outlives it.
        extra = key_terms(keeper.text) - key_terms(absorbed.text)
        lost = key_terms(absorbed.text) - key_terms(keeper.text)
        related = keeper.attribute == absorbed.attribute != OTHER or (len(extra) <= 1 and not (extra and lost))
    else:  # with no word in common, the verifier alone is too easily pleased
        related = keeper.attribute == absorbed.attribute != OTHER and keeper.stance == "holds"
    return related and verifier.entailment(keeper.text, absorbed.text) >= LEAST_ENTAILMENT


def _joined(keeper: Fact, absorbed: Fact, twin: Fact) -> Fact:
    return replace(
        keeper,
        sources=tuple(dict.fromkeys((*keeper.sources, *absorbed.sources))),
        at=max(keeper.at, absorbed.at),
        since=min(keeper.since or keeper.at, absorbed.since or absorbed.at),
        learnt_at=max(keeper.learnt_at or keeper.at, absorbed.learnt_at or absorbed.at),
        relation=keeper.relation or absorbed.relation,
        status="past" if twin.status == "past" else "current",
        until=twin.until,
        replaced_by=twin.replaced_by,
        stage="new",  # the merged fact may now cover a third fact
    )
