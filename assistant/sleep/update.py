"""Marks a fact as past when a later fact ends it. Facts are ordered by when they were said, not when they came in."""

from msgspec.structs import replace

from assistant.language.attributes import is_preference
from assistant.memory.facts import ended, words_behind
from assistant.memory.revision import Statement, may_replace
from assistant.sleep.judge import reviser_for
from assistant.sleep.task import SleepContext, Task, tasks_for_facts
from storage.records import Change, Fact, Record

# Each rival costs a few runs of the verifier, so only the closest are weighed.
LOOKED_AT, MOST_RIVALS = 60, 6


def pending(context: SleepContext) -> list[Task]:
    return tasks_for_facts(context, "merged", _update)


def _update(context: SleepContext, fact: Fact) -> None:
    basis, revised, changes = [fact], {fact.id: replace(fact, stage="settled")}, list[Record]()
    doubted = {line.sources for line in context.memory.all(Change) if line.action == "doubted"}
    for other in _rivals(context, fact):
        old, new = _in_order(context, fact, other)
        if revised.get(old.id, old).status == "past":
            continue
        verdict = reviser_for([old, new.fact], context).verdict(old, new)
        if verdict == "replaces":
            revised[old.id] = ended(revised.get(old.id, old), new.fact)
            changes.append(context.change("replaced", "What you said later took its place.", old.id, new.fact.id))
        elif verdict == "unsure" and (old.id, new.fact.id) not in doubted:
            changes.append(context.change("doubted", "What you said later may take its place.", old.id, new.fact.id))
        if verdict in ("replaces", "unsure"):
            basis.append(other)
    context.commit([*revised.values(), *changes], basis)


def _rivals(context: SleepContext, fact: Fact) -> list[Fact]:
    """Returns the settled facts that may end `fact`, or be ended by it.

    They come oldest first, so that a fact is ended by the first rival that contradicts it.
    """
    memory = context.memory

    def is_a_rival(other: Fact) -> bool:
        if memory.moment(other) == memory.moment(fact) or not any(memory.is_live(memory.get(s)) for s in other.sources):
            return False
        old, new = _in_order(context, fact, other)
        if old.status == "past" or (old.judged_at and old.judged_at > new.fact.at):
            return False
        if new.fact.hearsay_of and new.fact.hearsay_of != old.hearsay_of:  # a client can replace only its own facts
            return False
        return old.attribute == new.fact.attribute if is_preference(old.attribute) else may_replace(old, new)

    def closest(facts: list[Fact], most: int) -> list[Fact]:
        ids = {each.id for each in (memory.nearest(fact.text, facts, most) if len(facts) > most else facts)}
        return [each for each in facts if each.id in ids]

    settled = (other for other in memory.all(Fact) if other.stage == "settled" and other.speaker == fact.speaker)
    standing = [other for other in settled if "rejected" not in (fact.verdict, other.verdict)]
    return closest(list(filter(is_a_rival, closest(standing, LOOKED_AT))), MOST_RIVALS)


def _in_order(context: SleepContext, one: Fact, other: Fact) -> tuple[Fact, Statement]:
    old, new = sorted((one, other), key=context.memory.moment)
    return old, Statement(new, words_behind(new, context.memory))
