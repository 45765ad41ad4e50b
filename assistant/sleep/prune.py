"""Fades weak facts from ordinary recall.

Time is counted in days of use, so a holiday or an old import fades nothing.
"""

import bisect
import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from functools import partial

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.language.attributes import NEVER_FADING, OTHER, is_preference
from assistant.sleep.task import SleepContext, Task
from storage.records import Fact, Message, Record, digest

FADES_BELOW = 0.25
# Things that merely happened matter less than things that hold.
PASSING_IMPORTANCE = 0.5
FACTS_AT_ONCE = 200


def pending(context: SleepContext) -> list[Task]:
    facts = [fact for fact in context.memory.all(Fact) if fact.status != "past"]
    today = now().date()
    strengths = strengths_of(facts, context.memory.all(Message), context.settings.memory.half_life_days)
    fadable = sorted(
        (fact for fact in facts if not never_fades(fact, today)),
        key=lambda fact: (strengths[fact.id], fact.at, fact.id),
    )
    over_budget = len(facts) - context.settings.memory.active_facts
    why_faded = {fact.id: "It has not come up for a long time." for fact in fadable if strengths[fact.id] < FADES_BELOW}
    why_faded = {fact.id: "Active memory is full." for fact in fadable[: max(over_budget, 0)]} | why_faded
    due = [fact for fact in facts if (fact.status == "faded") != (fact.id in why_faded)][:FACTS_AT_ONCE]
    key = digest(f"{fact.id} {fact.status}" for fact in due)
    return [Task(f"prune {key}", due[:1], partial(_prune, context, due, why_faded))] if due else []


def never_fades(fact: Fact, today: date) -> bool:
    still_to_come = bool(fact.when and fact.when >= today.isoformat()[: len(fact.when)]) and fact.stance != "once"
    chosen = fact.pinned or fact.in_profile or fact.verdict == "confirmed"
    return bool(chosen) or still_to_come or fact.attribute in NEVER_FADING or is_preference(fact.attribute)


def strengths_of(facts: Sequence[Fact], messages: Sequence[Message], half_life_days: float) -> dict[str, float]:
    """Returns each fact's strength by id: its importance, raised by each repetition and use.

    The strength halves with every `half_life_days` days of use since the fact was last learnt or used.
    """
    days_of_use = sorted({_day(said.at) for said in messages if said.origin.via in ("typed", "pasted")})
    uses = defaultdict(list)
    for reply in messages:
        for source in reply.sources:
            uses[source].append(reply.at)
    strengths = {}
    for fact in facts:
        used = {time for id_ in (fact.id, *fact.sources) for time in uses[id_]}
        touched = _day(max([fact.learnt_at or fact.at, *used]))
        idle_days = len(days_of_use) - bisect.bisect_right(days_of_use, touched)
        passing = fact.stance == "once" or fact.attribute in (OTHER, "event", "appointment")
        reinforcement = 1 + math.log2(len(fact.sources) + len(used))
        strengths[fact.id] = (
            (PASSING_IMPORTANCE if passing else 1) * reinforcement * 0.5 ** (idle_days / half_life_days)
        )
    return strengths


def _prune(context: SleepContext, facts: Sequence[Fact], why_faded: dict[str, str]) -> None:
    records: list[Record] = []
    for fact in facts:
        if why := why_faded.get(fact.id):
            records += [replace(fact, status="faded"), context.change("faded", why, fact.id)]
        else:
            records += [replace(fact, status="current"), context.change("revived", "It matters again.", fact.id)]
    context.commit(records, facts)


def _day(time: datetime) -> date:
    return time.astimezone().date()
