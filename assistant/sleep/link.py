"""Resolves "my sister" and her name to one person, and notes the people, places and things that each fact links."""

from functools import partial

from assistant.memory.people import relinked_facts
from assistant.sleep.task import SleepContext, Task
from storage.records import Fact, digest


def pending(context: SleepContext) -> list[Task]:
    facts = {fact.id: fact for fact in context.memory.all(Fact)}
    if not (revised := relinked_facts(list(facts.values()))):
        return []
    before = [facts[fact.id] for fact in revised]
    return [Task(f"link {digest(map(repr, revised))}", before[:1], partial(context.commit, revised, before))]
