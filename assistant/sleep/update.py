"""Marks a fact as past when a later fact ends it. Facts are ordered by when they were said, not when they came in."""

from msgspec.structs import replace

from assistant.language.cues import closest
from assistant.language.sentences import sentences
from assistant.language.terms import terms
from assistant.memory.facts import ended
from assistant.memory.succession import Statement, succession
from assistant.sleep.task import SleepContext, Task, tasks_for_facts
from storage.records import Change, Fact, Record


def pending(context: SleepContext) -> list[Task]:
    return tasks_for_facts(context, "merged", _update)


def _update(context: SleepContext, fact: Fact) -> None:
    basis, revised, changes = [fact], {fact.id: replace(fact, stage="settled")}, list[Record]()
    doubted = {line.sources for line in context.memory.all(Change) if line.action == "doubted"}
    for other in _rivals(context, fact):
        old, new = (other, fact) if context.memory.moment(other) < context.memory.moment(fact) else (fact, other)
        if revised.get(old.id, old).status == "past" or (old.judged_at and old.judged_at > new.at):
            continue
        if new.hearsay_of and new.hearsay_of != old.hearsay_of:  # a client can replace only its own facts
            continue
        outcome = succession(_statement(context, old), _statement(context, new), context.runtime.verifier)
        if outcome and outcome.certain:
            revised[old.id] = ended(revised.get(old.id, old), new)
            changes.append(context.change("replaced", outcome.why, old.id, new.id))
        elif outcome and (old.id, new.id) not in doubted:
            changes.append(context.change("doubted", outcome.why, old.id, new.id))
        if outcome:
            basis.append(other)
    context.commit([*revised.values(), *changes], basis)


def _rivals(context: SleepContext, fact: Fact) -> list[Fact]:
    """Returns the settled facts that may end `fact`, or be ended by it.

    They come oldest first, so that a fact is ended by the first rival that contradicts it.
    """
    if fact.verdict == "rejected":
        return []
    words = set(terms(_statement(context, fact).sentence))
    return [
        other
        for other in context.memory.all(Fact)
        if (other.subject, other.speaker) == (fact.subject, fact.speaker)
        and other.stage == "settled"
        and other.verdict != "rejected"
        and (other.at != fact.at or context.memory.moment(other) != context.memory.moment(fact))
        and any(context.memory.is_live(context.memory.get(source)) for source in other.sources)
        and (other.attribute == fact.attribute or fact.stance == "ended" or not words.isdisjoint(terms(other.text)))
    ]


def _statement(context: SleepContext, fact: Fact) -> Statement:
    source = context.memory.get(fact.sources[0])
    return Statement(fact, closest(fact.text, sentences(source.text)) if source else fact.text)
